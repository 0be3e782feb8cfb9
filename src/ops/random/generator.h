#pragma once

#include "ops/boxing.h"
#include "prims/random.h"

namespace rl::ops {

template <>
struct Unbox<prims::GeneratorScope> {
  static prims::GeneratorScope from(const Value& value) {
    return prims::GeneratorScope(Unbox<OptionalTensor>::from(value));
  }
};

}  // namespace rl::ops

namespace rl::ops::sampling {

/// A `Generator?` argument, which the operator draws from just by having it.
using Generator = const prims::GeneratorScope&;

}  // namespace rl::ops::sampling
