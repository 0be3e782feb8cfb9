#include "backends/cpu/convolution.h"

#include <algorithm>
#include <optional>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/packed_weights.h"
#include "backends/cpu/winograd.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// A product whose left rows are the windows themselves, read in place from the padded input.
class DirectConvolution {
 public:
  /// The input has these sizes and strides.
  DirectConvolution(const Convolution& c, Ints sizes, Ints strides, bool is_channels_last,
                    Region& region)
      : image_{nullptr, c.height + 2 * c.window.padding[0], c.width + 2 * c.window.padding[1],
               c.channels} {
    const prims::fused::Window& window = c.window;
    const int64_t line = checked_mul(image_.width, c.channels);
    const int64_t image_size = checked_mul(image_.height, line);
    if (image_.height != c.height || image_.width != c.width || !is_channels_last) {
      padded_floats_ = checked_mul(c.batch, image_size);
      Dims padded{image_size, 1, line, c.channels};
      if (sizes.size() == 3) padded.erase_at(2);
      copy_ = &prepare_copy(sizes, DType::kFloat32, padded, strides, region);
    }
    // Where a row of taps is adjacent in memory, it is one segment.
    const int64_t joined = c.groups == 1 && window.dilation[1] == 1 ? window.size[1] : 1;
    const std::span segments = region.array<int64_t>(window.size[0] * window.size[1] / joined);
    for (int64_t y = 0, next = 0; y < window.size[0]; ++y) {
      for (int64_t x = 0; x < window.size[1]; x += joined)
        segments[next++] = y * window.dilation[0] * line + x * window.dilation[1] * c.channels;
    }
    const int64_t pixels = c.out_height * c.out_width;
    // A stride past the image is never taken, and may be too large to multiply.
    const int64_t step = std::min(window.stride[1], image_.width) * c.channels;
    const int64_t line_stride = std::min(window.stride[0], image_.height) * line;
    const bool is_one_line = c.batch * c.out_height == 1 ||
                             (line_stride == c.out_width * step && image_size == pixels * step);
    const int64_t group_channels = c.channels / c.groups;
    product_ = {.left = {nullptr, c.batch * pixels, is_one_line ? c.batch * pixels : c.out_width,
                         step, line_stride, pixels, image_size, segments, joined * group_channels},
                .right = {nullptr, window.size[0] * window.size[1] * group_channels,
                          c.out_channels / c.groups},
                .out = nullptr,
                .out_stride = c.out_channels};
  }

  void run(const Convolution& c, std::byte* input, const KeptWeights* kept) const {
    const Scratch<float> padded(padded_floats_);
    if (copy_ != nullptr) pad(c, input, padded.data());
    const float* const pixels = copy_ != nullptr ? padded.data() : as<float>(input);
    const int64_t columns = product_.right.columns;
    const int64_t group_size = packed_size(product_.right.depth, columns);
    const bool across_groups = c.groups > 1 && c.groups >= thread_count();
    const int64_t work = across_groups ? checked_mul(product_.left.count, group_size) : 0;
    parallel_for(c.groups, work, [&](int64_t begin, int64_t end) {
      for (int64_t group = begin; group < end; ++group) {
        Product product = product_;
        product.left.data = pixels + (group == 0 ? 0 : group * (c.channels / c.groups));
        product.right.data = c.weights + group * group_size;
        product.right.owner = kept;
        product.out = c.out + group * columns;
        product.ending = {c.ending.finish.from(group * columns, group * columns), c.ending.rest};
        multiply(product);
      }
    });
  }

 private:
  /// Copies the input into the middle of zeroed channels-last images.
  void pad(const Convolution& c, std::byte* input, float* to) const {
    Image padded = image_;
    padded.data = to;
    const auto [top, left] = c.window.padding;
    for (int64_t y = 0; (top > 0 || left > 0) && y < c.batch * padded.height; ++y) {
      const bool is_margin = y % padded.height < top || y % padded.height >= top + c.height;
      std::fill_n(padded.pixel(y, 0), (is_margin ? padded.width : left) * c.channels, 0.F);
      if (!is_margin) std::fill_n(padded.pixel(y, left + c.width), left * c.channels, 0.F);
    }
    std::byte* const pair[] = {input, reinterpret_cast<std::byte*>(padded.pixel(top, left))};
    copy_->run(pair);
  }

  Image image_;
  int64_t padded_floats_ = 0;
  const Kernel* copy_ = nullptr;
  Product product_;
};

/// Whether each lane can be a channel. Groups narrower than a vector would leave a product's idle.
bool suits_depthwise(const Convolution& c) {
  const int64_t lanes = kernels().lanes;
  const int64_t group = c.channels / c.groups;
  if (c.out_channels != c.channels || c.channels < lanes) return false;
  // The kernel keeps one running sum, whose rounding error grows with its length.
  constexpr int64_t kLongestGroupedSum = 512;
  return group == 1 || (group < lanes && lanes % group == 0 && c.channels % lanes == 0 &&
                        group * c.window.size[0] * c.window.size[1] <= kLongestGroupedSum);
}

/// Of a weight seen as [height, group, width, channels].
void repack_depthwise(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  auto* const taps = reinterpret_cast<std::byte*>(packed);
  const Dims dense = contiguous_strides(form.sizes);
  packs ? copy_strided(form.sizes, form.dtype, taps, dense, weight, form.strides)
        : copy_strided(form.sizes, form.dtype, weight, form.strides, taps, dense);
}

void convolve_depthwise(const Convolution& c) {
  const prims::fused::Window& window = c.window;
  const int64_t group = c.channels / c.groups;
  const int64_t taps = window.size[0] * window.size[1] * group;
  const int64_t line = c.out_width * c.channels;
  const int64_t stride = c.out_width > 1 ? window.stride[1] : 1;
  // A row of more work than this is cut, so that a time limit can stop it.
  const int64_t stretch = std::max<int64_t>((int64_t{1} << 26) / (taps * c.channels), 8);
  const auto convolve_stretch = [&](int64_t row, int64_t x) {
    const int64_t offset = row * line + x * c.channels;
    kernels().depthwise({.input = c.input_image(row / c.out_height),
                         .group = group,
                         .weights = c.weights,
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
                 for (int64_t row = begin; row < end; ++row) {
                   for (int64_t x = 0; x < c.out_width; x += stretch) {
                     if (x > 0) Deadline::check();
                     convolve_stretch(row, x);
                   }
                   if (c.ending.rest != nullptr)
                     c.ending.rest->apply_in_place(c.out + row * line, line);
                 }
               });
}

/// Drops the taps that meet only padding, as most do on a very small image. Returns the offset of
/// the first that is left.
int64_t drop_idle_taps(Convolution& c, const Tensor& weight) {
  prims::fused::Window& window = c.window;
  int64_t offset = 0;
  for (int64_t dim = 2; dim < weight.dim(); ++dim) {
    const int64_t axis = dim + 2 - weight.dim();
    const int64_t size = axis == 0 ? c.height : c.width;
    const int64_t padding = window.padding[axis];
    const int64_t dilation = window.dilation[axis];
    const int64_t travel = ((axis == 0 ? c.out_height : c.out_width) - 1) * window.stride[axis];
    if (padding <= travel) continue;
    const int64_t first = ceil_div(padding - travel, dilation);
    const int64_t last = std::min(window.size[axis] - 1, (size - 1 + padding) / dilation);
    const int64_t before = padding - first * dilation;
    // What is left must still fit between equal margins.
    if (first > last || before < 0 || travel + (last - first) * dilation >= size + 2 * before)
      continue;
    window.padding[axis] = before;
    window.size[axis] = last - first + 1;
    offset += first * weight.strides()[dim];
  }
  return offset;
}

Convolution geometry_of(const op::Convolution& convolution, const Tensor& input,
                        const Tensor& result) {
  const bool is_line = input.dim() == 3;
  return {.batch = input.sizes()[0],
          .channels = input.sizes()[1],
          .height = is_line ? 1 : input.sizes()[2],
          .width = input.sizes().back(),
          .out_channels = result.sizes()[1],
          .out_height = is_line ? 1 : result.sizes()[2],
          .out_width = result.sizes().back(),
          .groups = convolution.groups,
          .window = convolution.window};
}

/// For the taps from `first_tap` on that the window has.
Packer filter_packer(const Convolution& c, const Tensor& whole, int64_t first_tap,
                     bool is_depthwise) {
  const auto [height, width] = c.window.size;
  const int64_t inputs = c.channels / c.groups;
  const Ints steps = whole.strides();
  const int64_t down = whole.dim() == 4 ? steps[2] : 0;
  const Tensor weight(whole.state().storage, whole.dtype(), {c.out_channels, inputs, height, width},
                      {steps[0], steps[1], down, steps.back()}, whole.offset() + first_tap);
  if (is_depthwise) {
    return {weight,
            {Packing::kDepthwise,
             0,
             whole.dtype(),
             {height, inputs, width, c.channels},
             {down, steps[1], steps.back(), steps[0]}},
            weight.numel(),
            repack_depthwise};
  }
  const int64_t columns = c.out_channels / c.groups;
  if (height * width == 1)
    return panel_packer(weight, {c.groups, columns, inputs},
                        {columns * steps[0], steps[0], steps[1]});
  return panel_packer(weight, {c.groups, columns, height, width, inputs},
                      {columns * steps[0], steps[0], down, steps.back(), steps[1]});
}

class ConvolutionKernel final : public Kernel {
 public:
  ConvolutionKernel(const op::Convolution& convolution, Operands inputs, const Tensor& result,
                    Region& region)
      : geometry_(geometry_of(convolution, inputs[op::kInput], result)),
        first_tap_(drop_idle_taps(geometry_, inputs[op::kWeight])),
        is_depthwise_(suits_depthwise(geometry_)),
        packer_(filter_packer(geometry_, inputs[op::kWeight], first_tap_, is_depthwise_)),
        tile_(is_depthwise_ ? 0 : winograd_tile(geometry_, packer_.kept)),
        result_(
            Staging::out(result, channels_last_strides(result.sizes()), result.dtype(), region)),
        epilogue_(convolution.activation, inputs, channels_last_strides(result.sizes()), region) {
    if (packer_.kept != nullptr) held_inputs = 1U << op::kWeight;
    const Tensor& input = inputs[op::kInput];
    const Dims pixels = channels_last_strides(input.sizes());
    const bool needs_pixels = is_depthwise_ || tile_ != 0;
    if (needs_pixels) input_ = Staging::in(input, pixels, region);
    if (is_depthwise_) return;
    direct_.emplace(geometry_, input.sizes(), needs_pixels ? Ints(pixels) : input.strides(),
                    needs_pixels || is_channels_last(input), region);
  }

  void run(Addresses operands) const override {
    const Staged input(input_, operands[op::kInput]);
    const Staged result(result_, operands[op::kLayerInputs]);
    const PackedWeights weights(packer_, packer_.kept != nullptr
                                             ? nullptr
                                             : operands[op::kWeight] + first_tap_ * sizeof(float));
    const Epilogue::Bound epilogue(epilogue_, operands);
    Convolution c = geometry_;
    c.weights = weights.data();
    c.ending = epilogue.ending;
    c.input = input.data();
    c.out = result.data();
    if (is_depthwise_) {
      convolve_depthwise(c);
    } else if (tile_ == 0 || !convolve_winograd(c, tile_)) {
      direct_->run(c, input.data<std::byte>(), weights.kept());
    }
    result.deliver();
  }

 private:
  Convolution geometry_;
  int64_t first_tap_;
  bool is_depthwise_;
  Packer packer_;
  int tile_;
  Staging input_;
  Staging result_;
  Epilogue epilogue_;
  std::optional<DirectConvolution> direct_;
};

}  // namespace

const Kernel& prepare(const op::Convolution& convolution, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<ConvolutionKernel>(convolution, inputs, result, region);
}

}  // namespace rl::cpu
