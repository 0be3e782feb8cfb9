// Builds kernels-inl.h once for each instruction set: Highway includes this file again for each.

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <limits>
#include <utility>

#include "backends/cpu/kernels.h"
#include "prims/expression/activations.h"

// Its assertions would call into its library, which is not linked.
#define HWY_IS_DEBUG_BUILD 0
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd/targets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rl::cpu::HWY_NAMESPACE {

#include "backends/cpu/simd/vector-inl.h"

#include "backends/cpu/simd/kernels-inl.h"

}  // namespace rl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rl::cpu {

// Highway's own dispatch lives in a library that spends milliseconds when it is loaded.
SmallVector<const Kernels*, 3> supported_kernels() {
  SmallVector<const Kernels*, 3> tables{&HWY_STATIC_DISPATCH(kKernels)};
#if HWY_ARCH_X86
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return tables;
  }
  tables.push_back(&N_AVX2::kKernels);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    tables.push_back(&N_AVX3::kKernels);
  }
#endif
  return tables;
}

}  // namespace rl::cpu
#endif
