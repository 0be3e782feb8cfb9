#pragma once

#include <string_view>

#include "tensor/tensor.h"

// Transforms of `length` points along the last dimension, which is cut or filled with zeros.
namespace rl::ops::fourier {

struct Direction {
  bool is_inverse;
  /// "backward", "forward" or "ortho": which direction is scaled.
  std::string_view norm;
};

Tensor whole_spectrum(const Tensor& rows, int64_t length, Direction direction);
/// Of real rows: the first length / 2 + 1 frequencies, which the others mirror.
Tensor half_spectrum(const Tensor& rows, int64_t length, Direction direction);
/// The real transform of the whole that such halves stand for.
Tensor real_signal(const Tensor& halves, int64_t length, Direction direction);

}  // namespace rl::ops::fourier
