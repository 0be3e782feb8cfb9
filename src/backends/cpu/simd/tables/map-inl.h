namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/series-inl.h"

#include "backends/cpu/simd/map-inl.h"
#include "backends/cpu/simd/moves-inl.h"

}  // namespace

extern constexpr MapLoops kMapLoops = {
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
};
