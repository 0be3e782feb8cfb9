namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"

#include "backends/cpu/simd/products/lane_product-inl.h"
#include "backends/cpu/simd/products/plain_product-inl.h"

}  // namespace

extern constexpr PlainProductLoops kPlainProductLoops = {
    .of_floats = multiply_plain<float>,
    .of_doubles = multiply_plain<double>,
    .float_lanes = multiply_lanes<float>,
    .double_lanes = multiply_lanes<double>,
};
