namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/narrow-inl.h"

#include "backends/cpu/simd/products/product-inl.h"

#include "backends/cpu/simd/products/int8-inl.h"
#include "backends/cpu/simd/products/int8_codes-inl.h"

#include "backends/cpu/simd/products/byte_dots-inl.h"
#include "backends/cpu/simd/products/int8_tiles-inl.h"

#include "backends/cpu/simd/products/coded_product-inl.h"
#include "backends/cpu/simd/products/int8_patches-inl.h"

constexpr ByteDotLoops kSplitDots = {byte_multiplier_of<SplitBytes>(0),
                                     multiply_shallow<SplitBytes>,
                                     kHasSmallDots ? interleave_lines<SplitBytes> : nullptr,
                                     kHasSmallDots ? convolve_interleaved<SplitBytes> : nullptr,
                                     multiply_patches<add_pair_products>};

template <bool kMayHave = kMayHaveByteDots>
const ByteDotLoops& best_dots() {
  if constexpr (kMayHave) {
    using Quads = WholeWords<add_byte_dots>;
    static constexpr ByteDotLoops kQuads = {
        byte_multiplier_of<Quads>(kByteDotOffset), multiply_shallow<Quads>, interleave_lines<Quads>,
        convolve_interleaved<Quads>, kHasPairDots ? multiply_patches<add_pair_dots> : nullptr};
    if (has_byte_dots()) return kQuads;
  }
  return kSplitDots;
}

}  // namespace

extern constexpr Int8Loops kInt8Loops = {
    .dots = best_dots,
    .split_dots = &kSplitDots,
    .range = value_range,
    .quantize = quantize_run,
    .dequantize = dequantize_run,
    .requantize = requantize,
    .rescale = rescale,
    .recode = recode,
    .maxima = code_maxima,
    .mean = code_mean,
    .transform_patch = transform_patch,
    .finish_patch = finish_patch,
    .multiply_by_bytes = multiply_by_bytes,
    .multiply_by_nibbles = multiply_by_nibbles,
};
