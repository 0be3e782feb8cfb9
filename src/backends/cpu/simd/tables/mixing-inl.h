namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"

#include "backends/cpu/simd/mixing/interleave-inl.h"

#include "backends/cpu/simd/mixing/taps-inl.h"

#include "backends/cpu/simd/mixing/axes-inl.h"
#include "backends/cpu/simd/mixing/bags-inl.h"
#include "backends/cpu/simd/mixing/sampling-inl.h"

template <typename T>
inline constexpr FloatMixers<T> kFloatMixers = {
    .axes = {kPassLoops<T, Fold::kWeighted>, kPassLoops<T, Fold::kMax>, kPassLoops<T, Fold::kSum>,
             kPassLoops<T, Fold::kArgMax>, lines_to_lanes<T>, lanes_to_lines<T>, divide_sums<T>,
             widen_places<T>},
    .sampling = {sample_grid<T, 1>, sample_grid<T, 4>, sample_grid<T, Lanes<T>::kWidth>,
                 interleave_fours<T>},
    .fill_bags = fill_bags<T, T>,
    .add_spread = add_spread<T>,
};

}  // namespace

extern constexpr MixingLoops kMixingLoops = {
    .vector_bytes = 4 * kLanes,
    .floats = kFloatMixers<float>,
    .doubles = kFloatMixers<double>,
    .fill_float16_bags = fill_bags<float, Float16>,
    .fill_bfloat16_bags = fill_bags<float, BFloat16>,
    .bytes = {kPassLoops<int32_t, Fold::kWeighted>, kPassLoops<int32_t, Fold::kMax>},
    .widen_bytes = convert_integers<uint8_t, int32_t>,
    .narrow_to_bytes = convert_integers<int32_t, uint8_t>,
};
