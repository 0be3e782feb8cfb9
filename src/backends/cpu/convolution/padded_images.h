#pragma once

#include "backends/cpu/convolution/convolution.h"

namespace rl::cpu {

/// The input of a convolution as channels-last images, in the margins that its windows reach.
class PaddedImages {
 public:
  /// The input's strides are those of images. Each group's channels are filled up to whole grains.
  PaddedImages(const Convolution& c, const Strided& input, DType dtype, int64_t grain,
               Region& region);

  int64_t height() const { return height_; }
  int64_t width() const { return width_; }

  /// For the length of a run: the input itself, or a copy.
  class Bound {
   public:
    /// Each byte of the margins is `margin`.
    Bound(const PaddedImages& images, std::byte* input, uint8_t margin = 0)
        : copy_(images.bytes_), data_(input) {
      if (images.copy_ != nullptr) images.pad(input, margin, data_ = copy_.data());
    }
    std::byte* data() const { return data_; }

   private:
    Scratch<std::byte> copy_;
    std::byte* data_;
  };

 private:
  void pad(std::byte* input, uint8_t margin, std::byte* to) const;

  int64_t height_;
  int64_t width_;
  int64_t pixel_bytes_;
  /// Where the input lies in each image.
  int64_t top_;
  int64_t left_;
  int64_t bottom_;
  int64_t right_;
  /// Whether channels are filled up. Stray floats would spoil a sum, and large codes would slow it.
  bool has_filling_ = false;
  int64_t bytes_ = 0;
  const Kernel* copy_ = nullptr;
};

}  // namespace rl::cpu
