// What NVRTC declares for every kernel, for the host's compiler. The stand-in puts this first.

struct StandInIndex {
  unsigned x;
};

/// As `Thread` in execution.h.
struct StandInThread {
  StandInIndex thread;
  StandInIndex block;
  void (*synchronize)();
  unsigned long long (*shuffle)(unsigned mask, unsigned long long value, unsigned lane);
};

static const StandInThread* stand_in_thread;

#define threadIdx (stand_in_thread->thread)
#define blockIdx (stand_in_thread->block)
#define __global__ __attribute__((visibility("default")))
#define __launch_bounds__(threads)
#define __forceinline__ inline
// Blocks run one at a time.
#define __shared__ static

static inline void __syncthreads() { stand_in_thread->synchronize(); }

template <typename T>
static T __shfl_sync(unsigned mask, T value, int lane) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  bits = stand_in_thread->shuffle(mask, bits, lane % 32);
  __builtin_memcpy(&value, &bits, sizeof(T));
  return value;
}

template <typename T>
static T __shfl_xor_sync(unsigned mask, T value, int flipped) {
  return __shfl_sync(mask, value, threadIdx.x % 32 ^ flipped);
}

static inline void __syncwarp() { __shfl_sync(~0U, 0, 0); }

static inline unsigned __ballot_sync(unsigned mask, bool vote) {
  // Warps run one at a time.
  static unsigned votes;
  votes = (votes & ~(1U << threadIdx.x % 32)) | unsigned(vote) << threadIdx.x % 32;
  __shfl_sync(mask, 0, 0);
  return __shfl_sync(mask, votes, 0);
}

static inline int __popc(unsigned bits) { return bits == 0 ? 0 : 1 + __popc(bits & (bits - 1)); }

static inline unsigned atomicAdd(unsigned* at, unsigned more) { return (*at += more) - more; }

static inline unsigned long long atomicCAS(unsigned long long* at, unsigned long long expected,
                                           unsigned long long wanted) {
  return __sync_val_compare_and_swap(at, expected, wanted);
}

#define __uint_as_float(x) __builtin_bit_cast(float, static_cast<unsigned>(x))
#define __float_as_uint(x) __builtin_bit_cast(unsigned, static_cast<float>(x))
#define __double_as_longlong(x) __builtin_bit_cast(long long, static_cast<double>(x))
#define __longlong_as_double(x) __builtin_bit_cast(double, static_cast<long long>(x))

#define STAND_IN_UNARY(name)      \
  extern "C" double name(double); \
  extern "C" float name##f(float);
#define STAND_IN_BINARY(name)             \
  extern "C" double name(double, double); \
  extern "C" float name##f(float, float);
#define STAND_IN_WITH_INVERSE(name) STAND_IN_UNARY(name) STAND_IN_UNARY(a##name)

STAND_IN_UNARY(floor)
STAND_IN_UNARY(ceil)
STAND_IN_UNARY(trunc)
STAND_IN_UNARY(rint)
STAND_IN_UNARY(fabs)
STAND_IN_UNARY(sqrt)
STAND_IN_UNARY(exp)
STAND_IN_UNARY(expm1)
STAND_IN_UNARY(log)
STAND_IN_UNARY(log1p)
STAND_IN_UNARY(log2)
STAND_IN_UNARY(log10)
STAND_IN_UNARY(erf)
STAND_IN_UNARY(erfc)
STAND_IN_WITH_INVERSE(sin)
STAND_IN_WITH_INVERSE(cos)
STAND_IN_WITH_INVERSE(tan)
STAND_IN_WITH_INVERSE(sinh)
STAND_IN_WITH_INVERSE(cosh)
STAND_IN_WITH_INVERSE(tanh)
STAND_IN_BINARY(atan2)
STAND_IN_BINARY(copysign)
STAND_IN_BINARY(fmod)
STAND_IN_BINARY(pow)
extern "C" double fma(double, double, double);
extern "C" float fmaf(float, float, float);

/// The stand-in ends the source with this, for the kernel that it finds there.
#define STAND_IN_ENTRY(kernel, Parameter)                                                   \
  extern "C" __global__ const unsigned long stand_in_parameter_bytes = sizeof(Parameter);   \
  extern "C" __global__ void stand_in_run(const StandInThread* thread, const void* bytes) { \
    stand_in_thread = thread;                                                               \
    kernel(*static_cast<const Parameter*>(bytes));                                          \
  }
