#include "backends/cpu/convolution/planar_convolution.h"

#include <algorithm>

#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/convolution/padded_images.h"
#include "backends/cpu/products/epilogue.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// One image's planes, as a batch of images of one channel.
PaddedImages padded_planes(Convolution c, Ints strides, Region& region) {
  c.batch = std::exchange(c.channels, 1);
  c.groups = 1;
  return {
      c, {DType::kFloat32, {strides[1], 1, strides[2], strides[3]}}, DType::kFloat32, 1, region};
}

class PlanarKernel final : public Kernel {
 public:
  PlanarKernel(const Convolution& c, prims::Formula activation, Operands inputs,
               const Tensor& result, Region& region)
      : c_(c),
        image_stride_(inputs[op::kInput]->stride(0)),
        planes_(padded_planes(c, image_strides(inputs[op::kInput]->strides()), region)),
        weights_(Staging::row_major(inputs[op::kWeight], region)),
        result_(Staging::out(result, contiguous_strides(result.sizes()), DType::kFloat32, region)),
        epilogue_(activation, inputs, contiguous_strides(result.sizes()), region),
        taps_(region.array<int64_t>(inputs[op::kWeight]->numel() / c.out_channels)) {
    const prims::fused::Window& window = c.window;
    for (int64_t k = 0; k < std::ssize(taps_); ++k) {
      const int64_t line = k / window.size[1];
      const int64_t y =
          line % window.size[0] * window.dilation[0] + std::max<int64_t>(-window.padding[0], 0);
      const int64_t x =
          k % window.size[1] * window.dilation[1] + std::max<int64_t>(-window.padding[1], 0);
      taps_[k] = (line / window.size[0] * planes_.height() + y) * planes_.width() + x;
    }
  }

  void run(Addresses operands) const override {
    const Staged weights(weights_, operands[op::kWeight]);
    const Staged result(result_, operands[op::kLayerInputs]);
    const Epilogue::Bound epilogue(epilogue_, operands);
    const int64_t stretches = std::max<int64_t>(c_.out_width / kStretch, 1);
    const int64_t tasks = c_.groups * c_.out_height * stretches;
    const int64_t work = checked_mul(c_.out_width / stretches * (c_.out_channels / c_.groups),
                                     2 * std::ssize(taps_) + kElementWork);
    parallel_for(c_.batch, c_.batch >= 4 * thread_count() ? checked_mul(tasks, work) : 0,
                 [&](int64_t first, int64_t last) {
                   for (int64_t image = first; image < last; ++image) {
                     const PaddedImages::Bound planes(
                         planes_, operands[op::kInput] + image * image_stride_ * sizeof(float));
                     parallel_for(tasks, work, [&](int64_t begin, int64_t end) {
                       for (int64_t task = begin; task < end; ++task) {
                         const int64_t x = task % stretches * kStretch;
                         const int64_t line = task / stretches;
                         convolve({image, line / c_.out_height, line % c_.out_height, x,
                                   task % stretches + 1 < stretches ? kStretch : c_.out_width - x},
                                  as<float>(planes.data()), weights.data(), epilogue.ending,
                                  result.data());
                       }
                     });
                   }
                 });
    result.deliver();
  }

 private:
  /// A whole number of any tile, whose results are activated while they are in L1.
  static constexpr int64_t kStretch = 384;

  struct Place {
    int64_t image;
    int64_t group;
    int64_t y;
    int64_t x;
    int64_t length;
  };

  void convolve(const Place& at, const float* planes, const float* weights, const Ending& ending,
                float* result) const {
    const int64_t outputs = c_.out_channels / c_.groups;
    const int64_t channel = at.group * outputs;
    const int64_t plane = c_.out_height * c_.out_width;
    const int64_t offset =
        (at.image * c_.out_channels + channel) * plane + at.y * c_.out_width + at.x;
    const int64_t line =
        at.group * (c_.channels / c_.groups) * planes_.height() + at.y * c_.window.stride[0];
    kernels().convolutions->planar({.input = planes + line * planes_.width() + at.x,
                                    .taps = taps_,
                                    .weights = weights + channel * std::ssize(taps_),
                                    .outputs = outputs,
                                    .out = result + offset,
                                    .plane_stride = plane,
                                    .length = at.length,
                                    .finish = ending.finish.from(channel, offset)});
    for (int64_t i = 0; ending.rest != nullptr && i < outputs; ++i)
      ending.activate(result + offset + i * plane, at.length);
  }

  Convolution c_;
  int64_t image_stride_;
  PaddedImages planes_;
  Staging weights_;
  Staging result_;
  Epilogue epilogue_;
  std::span<int64_t> taps_;
};

}  // namespace

bool suits_planes(const Convolution& c, DType dtype) {
  return dtype == DType::kFloat32 &&
         fills_more_lanes_by_pixels(c.out_channels / c.groups, c.out_width) &&
         c.window.stride[1] == 1 && !suits_depthwise(c);
}

const Kernel& prepare_planar(const Convolution& c, prims::Formula activation, Operands inputs,
                             const Tensor& result, Region& region) {
  return region.make<PlanarKernel>(c, activation, inputs, result, region);
}

}  // namespace rl::cpu
