#pragma once

#include <numbers>

#include "prims/expression/expression.h"

// The formulas of common activations. Operators are written with these, so that a backend can know
// one when it sees it, and give it a loop of its own.
namespace rl::prims {

inline constexpr double kGeluScale = std::numbers::sqrt2 / 2;
inline constexpr double kTanhGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
inline constexpr double kTanhGeluCubic = 0.044715;
inline constexpr double kSoftplusThreshold = 20;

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

inline Term elu_of(Term x, const Scalar& alpha = 1, const Scalar& scale = 1,
                   const Scalar& input_scale = 1) {
  const Term grown = apply(ScalarOp::kExpm1, times(x, input_scale));
  const Term below = times(grown, alpha.to_double() * scale.to_double());
  return select(x > 0, times(x, scale), below);
}

inline Term log_sigmoid_of(Term x) {
  const Term decay = apply(ScalarOp::kExp, -apply(ScalarOp::kAbs, x));
  return minimum(x, 0) - apply(ScalarOp::kLog1p, decay);
}

inline Term mish_of(Term x) {
  // The tanh is exactly 1 long before the exponential, and so the derivative, would overflow.
  const Term growth = apply(ScalarOp::kExp, minimum(x, 40));
  return x * apply(ScalarOp::kTanh, apply(ScalarOp::kLog1p, growth));
}

inline Term softplus_of(Term x, const Scalar& beta = 1,
                        const Scalar& threshold = kSoftplusThreshold) {
  const Term scaled = times(x, beta);
  const Term soft = apply(ScalarOp::kLog1p, apply(ScalarOp::kExp, scaled));
  return select(scaled > threshold, x, times(soft, 1 / beta.to_double()));
}

}  // namespace rl::prims
