#pragma once

#include "prims/offered.h"

// Factorizations of matrices, and solving with them.
namespace rl::prims {
namespace op {

struct Decompose {
  static constexpr std::string_view kName = "decompose";
};

}  // namespace op

}  // namespace rl::prims
