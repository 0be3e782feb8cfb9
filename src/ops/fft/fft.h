#pragma once

#include <string_view>

#include "ops/fft/fourier.h"

namespace rl::ops::fourier {

struct Direction {
  /// With the scale that `norm` asks for.
  Transform along(int64_t dim, int64_t length, Spectrum spectrum) const;

  bool is_inverse;
  /// "backward", "forward" or "ortho": which direction is scaled.
  std::string_view norm;
};

}  // namespace rl::ops::fourier
