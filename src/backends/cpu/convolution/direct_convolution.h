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
  void run(const Convolution& c, std::byte* input, const KeptWeights* kept, uint16_t margin = 0,
           const Delivery* delivery = nullptr) const;

 private:
  PaddedImages images_;
  int64_t group_words_;
  /// Of the first window, in those images.
  int64_t start_;
  Product product_;
};

}  // namespace rl::cpu
