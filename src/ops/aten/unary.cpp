#include <cmath>
#include <numbers>

#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/scalar_primitives.h"
#include "prims/complex.h"
#include "prims/memory.h"

// Mathematical functions of one operand.
namespace rl::ops {
namespace {

using enum Promotion;
using enum ScalarOp;
using std::numbers::pi;

template <Term (*kFormula)(Term)>
Tensor real_formula(const Tensor& self) {
  return pointwise(kFloat, kFormula, self);
}

Term reciprocal(Term x) { return 1 / x; }
Term reciprocal_root(Term x) { return 1 / sqrt(x); }
Term power_of_two(Term x) { return apply(kPow, 2, x); }
Term to_radians(Term x) { return x * (pi / 180); }
Term to_degrees(Term x) { return x * (180 / pi); }
Term sinc(Term x) {
  const Term angle = x * pi;
  return select(equal(x, 0), x.constant(1), apply(kSin, angle) / angle);
}
Term angle(Term x) { return select(is_nan(x), x, select(x < 0, x.constant(pi), x.constant(0))); }

Tensor phase(const Tensor& self) {
  if (!is_complex(self.dtype())) return real_formula<angle>(self);
  return prims::contiguous(
      binary<kCommon, kAtan2>(prims::imaginary_part(self), prims::real_part(self)));
}

Tensor sign(const Tensor& self) {
  const auto formula = [](Term x) {
    if (x.dtype() == DType::kBool) return x;
    return select(x > 0, x.constant(1), select(x < 0, x.constant(-1), x.constant(0)));
  };
  return pointwise(kCommon, formula, self);
}

Tensor frac(const Tensor& self) {
  return pointwise(
      kCommon, [](Term x) { return x - apply(kTrunc, x); }, self);
}

Tensor round_decimals(const Tensor& self, int64_t decimals) {
  if (decimals == 0) return rounding<kRound>(self);
  const double unit = std::pow(10.0, std::abs(static_cast<double>(decimals)));
  check_floating(self, "round with decimals");
  const auto formula = [&](Term x) {
    return decimals > 0 ? apply(kRound, x * unit) / unit : apply(kRound, x / unit) * unit;
  };
  return pointwise(kCommon, formula, self);
}

Tensor logit(const Tensor& self, std::optional<double> eps) {
  const auto formula = [&](Term x) {
    const Term p = eps && *eps >= 0 ? select(x < *eps, x.constant(*eps), minimum(x, 1 - *eps)) : x;
    return log(p / (1 - p));
  };
  return pointwise(kFloat, formula, self);
}

Tensor nan_to_num(const Tensor& self, std::optional<double> nan, std::optional<double> posinf,
                  std::optional<double> neginf) {
  if (is_complex(self.dtype())) {
    return prims::as_complex(nan_to_num(prims::as_pairs(self), nan, posinf, neginf));
  }
  const auto formula = [&](Term x) {
    if (!is_floating(x.dtype())) return x;
    const double largest = finite_range(x.dtype()).second.to_double();
    const Term bound =
        select(x > 0, x.constant(posinf.value_or(largest)), x.constant(neginf.value_or(-largest)));
    return select(is_nan(x), x.constant(nan.value_or(0)), select(is_infinite(x), bound, x));
  };
  return laid_out_like(pointwise(kCommon, formula, self), self);
}

#define RL_UNARY(name) "aten::" name "(Tensor self) -> Tensor"

constexpr std::pair<std::string_view, UnaryFunction> kFunctions[] = {
    {RL_UNARY("neg"), neg},
    {RL_UNARY("negative"), neg},
    {RL_UNARY("abs"), abs},
    {RL_UNARY("absolute"), abs},
    {RL_UNARY("sign"), sign},
    {RL_UNARY("sgn"), sgn},
    {RL_UNARY("square"), [](const Tensor& self) { return pow(self, 2); }},
    {RL_UNARY("floor"), rounding<kFloor>},
    {RL_UNARY("ceil"), rounding<kCeil>},
    {RL_UNARY("trunc"), rounding<kTrunc>},
    {RL_UNARY("fix"), rounding<kTrunc>},
    {RL_UNARY("round"), rounding<kRound>},
    {RL_UNARY("frac"), frac},
    {RL_UNARY("reciprocal"), real_formula<reciprocal>},
    {RL_UNARY("sqrt"), sqrt},
    {RL_UNARY("rsqrt"), rsqrt},
    {RL_UNARY("exp"), exp},
    {RL_UNARY("exp2"), real_formula<power_of_two>},
    {RL_UNARY("expm1"), unary<kFloat, kExpm1>},
    {RL_UNARY("log"), log},
    {RL_UNARY("log1p"), unary<kFloat, kLog1p>},
    {RL_UNARY("log2"), unary<kFloat, kLog2>},
    {RL_UNARY("log10"), unary<kFloat, kLog10>},
    {RL_UNARY("sin"), unary<kFloat, kSin>},
    {RL_UNARY("cos"), unary<kFloat, kCos>},
    {RL_UNARY("tan"), unary<kFloat, kTan>},
    {RL_UNARY("asin"), unary<kFloat, kAsin>},
    {RL_UNARY("arcsin"), unary<kFloat, kAsin>},
    {RL_UNARY("acos"), unary<kFloat, kAcos>},
    {RL_UNARY("arccos"), unary<kFloat, kAcos>},
    {RL_UNARY("atan"), unary<kFloat, kAtan>},
    {RL_UNARY("arctan"), unary<kFloat, kAtan>},
    {RL_UNARY("sinh"), unary<kFloat, kSinh>},
    {RL_UNARY("cosh"), unary<kFloat, kCosh>},
    {RL_UNARY("tanh"), tanh},
    {RL_UNARY("asinh"), unary<kFloat, kAsinh>},
    {RL_UNARY("arcsinh"), unary<kFloat, kAsinh>},
    {RL_UNARY("acosh"), unary<kFloat, kAcosh>},
    {RL_UNARY("arccosh"), unary<kFloat, kAcosh>},
    {RL_UNARY("atanh"), unary<kFloat, kAtanh>},
    {RL_UNARY("arctanh"), unary<kFloat, kAtanh>},
    {RL_UNARY("erf"), unary<kFloat, kErf>},
    {RL_UNARY("erfc"), unary<kFloat, kErfc>},
    {RL_UNARY("sigmoid"), sigmoid},
    {RL_UNARY("sinc"), real_formula<sinc>},
    {RL_UNARY("deg2rad"), real_formula<to_radians>},
    {RL_UNARY("rad2deg"), real_formula<to_degrees>},
};

}  // namespace

Tensor neg(const Tensor& self) { return unary<kCommon, kNeg>(self); }
Tensor abs(const Tensor& self) {
  if (!is_complex(self.dtype())) return unary<kCommon, kAbs>(self);
  return prims::map([](Term z) { return abs(z).to(prims::real_dtype(z.dtype())); }, self);
}
Tensor sgn(const Tensor& self) {
  if (!is_complex(self.dtype())) return sign(self);
  const auto direction = [](Term z) {
    return select(equal(z, 0), z.constant(0), z / abs(z).to(z.dtype()));
  };
  return pointwise(kCommon, direction, self);
}
Tensor sqrt(const Tensor& self) { return unary<kFloat, kSqrt>(self); }
Tensor rsqrt(const Tensor& self) { return real_formula<reciprocal_root>(self); }
Tensor exp(const Tensor& self) { return unary<kFloat, kExp>(self); }
Tensor log(const Tensor& self) { return unary<kFloat, kLog>(self); }
Tensor sigmoid(const Tensor& self) { return unary<kFloat, kSigmoid>(self); }
Tensor tanh(const Tensor& self) { return unary<kFloat, kTanh>(self); }

void declare_unary(Registry& registry) {
  for (const auto& [schema, function] : kFunctions) registry.add(schema, function, kUnary);
  registry.add("prim::abs(Tensor x) -> Tensor", UnaryFunction{abs}, kPointwise | kKeepsRank);
  registry.add(RL_UNARY("angle"), phase, kPointwise | kKeepsRank | kOut);
  registry.add("aten::round.decimals(Tensor self, *, int decimals) -> Tensor", round_decimals,
               kUnary);
  registry.add("aten::logit(Tensor self, float? eps=None) -> Tensor", logit, kUnary);
  registry.add(
      "aten::nan_to_num(Tensor self, float? nan=None, float? posinf=None, float? neginf=None) -> "
      "Tensor",
      nan_to_num, kUnary);
  registry.add("aten::positive(Tensor(a) self) -> Tensor(a)", [](const Tensor& self) {
    RL_CHECK(self.dtype() != DType::kBool, "unary + is not supported on bool tensors");
    return self;
  });
}

}  // namespace rl::ops
