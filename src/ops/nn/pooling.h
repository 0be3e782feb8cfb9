#pragma once

#include "ops/nn/window.h"

namespace rl::ops::nn {

/// Checks a pooling operator's arguments. An empty `stride` is the kernel's size.
Window pooling_window(size_t rank, Ints size, Ints stride, Ints padding, Ints dilation);
/// The sizes of the result of pooling the last dimensions of `input`, which is checked.
Dims pooled_sizes(const Tensor& input, const Window& window, bool ceil_mode);

}  // namespace rl::ops::nn
