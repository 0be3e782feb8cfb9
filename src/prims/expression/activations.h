#pragma once

#include <numbers>

#include "prims/expression/expression.h"

// The formulas of common activations. Operators are written with these, so that a backend can know
// one when it sees it, and give it a loop of its own.
namespace rl::prims {

inline constexpr double kGeluScale = std::numbers::sqrt2 / 2;
inline constexpr double kTanhGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
inline constexpr double kTanhGeluCubic = 0.044715;

inline Term silu_of(Term x) { return x * apply(ScalarOp::kSigmoid, x); }

inline Term gelu_of(Term x) {
  const Term half = x * 0.5;
  return half * (apply(ScalarOp::kErf, x * kGeluScale) + 1);
}

inline Term tanh_gelu_of(Term x) {
  const Term half = x * 0.5;
  return half * (apply(ScalarOp::kTanh, (x + x * x * x * kTanhGeluCubic) * kTanhGeluScale) + 1);
}

/// It has no gradient on its bounds. Six times a sixth is exactly 1 in both float types.
inline Term hardsigmoid_of(Term x) {
  return at_most(at_least(x + 3, 0, Tie::kSecond), 6, Tie::kSecond) * (1.0 / 6);
}

inline Term hardswish_of(Term x) { return x * hardsigmoid_of(x); }

// What `elu` and `softplus` come to with their default arguments.
inline Term elu_of(Term x) { return select(x > 0, x, apply(ScalarOp::kExpm1, x)); }
inline Term softplus_of(Term x) {
  return select(x > 20, x, apply(ScalarOp::kLog1p, apply(ScalarOp::kExp, x)));
}

}  // namespace rl::prims
