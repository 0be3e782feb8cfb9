#pragma once

#include "prims/offered.h"

// The discrete Fourier transform.
namespace rl::prims {
namespace op {

struct Fourier {
  static constexpr std::string_view kName = "fourier";
};

}  // namespace op

}  // namespace rl::prims
