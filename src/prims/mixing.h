#pragma once

#include "prims/offered.h"

// Sums and maxima of chosen elements along a dimension.
namespace rl::prims {
namespace op {

struct Mix {
  static constexpr std::string_view kName = "mix";
};

}  // namespace op

}  // namespace rl::prims
