#pragma once

#include "prims/offered.h"

// Primitives that order elements, or look them up among ordered ones.
namespace rl::prims {
namespace op {

struct Argsort {
  static constexpr std::string_view kName = "argsort";
  int64_t dim;
  bool descending;
};
struct Search {
  static constexpr std::string_view kName = "search";
};
struct Suppress {
  static constexpr std::string_view kName = "suppress";
};

}  // namespace op

/// The contiguous int64 positions that sort along `dim`. Stable, and NaN is the largest.
Tensor argsort(const Tensor& input, int64_t dim, bool descending);

}  // namespace rl::prims
