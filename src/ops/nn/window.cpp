#include "ops/nn/window.h"

#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/views.h"
#include "ops/nn/padding.h"
#include "ops/nn/support.h"
#include "prims/indexing.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "prims/offered.h"

namespace rl::ops::nn {

int64_t WindowAxis::reach() const { return checked_add(checked_mul(size - 1, dilation), 1); }

int64_t WindowAxis::places(int64_t length) const {
  const int64_t padded = checked_add(length, checked_mul(2, padding));
  RL_CHECK(reach() <= padded, "the kernel size {} is greater than the padded input size {}",
           reach(), padded);
  return (padded - reach()) / stride + 1;
}

void fail_axis_count(Ints values, size_t rank, std::string_view what) {
  fail("expected {} to be one integer or a list of {}, but got {}", what, rank, to_string(values));
}

Window make_window(size_t rank, Ints size, Ints stride, Ints padding, Ints dilation) {
  Window window;
  for (size_t i = 0; i < rank; ++i) {
    const WindowAxis axis{
        for_axis(size, i, rank, "kernel_size"), for_axis(stride, i, rank, "stride"),
        for_axis(padding, i, rank, "padding"), for_axis(dilation, i, rank, "dilation")};
    RL_CHECK(axis.size > 0, "the kernel size must be greater than zero: {}", to_string(size));
    RL_CHECK(axis.stride > 0, "the stride must be greater than zero: {}", to_string(stride));
    RL_CHECK(axis.padding >= 0, "the padding cannot be negative: {}", to_string(padding));
    RL_CHECK(axis.dilation > 0, "the dilation must be greater than zero: {}", to_string(dilation));
    window.push_back(axis);
  }
  return window;
}

prims::fused::Window kernel_window(const Window& window) {
  const WindowAxis height = window.size() == 2 ? window[0] : WindowAxis();
  const WindowAxis& width = window.back();
  return {{height.size, width.size},
          {height.stride, width.stride},
          {height.padding, width.padding},
          {height.dilation, width.dilation}};
}

Tensor slide(const Tensor& input, const Window& window) {
  const size_t rank = window.size();
  Dims amounts;
  for (size_t i = rank; i-- > 0;) amounts.append({window[i].padding, window[i].padding});
  const bool pads = std::any_of(amounts.begin(), amounts.end(), [](int64_t n) { return n > 0; });
  const Tensor padded = pads ? constant_pad(input, amounts, 0) : prims::without_repeats(input);
  Dims sizes(padded.sizes());
  Dims strides(padded.strides());
  for (size_t i = 0; i < rank; ++i) {
    const int64_t step = padded.strides()[2 + i];
    sizes[2 + i] = window[i].size;
    strides[2 + i] = checked_mul(step, window[i].dilation);
    sizes.push_back(window[i].places(input.sizes()[2 + i]));
    strides.push_back(checked_mul(step, window[i].stride));
  }
  return prims::view(padded, sizes, strides, padded.offset());
}

Tensor overlap_add(const Tensor& windows, const Window& window, Ints lengths) {
  const auto rank = static_cast<int64_t>(window.size());
  if (rank == 2 && prims::offered(prims::Offer::kMix, {windows}) &&
      std::min(lengths[0], lengths[1]) > 0) {
    const auto rule = [](const WindowAxis& axis) {
      return prims::rule::Windows{axis.size, axis.stride, axis.padding, axis.dilation};
    };
    return prims::mixing::add_overlaps(windows, {rule(window[0]), rule(window[1])}, lengths);
  }
  const auto steps = [&](int64_t dim) {
    return placed_at(prims::iota(windows.size(dim), windows.device()), dim, windows.dim());
  };
  Dims padded(windows.sizes().first(2));
  SmallVector<prims::Selector, 5> selectors{prims::Selector::along(0), prims::Selector::along(1)};
  for (int64_t i = 0; i < rank; ++i) {
    const WindowAxis& axis = window[i];
    padded.push_back(checked_add(lengths[i], checked_mul(2, axis.padding)));
    selectors.push_back(prims::Selector::by(
        prims::map([&](Term tap, Term place) { return tap * axis.dilation + place * axis.stride; },
                   steps(2 + i), steps(2 + rank + i))));
  }
  Tensor result = prims::full(padded, 0, windows.dtype(), windows.device());
  prims::scatter_into(result, selectors, prims::NegativeIndices::kRefuse, windows,
                      prims::Combine::kAdd);
  for (int64_t i = 0; i < rank; ++i) result = narrow(result, 2 + i, window[i].padding, lengths[i]);
  return result;
}

}  // namespace rl::ops::nn
