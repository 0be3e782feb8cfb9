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

constexpr std::pair<std::string_view, UnaryFunction> kFormulas[] = {
    {RL_SPECIAL("erfcx"), special_formula<scaled_erfc>},
    {RL_SPECIAL("log_ndtr"), special_formula<log_normal_distribution>},
    {RL_SPECIAL("entr"), special_formula<entropy>},
    {"aten::special_spherical_bessel_j0(Tensor x) -> Tensor", special_formula<spherical_bessel_j0>},
};

}  // namespace

void declare_formulas(Registry& registry) {
  for (const auto& [schema, function] : kFormulas)
    registry.add(schema, function, kPointwise | kKeepsRank | kOut);
  registry.add(RL_SPECIAL("ndtr"), special_formula<normal_distribution>,
               kPointwise | kKeepsRank | kOut | kSparesInputs);
  add_binary(registry, "aten::xlogy.Tensor(Tensor self, Tensor other) -> Tensor",
             "aten::xlogy.Scalar_Other(Tensor self, Scalar other) -> Tensor", times_logarithm<log>);
  for (const std::string_view schema :
       {"aten::xlogy.Scalar_Self(Scalar self, Tensor other) -> Tensor",
        RL_SPECIAL_BINARY("xlogy")}) {
    registry.add(schema, times_logarithm<log>, kPointwise | kOut);
  }
  for (const std::string_view schema : {RL_SPECIAL_BINARY("xlog1py")}) {
    registry.add(schema, times_logarithm<log1p>, kPointwise | kOut);
  }
}

}  // namespace rl::ops::special
