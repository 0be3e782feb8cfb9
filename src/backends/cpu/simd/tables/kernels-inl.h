namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/products/rows-inl.h"

#include "backends/cpu/simd/products/product-inl.h"

#include "backends/cpu/simd/products/marks-inl.h"
#include "backends/cpu/simd/products/sequences-inl.h"

}  // namespace

extern const ProductLoops kProductLoops;
extern const ConvolutionLoops kConvolutionLoops;
extern const Int8Loops kInt8Loops;
extern const MapLoops kMapLoops;
extern const ReductionLoops kReductionLoops;
extern const OrderingLoops kOrderingLoops;
extern const MixingLoops kMixingLoops;
extern const PlainProductLoops kPlainProductLoops;
extern const FourierLoops kFourierLoops;
extern const DecompositionLoops kDecompositionLoops;

extern constexpr Kernels kKernels = {
    .lanes = kLanes,
    .panel_width = kPanelWidth,
    .floats = multiplier_of<Arithmetic<float>>(DType::kFloat32, DType::kFloat32, DType::kFloat32),
    .mark_nonzeros = mark_nonzeros,
    .attention_weights = attention_weights,
    .weigh_scores = weigh_scores,
    .lstm_cell = lstm_cell,
    .products = &kProductLoops,
    .convolutions = &kConvolutionLoops,
    .int8 = &kInt8Loops,
    .maps = &kMapLoops,
    .reductions = &kReductionLoops,
    .ordering = &kOrderingLoops,
    .mixing = &kMixingLoops,
    .plain_products = &kPlainProductLoops,
    .fourier = &kFourierLoops,
    .decompositions = &kDecompositionLoops,
};
