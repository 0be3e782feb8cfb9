// The scalar primitives that CUDA's math library lacks, under the names that expressions print.

/// Host memory in which a kernel leaves its first error, in place of trapping.
struct Fault {
  enum Kind : Bits { kNone, kIndex, kDivision };

  void raise(Kind found, Word bad_index = 0, Word its_dim = 0, Word its_size = 0) {
    // Atomics on host memory go one at a time, and a whole tensor may be at fault.
    if (*static_cast<volatile Bits*>(&kind) != kNone || atomicCAS(&kind, kNone, found) != kNone)
      return;
    index = bad_index;
    dim = its_dim;
    size = its_size;
  }

  Bits kind;
  Word index;
  Word dim;
  Word size;
};

namespace op {

template <typename T>
T add(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {a.real + b.real, a.imag + b.imag};
  } else if constexpr (kIsFloat<T>) {
    return a + b;
  } else {
    return T(Bits(a) + Bits(b));
  }
}

template <typename T>
T neg(T x) {
  if constexpr (kIsComplex<T>) {
    return {-x.real, -x.imag};
  } else if constexpr (kIsFloat<T>) {
    return -x;
  } else {
    return T(0 - Bits(x));
  }
}

template <typename T>
T sub(T a, T b) {
  return add(a, neg(b));
}

template <typename T>
T mul(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  } else if constexpr (kIsFloat<T>) {
    return a * b;
  } else {
    return T(Bits(a) * Bits(b));
  }
}

/// a * b + c. Nothing else is contracted, so that a fused chain rounds as its operators do.
template <typename T>
T multiply_add(T a, T b, T c) {
  if constexpr (kSame<T, float>) {
    return fmaf(a, b, c);
  } else if constexpr (kSame<T, double>) {
    return fma(a, b, c);
  } else {
    return add(mul(a, b), c);
  }
}

inline Word abs(Word x) { return x < 0 ? neg(x) : x; }
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }
inline float exp(float x) { return expf(x); }
inline double exp(double x) { return ::exp(x); }
inline float log(float x) { return logf(x); }
inline double log(double x) { return ::log(x); }
inline float sqrt(float x) { return sqrtf(x); }
inline double sqrt(double x) { return ::sqrt(x); }
inline float tanh(float x) { return tanhf(x); }
inline double tanh(double x) { return ::tanh(x); }

template <typename T>
T sigmoid(T x) {
  return 1 / (1 + exp(-x));
}

template <typename T>
T div(T a, T b) {
  if constexpr (kIsComplex<T>) {
    // Through the ratio of the divisor's parts, since their squares could overflow.
    if (b.real == 0 && b.imag == 0) return {a.real / abs(b.real), a.imag / abs(b.real)};
    if (abs(b.real) < abs(b.imag)) {
      a = {a.imag, -a.real};
      b = {b.imag, -b.real};
    }
    const auto ratio = b.imag / b.real;
    const auto scale = b.real + b.imag * ratio;
    return {(a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale};
  } else {
    return a / b;
  }
}

inline Word div(Word a, Word b, Fault* fault) {
  if (b == 0) fault->raise(Fault::kDivision);
  return b == 0 || b == -1 ? mul(a, b) : a / b;
}

inline Word rem(Word a, Word b, Fault* fault) { return sub(a, mul(div(a, b, fault), b)); }

inline Word pow(Word base, Word exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  Word power = 1;
  for (Bits bits = exponent; bits != 0; bits >>= 1, base = mul(base, base)) {
    if ((bits & 1) != 0) power = mul(power, base);
  }
  return power;
}

template <typename T>
T min(T a, T b) {
  return b < a || b != b ? b : a;
}

template <typename T>
T max(T a, T b) {
  return b > a || b != b ? b : a;
}

inline bool invert(bool x) { return !x; }
inline Word invert(Word x) { return ~x; }
inline Word shift_left(Word a, Bits count) { return count < 64 ? Word(Bits(a) << count) : 0; }
inline Word shift_right(Word a, Bits count) { return a >> (count < 64 ? count : 63); }

template <typename T>
bool eq(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return a.real == b.real && a.imag == b.imag;
  } else {
    return a == b;
  }
}

}  // namespace op

/// In the order of prims::Reduction.
enum Reduction { kSum, kProduct, kMin, kMax };

template <int kHow, typename T>
T combine(T a, T b) {
  if constexpr (kHow == kSum) {
    return op::add(a, b);
  } else if constexpr (kHow == kProduct) {
    return op::mul(a, b);
  } else if constexpr (kHow == kMin) {
    return op::min(a, b);
  } else {
    return op::max(a, b);
  }
}

template <int kHow, typename T>
T identity() {
  if constexpr (kIsComplex<T>) {
    return {kHow == kProduct, 0};
  } else if constexpr (kHow == kSum || kHow == kProduct) {
    return T(kHow == kProduct);
  } else if constexpr (kIsFloat<T>) {
    return kHow == kMin ? infinity<T>() : -infinity<T>();
  } else if constexpr (kSame<T, bool>) {
    return kHow == kMin;
  } else {
    return T((1ULL << 63) - (kHow == kMin));
  }
}
