#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cfloat>
#include <cmath>
#include <random>
#include <sstream>

#include "base/text.h"
#include "base/thread_pool.h"
#include "ops/aten/views.h"
#include "ops/operator.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// For comparing a float32 kernel with an operator's composed form, which is what runs in float64.
namespace rl::properties {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Checks `property` on `cases` generated cases, each on one thread or on three.
inline void check_property(int cases, const std::function<void()>& property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = cases;
  const auto with_threads = [&] {
    set_thread_count(*rc::gen::element(1, 3));
    property();
  };
  const auto result =
      rc::detail::checkTestable(with_threads, rc::detail::TestMetadata(), parameters);
  set_thread_count(0);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

inline int64_t between(int64_t least, int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

inline bool one_in(int64_t odds) { return between(1, odds) == odds; }

/// At most `most`, and at or next to the width of a vector or of a tile.
inline int64_t awkward(int64_t most) {
  std::vector<int64_t> sizes{1};
  for (const int64_t width : {3, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 384, 512, 1024, 2304}) {
    for (int64_t size = width - 1; size <= std::min(width + 1, most); ++size) sizes.push_back(size);
  }
  return *rc::gen::elementOf(sizes);
}

/// Contiguous, with the second dimension innermost, reversed, or with gaps.
inline Dims any_strides(Ints sizes) {
  const int64_t layout = between(0, 4);
  if (layout <= 1 || sizes.empty()) return contiguous_strides(sizes);
  if (layout == 2 && sizes.size() >= 3) return channels_last_strides(sizes);
  Dims strides(sizes.size());
  int64_t step = between(1, 2);
  for (size_t i = 0; i < sizes.size(); ++i) {
    const size_t dim = layout == 3 ? i : sizes.size() - 1 - i;
    strides[dim] = step;
    step = step * sizes[dim] + (layout == 4 ? 1 : 0);
  }
  return strides;
}

/// Values in [-scale, scale] in any layout. What lies between them in memory is NaN.
inline Tensor any_tensor(Ints sizes, float scale = 1) {
  std::minstd_rand engine(between(1, INT32_MAX));
  const Tensor values = prims::empty(sizes, DType::kFloat32, kCpu);
  auto* elements = values.data<float>();
  const float step = scale * 2 / static_cast<float>(std::minstd_rand::max());
  for (int64_t i = 0, n = values.numel(); i < n; ++i) elements[i] = float(engine()) * step - scale;
  const Dims strides = any_strides(sizes);
  const int64_t offset = between(0, 1);
  const Tensor memory =
      prims::full({offset + storage_extent(sizes, strides)}, NAN, DType::kFloat32, kCpu);
  Tensor tensor = prims::view(memory, sizes, strides, offset);
  prims::copy_into(tensor, values);
  return tensor;
}

inline Tensor maybe_tensor(Ints sizes) { return one_in(3) ? Tensor() : any_tensor(sizes); }

inline Tensor any_weight(Ints sizes, float scale = 1) {
  Tensor weight = any_tensor(sizes, scale);
  if (one_in(2)) weight.storage().mark_constant();
  return weight;
}

/// Sometimes gives one element of `tensor` a value that is not finite.
inline Tensor sometimes_spoiled(Tensor tensor) {
  if (!one_in(4)) return tensor;
  Tensor element = tensor;
  while (element.dim() > 0) element = ops::select(element, 0, between(0, element.size(0) - 1));
  prims::fill(element, *rc::gen::element<float>(NAN, kInfinity, -kInfinity));
  return tensor;
}

inline Tensor precise(const Tensor& tensor) {
  return tensor.defined() ? prims::convert_element_type(tensor, DType::kFloat64) : tensor;
}

inline Tensor call(std::string_view name, Span<Value> arguments, size_t result = 0) {
  return ops::find_operator(name).call(arguments)[result].as_tensor();
}

/// The elements may differ by FLT_EPSILON times `magnitude`. Those that are not finite must agree.
inline void assert_close(const Tensor& actual, const Tensor& expected, double magnitude) {
  RC_ASSERT(to_string(actual.sizes()) == to_string(expected.sizes()));
  const Tensor ours = prims::contiguous(precise(actual));
  const Tensor theirs = prims::contiguous(expected);
  const auto* got = ours.data<double>();
  const auto* want = theirs.data<double>();
  const double tolerance = FLT_EPSILON * magnitude;
  for (int64_t i = 0, n = ours.numel(); i < n; ++i) {
    if (got[i] == want[i] || std::abs(got[i] - want[i]) <= tolerance) continue;
    if (std::isnan(got[i]) && std::isnan(want[i])) continue;
    RC_FAIL(fmt::format("element {} of {} is {}, not {} within {}", i, describe(actual), got[i],
                        want[i], tolerance));
  }
}

}  // namespace rl::properties
