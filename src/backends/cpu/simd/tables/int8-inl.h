namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/narrow-inl.h"

#include "backends/cpu/simd/products/product-inl.h"

#include "backends/cpu/simd/products/int8-inl.h"

}  // namespace

extern constexpr Int8Loops kInt8Loops = {
    .pairs = multiplier_of<PairArithmetic>(DType::kInt16, DType::kInt8, DType::kInt32),
    .quads = byte_quads,
    .range = value_range,
    .quantize = quantize_run,
    .dequantize = dequantize_run,
    .requantize = requantize,
    .rescale = rescale,
};
