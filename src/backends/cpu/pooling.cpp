#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing.h"
#include "backends/cpu/mixing_loops.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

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

class PoolKernel final : public Kernel {
 public:
  PoolKernel(const op::Pool& pool, const Tensor& input, const Tensor& result, Region& region)
      : pool_(pool),
        input_(Staging::in(input, channels_last_strides(input.sizes()), region)),
        result_(
            Staging::out(result, channels_last_strides(result.sizes()), result.dtype(), region)),
        image_{nullptr, input.size(2), input.size(3), input.size(1)},
        out_height_(result.size(2)),
        rows_(input.size(0) * out_height_),
        row_work_(std::max(input.numel(), result.numel()) / rows_ * kElementWork / 2),
        across_(region.array<Taps>(result.size(3))) {
    for (int64_t x = 0; x < result.size(3); ++x)
      across_[x] = taps_of(pool.pooling, pool.window, 1, x, image_.width, result.size(3));
  }

  void run(Addresses operands) const override {
    const Staged input(input_, operands[0]);
    const Staged result(result_, operands[1]);
    parallel_for(rows_, row_work_, [&](int64_t begin, int64_t end) {
      pool_rows(input.data(), result.data(), begin, end);
    });
    result.deliver();
  }

 private:
  void pool_rows(const float* pixels, float* out, int64_t begin, int64_t end) const {
    const auto kernel =
        pool_.pooling == Pooling::kMax ? kernels().mixing->patch_max : kernels().mixing->patch_mean;
    const int64_t channels = image_.channels;
    const int64_t line = image_.width * channels;
    out += begin * std::ssize(across_) * channels;
    Pacer pacer;
    for (int64_t row = begin; row < end; ++row) {
      const Taps down =
          taps_of(pool_.pooling, pool_.window, 0, row % out_height_, image_.height, out_height_);
      const float* const first = pixels + (row / out_height_ * image_.height + down.first) * line;
      for (const Taps& across : across_) {
        pacer.count(down.count * across.count);
        kernel({first + across.first * channels, down.count, across.count, down.step * line,
                across.step * channels, channels},
               out);
        out += channels;
      }
    }
  }

  op::Pool pool_;
  Staging input_;
  Staging result_;
  Image image_;
  int64_t out_height_;
  int64_t rows_;
  int64_t row_work_;
  std::span<Taps> across_;
};

}  // namespace

const Kernel& prepare(const op::Pool& pool, Operands inputs, const Tensor& result, Region& region) {
  return region.make<PoolKernel>(pool, inputs[0], result, region);
}

}  // namespace rl::cpu
