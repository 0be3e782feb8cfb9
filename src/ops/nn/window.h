#pragma once

#include "prims/fused.h"

// Windows that slide over the last one to three dimensions of a tensor.
namespace rl::ops::nn {

/// How a window moves along one dimension.
struct WindowAxis {
  /// From its first element to its last.
  int64_t reach() const;
  /// How many places it takes in a dimension of `length`. Throws if there is none.
  int64_t places(int64_t length) const;

  int64_t size = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;
};

using Window = SmallVector<WindowAxis, 3>;

[[noreturn]] void fail_axis_count(Ints values, size_t rank, std::string_view what);

/// One of `rank` values, where a single value stands for all of them.
inline int64_t for_axis(Ints values, size_t axis, size_t rank, std::string_view what) {
  if (values.size() == 1) return values[0];
  if (values.size() != rank) fail_axis_count(values, rank, what);
  return values[axis];
}

/// Checks an operator's arguments.
Window make_window(size_t rank, Ints size, Ints stride, Ints padding, Ints dilation);
/// For a window of one or two axes.
prims::fused::Window kernel_window(const Window& window);

/// The windows of the zero-padded input[N, C, lengths...], as [N, C, sizes..., places...].
Tensor slide(const Tensor& input, const Window& window);
/// The adjoint of `slide`: adds up windows[N, C, sizes..., places...] in [N, C, lengths...].
Tensor overlap_add(const Tensor& windows, const Window& window, Ints lengths);

}  // namespace rl::ops::nn
