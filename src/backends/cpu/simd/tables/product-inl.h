namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/narrow-inl.h"

#include "backends/cpu/simd/products/product-inl.h"

#include "backends/cpu/simd/products/integer_product-inl.h"
#include "backends/cpu/simd/products/narrow_product-inl.h"
#include "backends/cpu/simd/products/paired_points-inl.h"

}  // namespace

extern constexpr ProductLoops kProductLoops = {
    .doubles = multiplier_of<Arithmetic<double>>(DType::kFloat64, DType::kFloat64, DType::kFloat64),
    .halves = multiplier_of<WideningArithmetic<Float16>>(DType::kFloat32, DType::kFloat16,
                                                         DType::kFloat32),
    .bfloats = multiplier_of<WideningArithmetic<BFloat16>>(DType::kFloat32, DType::kBFloat16,
                                                           DType::kFloat32),
    .bytes = multiplier_of<ByteWeightArithmetic>(DType::kFloat32, DType::kInt8, DType::kFloat32),
    .bfloat_pairs = bfloat_pairs,
    .to_bfloat_pairs = kMayHaveBfloatDots ? to_bfloat_pairs : nullptr,
    .to_paired_points = kMayHaveBfloatDots ? to_paired_points : nullptr,
    .from_paired_points = kMayHaveBfloatDots ? from_paired_points : nullptr,
    .integers = multiply_integers,
};
