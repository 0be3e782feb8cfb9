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
    if (is_integer(x.dtype())) return minimum(x.dtype() == DType::kUInt8 ? x : maximum(x, -1), 1);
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
    if (!posinf && !neginf) {
      const Term bounded = at_most(at_least(x, -largest, Tie::kFirst), largest, Tie::kFirst);
      return select(is_nan(x), x.constant(nan.value_or(0)), bounded);
    }
    const Term bound =
        select(x > 0, x.constant(posinf.value_or(largest)), x.constant(neginf.value_or(-largest)));
    return select(is_nan(x), x.constant(nan.value_or(0)), select(is_infinite(x), bound, x));
  };
  return laid_out_like(pointwise(kCommon, formula, self), self);
}

/// A program may also call these as `torch.ops.prims.*`.
constexpr std::pair<std::string_view, UnaryFunction> kPrimitiveFunctions[] = {
    {"neg", neg},
    {"abs", abs},
    {"floor", rounding<kFloor>},
    {"ceil", rounding<kCeil>},
    {"trunc", rounding<kTrunc>},
    {"round", rounding<kRound>},
    {"reciprocal", real_formula<reciprocal>},
    {"sqrt", sqrt},
    {"rsqrt", rsqrt},
    {"exp", exp},
    {"expm1", unary<kFloat, kExpm1>},
    {"log", log},
    {"log1p", unary<kFloat, kLog1p>},
    {"log2", unary<kFloat, kLog2>},
    {"log10", unary<kFloat, kLog10>},
    {"sin", unary<kFloat, kSin>},
    {"cos", unary<kFloat, kCos>},
    {"tan", unary<kFloat, kTan>},
    {"asin", unary<kFloat, kAsin>},
    {"acos", unary<kFloat, kAcos>},
    {"atan", unary<kFloat, kAtan>},
    {"sinh", unary<kFloat, kSinh>},
    {"cosh", unary<kFloat, kCosh>},
    {"tanh", tanh},
    {"asinh", unary<kFloat, kAsinh>},
    {"acosh", unary<kFloat, kAcosh>},
    {"atanh", unary<kFloat, kAtanh>},
    {"erf", unary<kFloat, kErf>},
    {"erfc", unary<kFloat, kErfc>},
};

constexpr std::pair<std::string_view, UnaryFunction> kFunctions[] = {
    {"negative", neg},
    {"absolute", abs},
    {"sign", sign},
    {"sgn", sgn},
    {"square", [](const Tensor& self) { return pow(self, 2); }},
    {"fix", rounding<kTrunc>},
    {"frac", frac},
    {"exp2", real_formula<power_of_two>},
    {"arcsin", unary<kFloat, kAsin>},
    {"arccos", unary<kFloat, kAcos>},
    {"arctan", unary<kFloat, kAtan>},
    {"arcsinh", unary<kFloat, kAsinh>},
    {"arccosh", unary<kFloat, kAcosh>},
    {"arctanh", unary<kFloat, kAtanh>},
    {"sigmoid", sigmoid},
    {"sinc", real_formula<sinc>},
    {"deg2rad", real_formula<to_radians>},
    {"rad2deg", real_formula<to_degrees>},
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
  for (const auto& [name, function] : kPrimitiveFunctions) {
    registry.add("aten::{0}(Tensor self) -> Tensor", {name}, function, kUnary);
    registry.add("prims::{0}(Tensor self) -> Tensor", {name}, function, kPointwise | kKeepsRank);
  }
  for (const auto& [name, function] : kFunctions)
    registry.add("aten::{0}(Tensor self) -> Tensor", {name}, function, kUnary);
  registry.add("prim::abs(Tensor x) -> Tensor", UnaryFunction{abs}, kPointwise | kKeepsRank);
  registry.add("aten::angle(Tensor self) -> Tensor", phase, kPointwise | kKeepsRank | kOut);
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
