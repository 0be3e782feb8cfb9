namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/strides-inl.h"

#include "backends/cpu/simd/convolution/finish-inl.h"

#include "backends/cpu/simd/convolution/doubts-inl.h"

#include "backends/cpu/simd/convolution/depthwise-inl.h"
#include "backends/cpu/simd/convolution/line_winograd-inl.h"
#include "backends/cpu/simd/convolution/planar-inl.h"
#include "backends/cpu/simd/convolution/square_depthwise-inl.h"
#include "backends/cpu/simd/convolution/winograd-inl.h"

}  // namespace

extern constexpr ConvolutionLoops kConvolutionLoops = {
    .depthwise = depthwise,
    .square_depthwise = square_depthwise,
    .max_pool = max_pool_row,
    .planar = convolve_planes,
    .winograd2 = {winograd_filters<2>, winograd_input<2>, winograd_output<2>},
    .winograd4 = {winograd_filters<4>, winograd_input<4>, winograd_output<4>},
    .multiply_by_taps = kPanelVectors == 4 ? multiply_by_taps : nullptr,
    .line_winograd = {line_filters, line_input, line_output, find_repeats},
};
