#pragma once

#include "tensor/tensor.h"

namespace rl::cuda {

struct Sorted {
  Tensor keys;
  /// Where in its row each key was.
  Tensor positions;
};

/// Sorts each run of `length` elements of a dense tensor, stably. The results are vectors.
Sorted sort_rows(const Tensor& keys, int64_t length, bool descending);

}  // namespace rl::cuda
