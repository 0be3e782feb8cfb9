#pragma once

#include <string_view>

#include "base/pacer.h"

// To be included before Eigen, in every file that has it.
namespace rl::ops {

inline void count_eigen_step() {
  static constinit thread_local Pacer pacer;
  // Each stands for work along a row or a column.
  pacer.count(256);
}

}  // namespace rl::ops

// Eigen's iterations have no way to be stopped, but each step takes a block of a matrix, whose
// constructor has an assertion.
#define eigen_assert(condition) \
  (std::string_view(__func__) == "Block" ? ::rl::ops::count_eigen_step() : void())
