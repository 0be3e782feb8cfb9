namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/rows-inl.h"

#include "backends/cpu/simd/reduction-inl.h"

}  // namespace

extern constexpr ReductionLoops kReductionLoops = {
    .extreme = extreme_of_row,
    .row_sums = row_sums,
    .softmax = softmax,
    .layer_norm = layer_norm,
};
