#include "backends/cpu/convolution.h"

#include <algorithm>
#include <optional>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/evaluator.h"
#include "backends/cpu/packed_weights.h"
#include "backends/cpu/winograd.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Copies an input of any strides into the middle of zeroed channels-last images.
void pad_channels_last(const Convolution& c, const Tensor& input, const Image& padded) {
  const auto [top, left] = c.window.padding;
  const int64_t line = padded.width * c.channels;
  for (int64_t y = 0; y < c.batch * padded.height; ++y) {
    const bool is_margin = y % padded.height < top || y % padded.height >= top + c.height;
    std::fill_n(padded.pixel(y, 0), is_margin ? line : left * c.channels, 0.F);
    if (!is_margin) std::fill_n(padded.pixel(y, left + c.width), left * c.channels, 0.F);
  }
  Dims strides{padded.height * line, 1, line, c.channels};
  if (input.dim() == 3) strides.erase_at(2);
  copy_strided(input.sizes(), DType::kFloat32,
               reinterpret_cast<std::byte*>(padded.pixel(top, left)), strides, input.data(),
               input.strides());
}

/// A product whose left rows are the windows themselves, read in place from the padded input.
void convolve_directly(const Convolution& c, const Tensor& input) {
  const prims::fused::Window& window = c.window;
  Image image{input.data<float>(), c.height + 2 * window.padding[0],
              c.width + 2 * window.padding[1], c.channels};
  const int64_t image_size = element_count({image.height, image.width, c.channels});
  std::optional<Scratch<float>> padded;
  if (image.height != c.height || image.width != c.width || !is_channels_last(input)) {
    image.data = padded.emplace(checked_mul(c.batch, image_size)).data();
    pad_channels_last(c, input, image);
  }

  // Where a row of taps is adjacent in memory, it is one segment.
  const int64_t group_channels = c.channels / c.groups;
  const int64_t joined = c.groups == 1 && window.dilation[1] == 1 ? window.size[1] : 1;
  SmallVector<int64_t, 16> segments;
  for (int64_t y = 0; y < window.size[0]; ++y) {
    for (int64_t x = 0; x < window.size[1]; x += joined) {
      segments.push_back(image.pixel(y * window.dilation[0], x * window.dilation[1]) - image.data);
    }
  }
  const int64_t depth = window.size[0] * window.size[1] * group_channels;
  const int64_t columns = c.out_channels / c.groups;
  const int64_t group_size = packed_size(depth, columns);
  const PackedWeights weights = c.weights_for_windows();

  const int64_t pixels = c.out_height * c.out_width;
  // A stride past the image is never taken, and may be too large to multiply.
  const int64_t step = std::min(window.stride[1], image.width) * c.channels;
  const int64_t line_stride = std::min(window.stride[0], image.height) * image.width * c.channels;
  const bool is_one_line = line_stride == c.out_width * step && image_size == pixels * step;
  const int64_t work = checked_mul(c.batch * pixels, group_size);
  parallel_for(c.groups, c.groups >= thread_count() ? work : 0, [&](int64_t begin, int64_t end) {
    for (int64_t group = begin; group < end; ++group) {
      Product product{.left = {image.data + group * group_channels, c.batch * pixels,
                               is_one_line ? c.batch * pixels : c.out_width, step, line_stride,
                               pixels, image_size, segments, joined * group_channels},
                      .right = {weights.data() + group * group_size, depth, columns, &weights},
                      .out = c.out + group * columns,
                      .out_stride = c.out_channels,
                      .ending = c.ending};
      product.ending.finish = c.ending.finish.from(group * columns, group * columns);
      multiply(product);
    }
  });
}

/// Whether each lane can be a channel. Groups narrower than a vector would leave a product's idle.
bool suits_depthwise(const Convolution& c) {
  const int64_t lanes = kernels().lanes;
  const int64_t group = c.channels / c.groups;
  if (c.out_channels != c.channels || c.channels < lanes) return false;
  // The kernel keeps one running sum, whose rounding error grows with its length.
  constexpr int64_t kLongestGroupedSum = 512;
  return group == 1 || (group < lanes && lanes % group == 0 && c.channels % lanes == 0 &&
                        c.weight.numel() / c.channels <= kLongestGroupedSum);
}

void convolve_depthwise(const Convolution& c) {
  const prims::fused::Window& window = c.window;
  const int64_t group = c.channels / c.groups;
  const int64_t across = window.size[1];
  const int64_t taps = window.size[0] * across * group;
  const PackedWeights weights(c.weight, Packing::kDepthwise, 0, taps * c.channels, [&](float* to) {
    copy_strided({c.channels, window.size[0], across, group}, DType::kFloat32,
                 reinterpret_cast<std::byte*>(to),
                 {1, group * across * c.channels, c.channels, across * c.channels},
                 c.filters(0, c.channels).data(), {taps, across * group, group, 1});
  });
  const int64_t line = c.out_width * c.channels;
  const int64_t stride = c.out_width > 1 ? window.stride[1] : 1;
  // A row of more work than this is cut, so that a time limit can stop it.
  const int64_t stretch = std::max<int64_t>((int64_t{1} << 26) / (taps * c.channels), 8);
  const auto convolve_stretch = [&](int64_t row, int64_t x) {
    const int64_t offset = row * line + x * c.channels;
    kernels().depthwise({.input = c.input_image(row / c.out_height),
                         .group = group,
                         .weights = weights.data(),
                         .kernel_height = window.size[0],
                         .kernel_width = window.size[1],
                         .top = row % c.out_height * window.stride[0] - window.padding[0],
                         .left = x * stride - window.padding[1],
                         .stride = stride,
                         .dilation_y = window.dilation[0],
                         .dilation_x = window.dilation[1],
                         .out = c.out + offset,
                         .out_width = std::min(stretch, c.out_width - x),
                         .finish = c.ending.finish.from(0, offset)});
  };
  parallel_for(c.batch * c.out_height, line * (2 * taps + kElementWork),
               [&](int64_t begin, int64_t end) {
                 std::optional<Evaluator> evaluator;
                 if (c.ending.rest != nullptr) evaluator.emplace(*c.ending.rest, line);
                 for (int64_t row = begin; row < end; ++row) {
                   for (int64_t x = 0; x < c.out_width; x += stretch) {
                     if (x > 0) Deadline::check();
                     convolve_stretch(row, x);
                   }
                   if (evaluator) evaluator->apply_in_place(c.out + row * line, line);
                 }
               });
}

/// Drops the taps that meet only padding, as most do on a very small image.
Tensor without_idle_taps(const Tensor& weight, const Tensor& input, const Tensor& result,
                         prims::fused::Window& window) {
  Dims sizes(weight.sizes());
  int64_t offset = weight.offset();
  for (int64_t dim = 2; dim < input.dim(); ++dim) {
    const int64_t axis = dim + 2 - input.dim();
    const int64_t padding = window.padding[axis];
    const int64_t dilation = window.dilation[axis];
    const int64_t travel = (result.sizes()[dim] - 1) * window.stride[axis];
    if (padding <= travel) continue;
    const int64_t first = ceil_div(padding - travel, dilation);
    const int64_t last = std::min(sizes[dim] - 1, (input.sizes()[dim] - 1 + padding) / dilation);
    const int64_t before = padding - first * dilation;
    // What is left must still fit between equal margins.
    if (first > last || before < 0 ||
        travel + (last - first) * dilation >= input.sizes()[dim] + 2 * before)
      continue;
    window.padding[axis] = before;
    window.size[axis] = sizes[dim] = last - first + 1;
    offset += first * weight.strides()[dim];
  }
  if (Ints(sizes) == weight.sizes()) return weight;
  return {weight.state().storage, weight.dtype(), sizes, weight.strides(), offset};
}

void convolve(Convolution& c, const Tensor& input) {
  const bool is_depthwise = suits_depthwise(c);
  const int tile = is_depthwise ? 0 : winograd_tile(c);
  if (!is_depthwise && tile == 0) return convolve_directly(c, input);
  const Tensor pixels = channels_last(input);
  c.input = pixels.data<float>();
  if (is_depthwise) return convolve_depthwise(c);
  if (!convolve_winograd(c, tile)) convolve_directly(c, pixels);
}

}  // namespace

Tensor Convolution::filters(int64_t first, int64_t count) const {
  Dims sizes(weight.sizes());
  sizes[0] = count;
  Tensor block = scratch_tensor(sizes, channels_last_strides(sizes), weight.dtype());
  copy_strided(sizes, weight.dtype(), block.data(), block.strides(),
               weight.data() + first * weight.stride(0) * sizeof(float), weight.strides());
  return block;
}

PackedWeights Convolution::weights_for_windows() const {
  const int64_t depth = weight.numel() / out_channels;
  const int64_t columns = out_channels / groups;
  const int64_t group_size = packed_size(depth, columns);
  const auto pack = [&](float* to) {
    for (int64_t group = 0; group < groups; ++group) {
      for (int64_t first = 0; first < columns; first += kFilterBlock) {
        const int64_t count = std::min(kFilterBlock, columns - first);
        pack_panels(filters(group * columns + first, count).data<float>(), 1, depth, depth, count,
                    to + group * group_size + first * depth);
      }
    }
  };
  return {weight, Packing::kConvolution, groups, checked_mul(groups, group_size), pack};
}

void Backend::convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                          const prims::fused::Window& window, int64_t groups,
                          const prims::fused::Epilogue& epilogue, const Tensor& result) {
  const Tensor out = channels_last_like(result);
  const Tensor residual = epilogue.residual.defined() ? channels_last(epilogue.residual) : Tensor();
  const Tensor dense_bias = row_major(bias);
  const bool is_line = input.dim() == 3;
  prims::fused::Window used = window;
  const Tensor taps = without_idle_taps(weight, input, result, used);
  Convolution c{
      .batch = input.sizes()[0],
      .channels = input.sizes()[1],
      .height = is_line ? 1 : input.sizes()[2],
      .width = input.sizes().back(),
      .out_channels = result.sizes()[1],
      .out_height = is_line ? 1 : result.sizes()[2],
      .out_width = result.sizes().back(),
      .groups = groups,
      .window = used,
      .weight = taps,
      .ending = Ending({floats_of(epilogue.scale), floats_of(dense_bias), floats_of(residual)},
                       epilogue.activation),
      .input = nullptr,
      .out = out.data<float>()};
  convolve(c, input);
  if (!out.is(result)) copy_elements(result, out);
}

}  // namespace rl::cpu
