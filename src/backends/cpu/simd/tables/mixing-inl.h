namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"

#include "backends/cpu/simd/pool-inl.h"

}  // namespace

extern constexpr MixingLoops kMixingLoops = {
    .patch_max = pool_patch<false>,
    .patch_mean = pool_patch<true>,
};
