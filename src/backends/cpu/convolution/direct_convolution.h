#pragma once

#include "backends/cpu/convolution/padded_images.h"

namespace rl::cpu {

/// A product whose left rows are the windows themselves, read in place from the padded input.
class DirectConvolution {
 public:
  /// The input's strides are those of images.
  DirectConvolution(const Convolution& c, const Multiplier& multiplier, const Strided& input,
                    Region& region);

  /// `margin` is that of PaddedImages. A delivery gets the columns of all groups.
  void run(const Convolution& c, std::byte* input, const KeptWeights* kept, uint8_t margin = 0,
           const Delivery* delivery = nullptr) const;

  const PaddedImages& images() const { return images_; }
  /// Some output lines of one image, from the padded images, for a convolution of one group.
  void run_lines(const Convolution& c, const float* padded, const KeptWeights* kept, int64_t first,
                 int64_t count) const;

 private:
  PaddedImages images_;
  int64_t group_words_;
  /// Of the first window, in those images.
  int64_t start_;
  Product product_;
};

}  // namespace rl::cpu
