// How threads find their work and share results. The kernel's settings come before this: `Index` is
// 32 bits wide unless a tensor needs more, since a GPU divides 64 bits slowly.

constexpr unsigned kWarp = 32;
constexpr unsigned kAllLanes = 0xFFFFFFFF;

inline Index thread_number() { return Index(blockIdx.x) * kBlock + threadIdx.x; }

/// The positions of a shape as several operands see them, innermost dimension first.
template <int kMostDims, int kOperands>
struct Layout {
  struct Offsets {
    Index operator[](int operand) const { return of[operand]; }
    Index of[kOperands];
  };

  Offsets locate(Index position) const {
    Offsets offsets = {};
#pragma unroll
    for (int dim = 0; dim < kMostDims; ++dim) {
      const bool is_last = dim + 1 >= rank;
      const Index rest = is_last ? 0 : position / Index(dims[dim].size);
      const Index coordinate = position - rest * Index(dims[dim].size);
#pragma unroll
      for (int i = 0; i < kOperands; ++i) offsets.of[i] += coordinate * Index(dims[dim].strides[i]);
      if (is_last) break;
      position = rest;
    }
    return offsets;
  }

  Word count;
  Word rank;
  struct {
    Word size;
    Word strides[kOperands];
  } dims[kMostDims];
};

/// The reduction of `value` over a team: one thread, a warp or the block. Every member gets it.
template <int kHow, unsigned kMembers, typename T>
T across_team(T value) {
  if constexpr (kMembers > 1) {
#pragma unroll
    for (int distance = kWarp / 2; distance > 0; distance /= 2) {
      value = combine<kHow>(value, __shfl_xor_sync(kAllLanes, value, distance));
    }
  }
  if constexpr (kMembers > kWarp) {
    __shared__ T by_warp[kBlock / kWarp];
    if (threadIdx.x % kWarp == 0) by_warp[threadIdx.x / kWarp] = value;
    __syncthreads();
    value = by_warp[0];
    for (unsigned warp = 1; warp < kBlock / kWarp; ++warp) {
      value = combine<kHow>(value, by_warp[warp]);
    }
    // The next reduction writes the same array.
    __syncthreads();
  }
  return value;
}

/// One member's share of the sum of left[i * left_step] * right[i * right_step].
template <unsigned kMembers, typename T>
Compute<T> partial_dot(const T* left, Index left_step, const T* right, Index right_step,
                       Index count) {
  Compute<T> sum = {};
#pragma unroll 4
  for (Index i = threadIdx.x % kMembers; i < count; i += kMembers) {
    sum = op::multiply_add(widen(left[i * left_step]), widen(right[i * right_step]), sum);
  }
  return sum;
}

/// Gives a product's closing formula its inputs: the sum, the bias, the residual and the scale.
template <typename Sum>
struct Ending {
  template <typename T, int kInput>
  T get() const {
    if constexpr (kInput == 0) {
      return sum;
    } else if constexpr (kInput == 1) {
      return static_cast<const T*>(bias)[bias_offset];
    } else if constexpr (kInput == 2) {
      return static_cast<const T*>(residual)[residual_offset];
    } else {
      return static_cast<const T*>(scale)[bias_offset];
    }
  }

  Sum sum;
  const void* scale;
  const void* bias;
  Index bias_offset;
  const void* residual;
  Index residual_offset;
};
