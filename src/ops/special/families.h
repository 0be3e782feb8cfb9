#pragma once

#include "ops/registry.h"

// Each is defined in the file of its name.
namespace rl::ops::special {

void declare_formulas(Registry& registry);
void declare_polynomials(Registry& registry);
void declare_transcendentals(Registry& registry);

/// The traits of a function of one tensor, and of several, that is computed on the host.
inline constexpr Traits kHostUnary = kOnHost | kOut | kKeepsRank;
inline constexpr Traits kHostBinary = kOnHost | kOut;

#define RL_SPECIAL(name) "aten::special_" name "(Tensor self) -> Tensor"
#define RL_SPECIAL_BINARY(name)                                                   \
  "aten::special_" name "(Tensor self, Tensor other) -> Tensor",                  \
      "aten::special_" name ".other_scalar(Tensor self, Scalar other) -> Tensor", \
      "aten::special_" name ".self_scalar(Scalar self, Tensor other) -> Tensor"

}  // namespace rl::ops::special
