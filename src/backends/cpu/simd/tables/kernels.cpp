#include "backends/cpu/kernels.h"
#include "base/platform/processor.h"
#include "base/span.h"

#define RL_LOOPS "backends/cpu/simd/tables/kernels-inl.h"
#include "backends/cpu/simd/each_target.h"

#if HWY_ONCE
namespace rl::cpu {

// Highway's own dispatch lives in a library that spends milliseconds when it is loaded.
SmallVector<const Kernels*, 3> supported_kernels() {
  SmallVector<const Kernels*, 3> tables{&HWY_STATIC_DISPATCH(kKernels)};
#if HWY_ARCH_X86
  if (platform::processor().avx2) tables.push_back(&N_AVX2::kKernels);
  if (platform::processor().avx512) tables.push_back(&N_AVX3::kKernels);
#endif
  return tables;
}

}  // namespace rl::cpu
#endif
