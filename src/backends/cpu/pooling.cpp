#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

using prims::fused::Pooling;

/// The input positions that one output covers along one axis.
struct Taps {
  int64_t first;
  int64_t count;
  int64_t step;
};

Taps taps_of(Pooling pooling, const prims::fused::Window& window, int axis, int64_t position,
             int64_t size, int64_t out_size) {
  if (pooling == Pooling::kAdaptiveMean) {
    const int64_t first = checked_mul(position, size) / out_size;
    return {first, ceil_div(checked_mul(position + 1, size), out_size) - first, 1};
  }
  const int64_t step = window.dilation[axis];
  const int64_t start = position * window.stride[axis] - window.padding[axis];
  const int64_t skipped = start < 0 ? ceil_div(-start, step) : 0;
  const int64_t end = start < size ? std::min(window.size[axis], ceil_div(size - start, step)) : 0;
  if (end <= skipped) return {0, 0, 1};
  return {start + skipped * step, end - skipped, std::min(step, size)};
}

}  // namespace

void compute(const op::Pool& pool, Operands inputs, const Tensor& result) {
  const Tensor& input = inputs[0];
  const Pooling pooling = pool.pooling;
  const prims::fused::Window& window = pool.window;
  const Tensor pixels = channels_last(input);
  const Tensor out = channels_last_like(result);
  const int64_t channels = input.size(1);
  const int64_t height = input.size(2);
  const int64_t width = input.size(3);
  const int64_t out_height = result.size(2);
  const int64_t out_width = result.size(3);
  const Scratch<Taps> across(out_width);
  for (int64_t x = 0; x < out_width; ++x)
    across[x] = taps_of(pooling, window, 1, x, width, out_width);

  const auto kernel = pooling == Pooling::kMax ? kernels().patch_max : kernels().patch_mean;
  const int64_t rows = input.size(0) * out_height;
  parallel_for(rows, std::max(input.numel(), result.numel()) / rows * kElementWork / 2,
               [&](int64_t begin, int64_t end) {
                 Pacer pacer;
                 for (int64_t row = begin; row < end; ++row) {
                   const Taps down =
                       taps_of(pooling, window, 0, row % out_height, height, out_height);
                   const float* line = pixels.data<float>() +
                                       (row / out_height * height + down.first) * width * channels;
                   float* to = out.data<float>() + row * out_width * channels;
                   for (int64_t x = 0; x < out_width; ++x) {
                     pacer.count(down.count * across[x].count);
                     kernel({line + across[x].first * channels, down.count, across[x].count,
                             down.step * width * channels, across[x].step * channels, channels},
                            to + x * channels);
                   }
                 }
               });
  if (!out.is(result)) copy_elements(result, out);
}

}  // namespace rl::cpu
