namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/narrow-inl.h"

#include "backends/cpu/simd/products/product-inl.h"

#include "backends/cpu/simd/products/int8-inl.h"
#include "backends/cpu/simd/products/int8_codes-inl.h"
#include "backends/cpu/simd/products/int8_tiles-inl.h"

#include "backends/cpu/simd/products/coded_product-inl.h"
#include "backends/cpu/simd/products/int8_patches-inl.h"

template <bool kMayHave = kMayHaveByteDots>
const ByteDotLoops* byte_quads() {
  if constexpr (kMayHave) {
    static constexpr ByteDotLoops kQuads = {
        multiplier_of<QuadArithmetic>(DType::kUInt8, DType::kInt8, DType::kInt32, kByteDotOffset),
        multiply_shallow, interleave_lines, convolve_interleaved,
        kHasPairDots ? multiply_patches<add_pair_dots> : nullptr};
    if (has_byte_dots()) return &kQuads;
  }
  return nullptr;
}

}  // namespace

extern constexpr Int8Loops kInt8Loops = {
    .pairs = multiplier_of<PairArithmetic>(DType::kInt16, DType::kInt8, DType::kInt32),
    .quads = byte_quads,
    .range = value_range,
    .quantize = quantize_run,
    .dequantize = dequantize_run,
    .requantize = requantize,
    .rescale = rescale,
    .recode = recode,
    .maxima = code_maxima,
    .mean = code_mean,
    .transform_patch = transform_patch,
    .multiply_patches = multiply_patches<add_pair_products>,
    .finish_patch = finish_patch,
    .multiply_by_bytes = multiply_by_bytes,
    .multiply_by_nibbles = multiply_by_nibbles,
};
