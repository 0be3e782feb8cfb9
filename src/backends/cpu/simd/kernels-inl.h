// The table of kernels for the vector type that the including namespace has defined.

namespace {

#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/series-inl.h"

#include "backends/cpu/simd/depthwise-inl.h"
#include "backends/cpu/simd/int8-inl.h"
#include "backends/cpu/simd/map-inl.h"
#include "backends/cpu/simd/moves-inl.h"
#include "backends/cpu/simd/plain_product-inl.h"
#include "backends/cpu/simd/pool-inl.h"
#include "backends/cpu/simd/product-inl.h"
#include "backends/cpu/simd/rows-inl.h"
#include "backends/cpu/simd/winograd-inl.h"

}  // namespace

inline constexpr Kernels kKernels = {
    .lanes = kLanes,
    .panel_width = kPanelWidth,
    .float_map = float_map,
    .double_map = double_map,
    .row_map = row_map,
    .float_rows = kRowMovers<float>,
    .double_rows = kRowMovers<double>,
    .activations = {.silu = Gated<silu>::kKernel,
                    .silu_gradient = Gated<silu_gradient>::kKernel,
                    .softplus = map_in_two_passes<decay, softplus>,
                    .softplus_gradient = Gated<softplus_gradient>::kKernel,
                    .double_softplus = OnDoubles<double_decay, double_softplus>::map,
                    .double_softplus_gradient =
                        OnDoubles<double_decay, double_softplus_gradient>::map,
                    .gelu = map_unary<gelu>,
                    .tanh_gelu = map_unary<tanh_gelu>,
                    .hardswish = map_unary<hardswish>,
                    .elu = map_unary<elu>},
    .multiply = multiply,
    .multiply_floats = multiply_plain<float>,
    .multiply_doubles = multiply_plain<double>,
    .dots = dots,
    .depthwise = depthwise,
    .winograd2 = {winograd_filters<2>, winograd_input<2>, winograd_output<2>},
    .winograd4 = {winograd_filters<4>, winograd_input<4>, winograd_output<4>},
    .multiply_by_taps = kPanelVectors == 4 ? multiply_by_taps : nullptr,
    .patch_max = pool_patch<false>,
    .patch_mean = pool_patch<true>,
    .extreme = extreme_of_row,
    .row_sums = row_sums,
    .softmax = softmax,
    .attention_weights = attention_weights,
    .layer_norm = layer_norm,
    .lstm_cell = lstm_cell,
    .int8 = {kInt8PanelWidth, multiply_int8, value_range, quantize_run, quantize_centered_run,
             dequantize_run, requantize_run, rescale_run},
};
