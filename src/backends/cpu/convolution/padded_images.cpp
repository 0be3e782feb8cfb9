#include "backends/cpu/convolution/padded_images.h"

#include <algorithm>

#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

int64_t padded_length(const prims::fused::Window& window, int axis, int64_t length,
                      int64_t outputs) {
  const int64_t padding = window.padding[axis];
  return std::max<int64_t>(padding, 0) + std::max(length, window.reach(axis, outputs) - padding);
}

}  // namespace

PaddedImages::PaddedImages(const Convolution& c, const Strided& input, DType dtype, int64_t grain,
                           Region& region)
    : height_(padded_length(c.window, 0, c.height, c.out_height)),
      width_(padded_length(c.window, 1, c.width, c.out_width)),
      top_(std::max<int64_t>(c.window.padding[0], 0)),
      left_(std::max<int64_t>(c.window.padding[1], 0)),
      bottom_(top_ + c.height),
      right_(left_ + c.width) {
  const int64_t inputs = c.channels / c.groups;
  const int64_t filled = round_up(inputs, grain);
  const int64_t pixel = c.groups * filled;
  pixel_bytes_ = pixel * static_cast<int64_t>(item_size(dtype));
  const Dims sizes{c.batch, c.groups, inputs, c.height, c.width};
  const Ints given = input.strides;
  const Dims strides{given[0], given[1] * inputs, given[1], given[2], given[3]};
  const Dims padded{element_count({height_, width_, pixel}), filled, 1, width_ * pixel, pixel};
  if (height_ == c.height && width_ == c.width && filled == inputs && input.dtype == dtype &&
      has_strides(sizes, strides, padded))
    return;
  has_filling_ = filled != inputs;
  bytes_ = element_count({c.batch, height_, width_, pixel_bytes_});
  copy_ = &prepare_conversion(sizes, {dtype, padded}, {input.dtype, strides}, region);
}

void PaddedImages::pad(std::byte* input, uint8_t margin, std::byte* to) const {
  const int64_t line = width_ * pixel_bytes_;
  const auto fill = [&](std::byte* first, int64_t pixels) {
    std::fill_n(first, pixels * pixel_bytes_, std::byte{margin});
  };
  if (has_filling_) std::fill_n(to, bytes_, std::byte{0});
  for (std::byte* image = to; image != to + bytes_; image += height_ * line) {
    fill(image, top_ * width_ + left_);
    // The end of one line and the start of the next are adjacent.
    const int64_t between = width_ - right_ + left_;
    for (int64_t y = top_; between > 0 && y + 1 < bottom_; ++y)
      fill(image + y * line + right_ * pixel_bytes_, between);
    fill(image + (bottom_ - 1) * line + right_ * pixel_bytes_,
         (height_ - bottom_ + 1) * width_ - right_);
  }
  std::byte* const pair[] = {input, to + top_ * line + left_ * pixel_bytes_};
  copy_->run(pair);
}

}  // namespace rl::cpu
