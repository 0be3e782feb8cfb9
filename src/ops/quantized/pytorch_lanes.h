#pragma once

#include <cstdint>

namespace rl::ops::quantized {

/// The floats in a vector of PyTorch's x86 kernels on this processor, on which some of their
/// results depend. Zero if they have none.
inline int64_t pytorch_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq"))
    return 16;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 8;
#endif
  return 0;
}

}  // namespace rl::ops::quantized
