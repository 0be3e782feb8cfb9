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

/// Declares `special_name` on two tensors, and with a number for either.
template <typename Function>
void add_special_binary(Registry& registry, std::string_view name, std::string_view first,
                        std::string_view second, Function function, Traits traits) {
  for (const std::string_view pattern :
       {"aten::special_{0}(Tensor {1}, Tensor {2}) -> Tensor",
        "aten::special_{0}.{2}_scalar(Tensor {1}, Scalar {2}) -> Tensor",
        "aten::special_{0}.{1}_scalar(Scalar {1}, Tensor {2}) -> Tensor"}) {
    registry.add(pattern, {name, first, second}, function, traits);
  }
}

}  // namespace rl::ops::special
