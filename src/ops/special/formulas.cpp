#include <cmath>
#include <numbers>

#include "ops/aten/families.h"
#include "ops/aten/pointwise.h"
#include "ops/special/families.h"

// The special functions that are expressions, and so run on every device.
namespace rl::ops::special {
namespace {

constexpr double kInverseRootOfTwo = std::numbers::sqrt2 / 2;

Term erfc_of(Term x) { return apply(ScalarOp::kErfc, x); }

Term scaled_erfc(Term given) {
  // In float64, since the exponential magnifies the rounding of the square.
  const Term x = given.to(DType::kFloat64);
  // Laplace's continued fraction, for where the product would be infinity times zero.
  Term fraction = x;
  for (int k = 10; k > 0; --k) fraction = x + (k * 0.5) / fraction;
  return select(x < 10, exp(x * x) * erfc_of(x), std::numbers::inv_sqrtpi / fraction);
}

Term normal_distribution(Term x) { return erfc_of(x * -kInverseRootOfTwo) * 0.5; }

Term log_normal_distribution(Term x) {
  const Term t = x.to(DType::kFloat64) * kInverseRootOfTwo;
  return select(t < -1, log(scaled_erfc(-t) * 0.5) - t * t, log1p(erfc_of(t) * -0.5));
}

Term entropy(Term x) {
  return select(x < 0, x.constant(-HUGE_VAL), select(equal(x, 0), x.constant(0), -x * log(x)));
}

Term spherical_bessel_j0(Term x) {
  const Term square = x * x;
  return select(abs(x) < 1e-4, 1 - square / 6,
                select(is_infinite(x), x.constant(0), apply(ScalarOp::kSin, x) / x));
}

template <Term (*kFormula)(Term)>
Tensor special_formula(const Tensor& self) {
  RL_CHECK(!is_complex(self.dtype()), "expected real numbers, but got {}", describe(self));
  return pointwise(Promotion::kFloat, kFormula, self);
}

/// x times a logarithm of y, or zero where x is.
template <Term (*kLogarithm)(Term)>
Tensor times_logarithm(Either self, Either other) {
  const auto formula = [](Term x, Term y) {
    const Term logarithm = kLogarithm(y);
    // Where the product is zero anyway it stays, and so does its gradient.
    const Term is_undefined = is_nan(logarithm) | is_infinite(logarithm);
    return select(equal(x, 0) & is_undefined & ~is_nan(y), x.constant(0), x * logarithm);
  };
  return pointwise(Promotion::kFloat, formula, self, other);
}

}  // namespace

void declare_formulas(Registry& registry) {
  constexpr std::string_view kSpecial = "aten::special_{0}(Tensor {1}) -> Tensor";
  constexpr Traits kFormula = kPointwise | kKeepsRank | kOut;
  registry.add(kSpecial, {"erfcx", "self"}, special_formula<scaled_erfc>, kFormula);
  registry.add(kSpecial, {"log_ndtr", "self"}, special_formula<log_normal_distribution>, kFormula);
  registry.add(kSpecial, {"entr", "self"}, special_formula<entropy>, kFormula);
  registry.add(kSpecial, {"spherical_bessel_j0", "x"}, special_formula<spherical_bessel_j0>,
               kFormula);
  registry.add(kSpecial, {"ndtr", "self"}, special_formula<normal_distribution>,
               kFormula | kSparesInputs);
  registry.add("aten::xlogy.Tensor(Tensor self, Tensor other) -> Tensor", times_logarithm<log>,
               kBroadcasting);
  registry.add("aten::xlogy.Scalar_Other(Tensor self, Scalar other) -> Tensor",
               times_logarithm<log>, kUnary);
  registry.add("aten::xlogy.Scalar_Self(Scalar self, Tensor other) -> Tensor", times_logarithm<log>,
               kPointwise | kOut);
  add_special_binary(registry, "xlogy", "self", "other", times_logarithm<log>, kPointwise | kOut);
  add_special_binary(registry, "xlog1py", "self", "other", times_logarithm<log1p>,
                     kPointwise | kOut);
}

}  // namespace rl::ops::special
