// Pooling of channels-last 8-bit codes.
#include <algorithm>
#include <cstring>

#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing/mixing.h"
#include "backends/cpu/products/int8_loops.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

struct MeanTaps {
  int64_t first;
  int64_t count;
  float divisor;
};

Span<MeanTaps> mean_taps(const prims::MixedAxis& axis, Region& region) {
  const std::span all = region.array<MeanTaps>(axis.to);
  for (int64_t i = 0; i < axis.to; ++i) {
    const prims::Taps taps = axis.taps(i);
    all[i] = {taps.first, taps.count, static_cast<float>(axis.divisor(i))};
  }
  return all;
}

}  // namespace

const Kernel& prepare(const op::CodeMeans& means, Operands inputs, const Tensor& result,
                      Region& region) {
  const Tensor& input = inputs[0];
  const Span<MeanTaps> down =
      mean_taps({means.axes.rules[0], input.size(2), result.size(2)}, region);
  const Span<MeanTaps> across =
      mean_taps({means.axes.rules[1], input.size(3), result.size(3)}, region);
  const int64_t channels = input.size(1);
  const int64_t line = input.size(3) * channels;
  const int64_t image = input.size(2) * line;
  const int64_t rows = result.size(0) * result.size(2);
  const int64_t work = 4 * result.size(3) * channels * (down[0].count * across[0].count + 4);
  return make_kernel(region, [=, zero_point = means.zero_point, divisor = means.axes.divisor,
                              rounding = rounding_for(means.result, false)](Addresses operands) {
    parallel_for(rows, work, [&](int64_t begin, int64_t end) {
      uint8_t* out = as<uint8_t>(operands[1]) + begin * std::ssize(across) * channels;
      for (int64_t row = begin; row < end; ++row) {
        if (row > begin && work > kParallelWork) Deadline::check();
        const MeanTaps& y = down[row % std::ssize(down)];
        const uint8_t* const in =
            as<uint8_t>(operands[0]) + row / std::ssize(down) * image + y.first * line;
        for (const MeanTaps& x : across) {
          kernels().int8->mean({in + x.first * channels, y.count, line, x.count, channels,
                                static_cast<float>(y.count * x.count * zero_point),
                                divisor != 0 ? static_cast<float>(divisor) : y.divisor * x.divisor,
                                rounding, std::exchange(out, out + channels)});
        }
      }
    });
  });
}

bool suits_code_maxima(const prims::fused::Window& window, const Tensor& input,
                       const Tensor& result) {
  // A line with its margins is held whole.
  const bool is_small = std::max({window.size[1], window.stride[1], window.dilation[1]}) <= 64 &&
                        window.dilation[0] <= 64;
  return is_small && input.size(1) >= 8 && is_channels_last(input) && is_channels_last(result);
}

// Down a window's lines first, and then along them.
const Kernel& prepare_code_maxima(const prims::fused::Window& window, const Tensor& input,
                                  const Tensor& result, Region& region) {
  const int64_t channels = input.size(1);
  const int64_t height = input.size(2);
  const int64_t line = input.size(3) * channels;
  const int64_t out_height = result.size(2);
  const int64_t out_width = result.size(3);
  const int64_t rows = result.size(0) * out_height;
  const int64_t reach =
      (out_width - 1) * window.stride[1] + (window.size[1] - 1) * window.dilation[1] + 1;
  const int64_t margin = window.padding[1] * channels;
  const int64_t padded = std::max(reach * channels, margin + line);
  return make_kernel(region, [=](Addresses operands) {
    parallel_for(rows, 4 * window.size[0] * line, [&](int64_t begin, int64_t end) {
      const Scratch<uint8_t> maxima(padded);
      std::memset(maxima.data(), 0, padded);
      for (int64_t row = begin; row < end; ++row) {
        const int64_t top = row % out_height * window.stride[0] - window.padding[0];
        const int64_t step = window.dilation[0];
        const int64_t skipped = ceil_div(std::max<int64_t>(-top, 0), step);
        const int64_t taps = std::min(window.size[0], ceil_div(height - top, step)) - skipped;
        const int64_t first = row / out_height * height + (taps > 0 ? top + skipped * step : 0);
        kernels().int8->maxima({as<uint8_t>(operands[0]) + first * line, 0, taps, step * line,
                                maxima.data() + margin, 0, 1, line});
        kernels().int8->maxima({maxima.data(), window.stride[1] * channels, window.size[1],
                                window.dilation[1] * channels,
                                as<uint8_t>(operands[1]) + row * out_width * channels, channels,
                                out_width, channels});
      }
    });
  });
}

}  // namespace rl::cpu
