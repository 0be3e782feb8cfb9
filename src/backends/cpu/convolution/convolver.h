#pragma once

#include <optional>

#include "backends/cpu/convolution/direct_convolution.h"
#include "backends/cpu/convolution/winograd.h"

namespace rl::cpu {

/// For filters with the sizes and strides of [groups, outputs, height, width, inputs].
WeightForm filter_form(const Convolution& convolution, DType dtype, Dims sizes, Dims strides);
int64_t filter_words(const WeightForm& form);
void repack_filters(const WeightForm& form, std::byte* weight, float* packed, bool packs);

/// For the taps from `first_tap` on that the window has.
Packer filter_packer(const Convolution& convolution, const Tensor& whole, int64_t first_tap = 0);

/// Chooses the algorithm of a convolution in a float type, and runs it.
class Convolver {
 public:
  /// `filters` are all the packed ones, or null if they are not constant.
  Convolver(const Convolution& geometry, const Tensor& input, const KeptWeights* filters,
            Region& region);

  /// `out` is channels-last, in the compute type.
  void run(std::byte* input, const float* weights, const Ending& ending, float* out) const;

 private:
  Convolution geometry_;
  const KeptWeights* filters_;
  WinogradChoice winograd_;
  bool (*convolve_tiles_)(const Convolution& convolution, int size) = nullptr;
  Staging input_;
  /// Nothing if it is depthwise.
  std::optional<DirectConvolution> direct_;
};

}  // namespace rl::cpu
