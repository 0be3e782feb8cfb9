#include "backends/cpu/convolution/depthwise.h"

#include <algorithm>

#include "base/deadline.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

int64_t taps_of_channel(const Convolution& c) {
  return c.window.size[0] * c.window.size[1] * (c.channels / c.groups);
}

/// One output row, and the one `apart` after it unless that is zero.
void convolve_lines(const Convolution& c, DepthwiseLoop loop, int64_t row, int64_t apart) {
  const prims::fused::Window& window = c.window;
  const int64_t image = row / c.out_height;
  const int64_t top = (row - image * c.out_height) * window.stride[0] - window.padding[0];
  SmallVector<const float*, 16> lines(window.size[0] + (apart > 0 ? window.stride[0] : 0));
  for (int64_t i = 0, y = top; i < std::ssize(lines); ++i, y += window.dilation[0])
    lines[i] = y >= 0 && y < c.height ? c.input_line(image * c.height + y) : nullptr;
  const int64_t line = c.out_width * c.channels;
  const int64_t stride = c.out_width > 1 ? window.stride[1] : 1;
  float* const first = c.output_line(row);
  float* const second = apart > 0 ? c.output_line(row + apart) : nullptr;
  // A row of more work than this is cut, so that a time limit can stop it.
  const int64_t stretch =
      std::max<int64_t>((int64_t{1} << 26) / (taps_of_channel(c) * c.channels), 8);
  for (int64_t x = 0; x < c.out_width; x += stretch) {
    if (x > 0) Deadline::check();
    const int64_t offset = x * c.channels;
    loop({.lines = lines.data(),
          .width = c.width,
          .channels = c.channels,
          .group = c.channels / c.groups,
          .weights = c.weights,
          .kernel_height = window.size[0],
          .kernel_width = window.size[1],
          .left = x * stride - window.padding[1],
          .stride = stride,
          .dilation = window.dilation[1],
          .out = {first + offset, second != nullptr ? second + offset : nullptr},
          .out_width = std::min(stretch, c.out_width - x),
          .finish = c.ending.finish.from(0, row * line + offset),
          .residual_step = apart * line});
  }
  for (float* out : {first, second}) {
    if (c.ending.rest != nullptr && out != nullptr) c.ending.activate(out, line);
  }
}

}  // namespace

bool suits_depthwise(const Convolution& c) {
  const int64_t lanes = kernels().lanes;
  const int64_t group = c.channels / c.groups;
  if (c.out_channels != c.channels || c.channels < lanes) return false;
  // The kernel keeps one running sum, whose rounding error grows with its length.
  constexpr int64_t kLongestGroupedSum = 512;
  return group == 1 ||
         (group < lanes && lanes % group == 0 && taps_of_channel(c) <= kLongestGroupedSum);
}

WeightForm depthwise_form(const WeightForm& panels) {
  const auto arranged = [](Ints all) { return Dims{all[2], all[4], all[3], all[0], all[1]}; };
  return {Packing::kDepthwise, {}, panels.dtype, arranged(panels.sizes), arranged(panels.strides)};
}

void repack_depthwise(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  move_weight(
      form.sizes, {weight, form.dtype, form.strides},
      {reinterpret_cast<std::byte*>(packed), DType::kFloat32, contiguous_strides(form.sizes)},
      packs);
}

int64_t depthwise_row_work(const Convolution& c) {
  return c.out_width * c.channels * (2 * taps_of_channel(c) + kElementWork);
}

void convolve_depthwise_rows(const Convolution& c, int64_t begin, int64_t end) {
  const prims::fused::Window& window = c.window;
  const ConvolutionLoops& loops = *kernels().convolutions;
  const bool is_square = window.size[0] == window.size[1] && window.stride[0] == window.stride[1];
  const DepthwiseLoop square =
      is_square ? loops.square_depthwise(window.size[0], window.stride[0], c.channels / c.groups)
                : nullptr;
  // Rows this far apart share their lines.
  const int64_t apart = window.dilation[0];
  while (begin < end) {
    const int64_t left = std::min(end - begin, c.out_height - begin % c.out_height);
    const int64_t pairs = square != nullptr ? std::clamp<int64_t>(left - apart, 0, apart) : 0;
    const int64_t firsts = pairs > 0 ? apart : 1;
    for (int64_t i = 0; i < firsts; ++i)
      convolve_lines(c, square != nullptr ? square : loops.depthwise, begin + i,
                     i < pairs ? apart : 0);
    begin += firsts + pairs;
  }
}

void max_pool_rows(const Convolution& c, int64_t begin, int64_t end) {
  for (; begin < end; ++begin) convolve_lines(c, kernels().convolutions->max_pool, begin, 0);
}

}  // namespace rl::cpu
