// What the kernels of linear algebra share. A team of kTeam threads works on one matrix or column
// in global memory, which is small enough to stay in cache.

template <typename T>
Complex<T> operator+(Complex<T> a, Complex<T> b) {
  return op::add(a, b);
}
template <typename T>
Complex<T> operator-(Complex<T> a, Complex<T> b) {
  return op::sub(a, b);
}
template <typename T>
Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return op::mul(a, b);
}
template <typename T>
Complex<T> operator/(Complex<T> a, Complex<T> b) {
  return op::div(a, b);
}
template <typename T>
Complex<T> operator*(Complex<T> a, T b) {
  return {a.real * b, a.imag * b};
}
template <typename T>
Complex<T> operator/(Complex<T> a, T b) {
  return {a.real / b, a.imag / b};
}

template <typename T>
auto real_part(T x) {
  if constexpr (kIsComplex<T>) {
    return x.real;
  } else {
    return x;
  }
}

template <typename T>
auto imaginary_part(T x) {
  if constexpr (kIsComplex<T>) {
    return x.imag;
  } else {
    return T(0);
  }
}

template <typename T>
T conjugate(T x) {
  if constexpr (kIsComplex<T>) x.imag = -x.imag;
  return x;
}

template <typename T>
auto squared_size(T x) {
  return real_part(conjugate(x) * x);
}

/// NaN if a part is.
template <typename T>
auto larger_part(T x) {
  return op::max(op::abs(real_part(x)), op::abs(imaginary_part(x)));
}

using Real = decltype(real_part(Element()));

template <typename T>
struct Matrix {
  T& operator()(Index row, Index column) const {
    return data[row * row_step + column * column_step];
  }

  T* data;
  Index row_step;
  Index column_step;
};

template <typename T>
struct Batch {
  Matrix<T> operator[](Index number) const {
    return {data + number * Index(step), Index(row_step), Index(column_step)};
  }

  T* data;
  Word step;
  Word row_step;
  Word column_step;
};

/// A block splits into crews that each take a column, or a pair of them.
constexpr unsigned kCrew = kTeam == kBlock ? kWarp : 1;
constexpr unsigned kCrews = kTeam / kCrew;

inline Index member() { return threadIdx.x % kTeam; }

/// After this, each member sees what the others wrote before it.
inline void meet() {
  if constexpr (kTeam == kBlock) __syncthreads();
  if constexpr (kTeam == kWarp) __syncwarp();
}

template <unsigned kMembers, typename T>
T sum_across(T value) {
  if constexpr (kIsComplex<T>) {
    return {across_team<kSum, kMembers>(value.real), across_team<kSum, kMembers>(value.imag)};
  } else {
    return across_team<kSum, kMembers>(value);
  }
}

/// Multiplies column `j` of `c` by I - tau v v^H, where v is in column `k` of `packed`.
template <unsigned kMembers>
void reflect(Matrix<Element> packed, Index k, Element tau, Matrix<Element> c, Index j, Index rows) {
  if (larger_part(tau) == 0) return;
  const auto v = [&](Index i) { return i == k ? narrow<Element>(1.0) : packed(i, k); };
  const Index first = k + threadIdx.x % kMembers;
  Element dot = {};
  for (Index i = first; i < rows; i += kMembers) dot = dot + conjugate(v(i)) * c(i, j);
  dot = tau * sum_across<kMembers>(dot);
  for (Index i = first; i < rows; i += kMembers) c(i, j) = c(i, j) - v(i) * dot;
}
