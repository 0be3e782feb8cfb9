#include "backends/cpu/convolution/direct_convolution.h"

#include <algorithm>

#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {

namespace {

/// The floats after each pixel, if the input is some channels of a channels-last image and needs no
/// copy otherwise.
int64_t input_gap(const Convolution& c, const Multiplier& multiplier, const Strided& input) {
  const bool has_one_tap = c.window.size == prims::fused::Window().size &&
                           c.window.padding == prims::fused::Window().padding;
  return has_one_tap && input.dtype == DType::kFloat32 && multiplier.left == DType::kFloat32
             ? gap_between_pixels({c.batch, c.channels, c.height, c.width}, input.strides)
             : 0;
}

Strided without_gaps(const Convolution& c, const Strided& input, int64_t gap) {
  return gap == 0 ? input
                  : Strided{input.dtype,
                            channels_last_strides({c.batch, c.channels, c.height, c.width})};
}

}  // namespace

DirectConvolution::DirectConvolution(const Convolution& c, const Multiplier& multiplier,
                                     const Strided& input, Region& region)
    : images_(c, without_gaps(c, input, input_gap(c, multiplier, input)), multiplier.left,
              multiplier.grain, region),
      group_words_(words_of(round_up(c.channels / c.groups, multiplier.grain), multiplier.left)) {
  const prims::fused::Window& window = c.window;
  const int64_t pixel = c.groups * group_words_ + input_gap(c, multiplier, input);
  const int64_t line = images_.width() * pixel;
  const int64_t image_size = images_.height() * line;
  start_ = std::max<int64_t>(-window.padding[0], 0) * line +
           std::max<int64_t>(-window.padding[1], 0) * pixel;
  // Where a row of taps is adjacent in memory, it is one segment.
  const int64_t joined = c.groups == 1 && window.dilation[1] == 1 ? window.size[1] : 1;
  const std::span segments = region.array<int64_t>(window.size[0] * window.size[1] / joined);
  for (int64_t y = 0, next = 0; y < window.size[0]; ++y) {
    for (int64_t x = 0; x < window.size[1]; x += joined)
      segments[next++] = y * window.dilation[0] * line + x * window.dilation[1] * pixel;
  }
  const int64_t pixels = c.out_height * c.out_width;
  // A stride past the image is never taken, and may be too large to multiply.
  const int64_t step = std::min(window.stride[1], images_.width()) * pixel;
  const int64_t line_stride = std::min(window.stride[0], images_.height()) * line;
  const bool is_one_line = c.batch * c.out_height == 1 ||
                           (line_stride == c.out_width * step && image_size == pixels * step);
  const int64_t columns = words_of(c.out_channels, multiplier.sums);
  product_ = {.left = {nullptr, c.batch * pixels, is_one_line ? c.batch * pixels : c.out_width,
                       step, line_stride, pixels, image_size, segments, joined * group_words_},
              .right = {nullptr, window.size[0] * window.size[1] * group_words_, columns / c.groups,
                        nullptr, &multiplier},
              .out = nullptr,
              .out_stride = columns + c.out_gap};
}

void DirectConvolution::run(const Convolution& c, std::byte* input, const KeptWeights* kept,
                            uint8_t margin, const Delivery* delivery) const {
  const PaddedImages::Bound padded(images_, input, margin);
  const float* const pixels = as<float>(padded.data()) + start_;
  const int64_t columns = product_.right.columns;
  const int64_t group_size = packed_size(product_.right.depth, columns);
  const bool across_groups = c.groups > 1 && c.groups >= thread_count();
  const int64_t work = across_groups ? checked_mul(product_.left.count, group_size) : 0;
  parallel_for(c.groups, work, [&](int64_t begin, int64_t end) {
    for (int64_t group = begin; group < end; ++group) {
      const auto deliver = [&](Sums sums) {
        sums.column += group * columns;
        (*delivery)(sums);
      };
      const Delivery for_group(deliver);
      Product product = product_;
      product.left.data = pixels + group * group_words_;
      product.right.data =
          c.weights + (group * group_size >> product.right.multiplier->weight_shift);
      product.right.owner = kept;
      if (delivery != nullptr) {
        product.delivery = &for_group;
      } else {
        product.out = c.out + group * columns;
        product.ending = c.ending;
        product.ending.finish = c.ending.finish.from(group * columns, group * columns);
      }
      multiply(product);
    }
  });
}

void DirectConvolution::run_lines(const Convolution& c, const float* padded,
                                  const KeptWeights* kept, int64_t first, int64_t count) const {
  Product product = product_;
  Rows& left = product.left;
  left.data = padded + start_ + first / c.out_height * left.image_stride +
              first % c.out_height * left.line_stride;
  const bool is_one_line = left.width == left.count;
  left.count = count * c.out_width;
  if (is_one_line) left.width = left.count;
  product.right.data = c.weights;
  product.right.owner = kept;
  product.out = c.output_line(first);
  product.ending = c.ending;
  product.ending.finish = c.ending.finish.from(0, first * c.out_width * c.out_channels);
  multiply(product);
}

}  // namespace rl::cpu
