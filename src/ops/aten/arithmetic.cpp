#include <algorithm>
#include <cmath>
#include <numbers>

#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/scalar_primitives.h"
#include "prims/complex.h"
#include "prims/expression/complex_terms.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Arithmetic on two or three operands.
namespace rl::ops {
namespace {

using enum Promotion;

void check_alpha(const Scalar& alpha, DType dtype) {
  RL_CHECK(!alpha.is_bool() || dtype == DType::kBool, "a bool alpha needs bool tensors");
  RL_CHECK(!alpha.is_float() || is_inexact(dtype),
           "alpha must not be a floating point number for {} tensors", to_string(dtype));
  RL_CHECK(!alpha.is_complex() || is_complex(dtype), "a complex alpha needs complex tensors");
}

/// For products and quotients, where half precision would spoil a scalar factor such as 1e5.
Tensor scale(Promotion rule, Term (*formula)(Term, Term), Either self, Either other) {
  const DType dtype = self.dtype();
  if ((dtype == DType::kFloat16 || dtype == DType::kBFloat16) &&
      (!other.is_tensor() || other.tensor().dim() == 0) &&
      promoted_dtype(rule, {self, other}) == dtype) [[unlikely]] {
    return evaluate_binary(kNone, self, other, [&](Term a, Term b) {
      return formula(a, b.to(DType::kFloat32)).to(dtype);
    });
  }
  return evaluate_binary(rule, self, other, [&](Term a, Term b) { return formula(a, b); });
}

/// Whether truncating the quotient went up, where Python's division goes down.
Term rounded_up(Term rest, Term divisor) {
  return not_equal(rest, 0) & ((rest < 0) ^ (divisor < 0));
}

Term floored_quotient(Term a, Term b) {
  const Term rest = apply(ScalarOp::kRem, a, b);
  const Term excess = rounded_up(rest, b).to(rest.dtype());
  const Term quotient = a / b;
  if (!is_floating(a.dtype())) return quotient - excess;
  // Taking the remainder out first keeps 1 // 0.1 at 9, though 1 / 0.1 rounds to 10.
  const Term nearly_whole = (a - rest) / b - excess;
  const Term below = floor(nearly_whole);
  const Term whole = select(nearly_whole - below > 0.5, below + 1, below);
  return select(equal(b, 0), quotient, apply(ScalarOp::kCopySign, whole, quotient));
}

Term truncated_quotient(Term a, Term b) {
  return is_floating(a.dtype()) ? apply(ScalarOp::kTrunc, a / b) : a / b;
}

Tensor div_rounding(Either self, Either other, std::optional<std::string_view> mode) {
  if (!mode) return div(self, other);
  if (*mode == "floor") return floor_divide(self, other);
  RL_CHECK(*mode == "trunc", "rounding_mode must be None, 'trunc' or 'floor', not '{}'", *mode);
  return scale(kCommon, truncated_quotient, self, other);
}

Term power(Term base, double exponent) {
  if (exponent == 0) return base.constant(1);
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  if (exponent == 3) return base * base * base;
  if (exponent == 0.5) return sqrt(base);
  if (exponent == -0.5) return 1 / sqrt(base);
  if (exponent == -1) return 1 / base;
  if (exponent == -2) return 1 / (base * base);
  return apply(ScalarOp::kPow, base, exponent);
}

Tensor float_power(Either self, Either exponent) {
  const bool is_real = !is_complex(self.dtype()) && !is_complex(exponent.dtype());
  const DType dtype = is_real ? DType::kFloat64 : DType::kComplex128;
  const auto formula = [&](Term a, Term b) {
    if (is_real && !exponent.is_tensor()) return power(a.to(dtype), exponent.number().to_double());
    return apply(ScalarOp::kPow, a.to(dtype), b.to(dtype));
  };
  return pointwise(kNone, formula, self, exponent);
}

Tensor rsub(Either self, Either other, const Scalar& alpha) { return sub(other, self, alpha); }

Term sum_of_powers(Term a, Term b, double log_of_base) {
  const DType real = prims::real_dtype(a.dtype());
  // Each operand keeps its sign through the choice, so the formula is smooth where they are equal.
  const Term is_first = a.to(real) >= b.to(real);
  const Term larger = select(is_first, a, b);
  const Term smaller = select(is_first, b, a);
  const Term rest = log1p(exp(times(smaller - larger, log_of_base)));
  return select(is_infinite(a.to(real)) & equal(a, b), a, larger + times(rest, 1 / log_of_base));
}

Tensor addcmul(const Tensor& self, const Tensor& first, const Tensor& second, const Scalar& value) {
  return pointwise(
      kCommon, [&](Term x, Term a, Term b) { return x + times(a, value) * b; }, self, first,
      second);
}

Tensor addcdiv(const Tensor& self, const Tensor& first, const Tensor& second, const Scalar& value) {
  RL_CHECK(is_inexact(first.dtype()) || is_inexact(second.dtype()),
           "addcdiv does not do integer division");
  return pointwise(
      kCommon, [&](Term x, Term a, Term b) { return x + times(a, value) / b; }, self, first,
      second);
}

void add_with_alpha(Registry& registry, std::string_view name,
                    Tensor (*function)(Either, Either, Number), Traits traits = kBroadcasting,
                    Traits of_scalar = kNoTraits) {
  registry.add("aten::{0}.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor", {name},
               function, traits);
  registry.add("aten::{0}.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor", {name},
               function, traits | of_scalar | kKeepsRank);
}

/// Whether the strides of its dimensions of one element could come out otherwise beside a tensor
/// without dimensions than alone.
bool has_loose_strides(const Tensor& tensor) {
  return tensor.dim() > 1 && std::ranges::count(tensor.sizes(), 1) > 0 &&
         tensor.strides() != Ints(contiguous_strides(tensor.sizes())) &&
         Ints(elementwise_strides(tensor.sizes(), {tensor})) !=
             Ints(elementwise_strides(tensor.sizes(), {tensor, prims::wrap_number(0)}));
}

void declare_operators(Registry& registry) {
  add_with_alpha(registry, "add", add, kBroadcasting, kContiguousOut);
  add_with_alpha(registry, "sub", sub, kBroadcasting, kContiguousOut);
  add_with_alpha(registry, "subtract", sub);
  add_with_alpha(registry, "rsub", rsub, kPointwise | kOut | kContiguousOut);
  add_binary(registry, "mul", mul, kBroadcasting, kContiguousOut);
  add_binary(registry, "multiply", mul);
  add_binary(registry, "div", div, kBroadcasting, kContiguousOut);
  add_binary(registry, "divide", div);
  add_binary(registry, "true_divide", div);
  for (const std::string_view name : {"div", "divide"}) {
    registry.add(
        "aten::{0}.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor", {name},
        div_rounding, kBroadcasting);
    registry.add(
        "aten::{0}.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor", {name},
        div_rounding, name == "div" ? kUnary | kContiguousOut : kUnary);
  }
  registry.add("aten::floor_divide(Tensor self, Tensor other) -> Tensor", floor_divide,
               kBroadcasting);
  registry.add("aten::floor_divide.Scalar(Tensor self, Scalar other) -> Tensor", floor_divide,
               kUnary | kContiguousOut);
  add_binary(registry, "remainder", remainder);
  registry.add("aten::remainder.Scalar_Tensor(Scalar self, Tensor other) -> Tensor", remainder,
               kPointwise | kOut);
  add_binary(registry, "fmod", binary<kCommon, ScalarOp::kRem>);
  registry.add("aten::pow.Tensor_Tensor(Tensor self, Tensor exponent) -> Tensor",
               binary<kCommon, ScalarOp::kPow>, kBroadcasting);
  registry.add("aten::pow.Tensor_Scalar(Tensor self, Scalar exponent) -> Tensor", pow, kUnary);
  registry.add(
      "aten::pow.Scalar(Scalar self, Tensor exponent) -> Tensor",
      [](Either base, Either exponent) {
        return prims::contiguous(binary<kCommon, ScalarOp::kPow>(base, exponent));
      },
      kOut);
}

void declare_functions(Registry& registry) {
  registry.add("aten::float_power.Tensor_Tensor(Tensor self, Tensor exponent) -> Tensor",
               float_power, kBroadcasting | kSparesInputs);
  registry.add("aten::float_power.Tensor_Scalar(Tensor self, Scalar exponent) -> Tensor",
               float_power, kUnary | kSparesInputs);
  registry.add(
      "aten::float_power.Scalar(Scalar self, Tensor exponent) -> Tensor",
      [](Either base, Either exponent) { return prims::contiguous(float_power(base, exponent)); },
      kOut);
  for (const std::string_view schema : {"aten::atan2(Tensor self, Tensor other) -> Tensor",
                                        "aten::arctan2(Tensor self, Tensor other) -> Tensor"}) {
    registry.add(schema, binary<kFloat, ScalarOp::kAtan2>, kBroadcasting);
  }
  add_binary(registry, "copysign", binary<kFloat, ScalarOp::kCopySign>,
             kBroadcasting | kSparesInputs);
  registry.add(
      "aten::hypot(Tensor self, Tensor other) -> Tensor",
      [](Either a, Either b) { return pointwise(kCommon, prims::hypotenuse, a, b); },
      kBroadcasting);
  registry.add("aten::logaddexp(Tensor self, Tensor other) -> Tensor", logaddexp,
               kPointwise | kOut);
  registry.add(
      "aten::logaddexp2(Tensor self, Tensor other) -> Tensor",
      [](Either self, Either other) {
        const auto formula = [](Term a, Term b) { return sum_of_powers(a, b, std::numbers::ln2); };
        return pointwise(kCommon, formula, self, other);
      },
      kPointwise | kOut);
  registry.add("aten::lerp.Scalar(Tensor self, Tensor end, Scalar weight) -> Tensor", lerp,
               kBroadcasting);
  registry.add("aten::lerp.Tensor(Tensor self, Tensor end, Tensor weight) -> Tensor", lerp,
               kBroadcasting);
  registry.add(
      "aten::addcmul(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor",
      addcmul, kBroadcasting);
  registry.add(
      "aten::addcdiv(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor",
      addcdiv, kBroadcasting);
}

}  // namespace

Tensor evaluate_binary(Promotion rule, Either self, Either other,
                       FunctionRef<Term(Term, Term)> formula) {
  if (self.is_tensor() != other.is_tensor() &&
      has_loose_strides((self.is_tensor() ? self : other).tensor())) [[unlikely]] {
    const Tensor number = prims::wrap_number((self.is_tensor() ? other : self).number());
    return self.is_tensor() ? pointwise(rule, formula, self, number)
                            : pointwise(rule, formula, number, other);
  }
  return pointwise(rule, formula, self, other);
}

Tensor add(Either self, Either other, const Scalar& alpha) {
  const auto formula = [&](Term a, Term b) {
    check_alpha(alpha, a.dtype());
    return a + times(b, alpha);
  };
  return evaluate_binary(kCommon, self, other, formula);
}

Tensor sub(Either self, Either other, const Scalar& alpha) {
  RL_CHECK(self.dtype() != DType::kBool && other.dtype() != DType::kBool,
           "subtraction is not supported on bool tensors: use ^ or ~ for masks");
  const auto formula = [&](Term a, Term b) {
    check_alpha(alpha, a.dtype());
    return a - times(b, alpha);
  };
  return evaluate_binary(kCommon, self, other, formula);
}

Tensor mul(Either self, Either other) {
  return scale(
      kCommon, [](Term a, Term b) { return a * b; }, self, other);
}

Tensor div(Either self, Either other) {
  return scale(
      kFloat, [](Term a, Term b) { return a / b; }, self, other);
}

Tensor floor_divide(Either self, Either other) {
  return scale(kCommon, floored_quotient, self, other);
}

Tensor remainder(Either self, Either other) {
  const auto formula = [](Term a, Term b) {
    const Term rest = apply(ScalarOp::kRem, a, b);
    return select(rounded_up(rest, b), rest + b, rest);
  };
  return evaluate_binary(kCommon, self, other, formula);
}

Tensor pow(const Tensor& self, const Scalar& exponent) {
  const auto formula = [&](Term base, Term count) {
    const double value = exponent.to_double();
    if (exponent.imag() != 0) return apply(ScalarOp::kPow, base, count);
    if (is_inexact(base.dtype())) return power(base, value);
    RL_CHECK(value >= 0, "integers cannot be raised to a negative integer power");
    return value <= 3 ? power(base, value) : apply(ScalarOp::kPow, base, count.constant(exponent));
  };
  return pointwise(kCommon, formula, self, exponent);
}

Tensor logaddexp(const Tensor& self, const Tensor& other) {
  return pointwise(
      kCommon, [](Term a, Term b) { return sum_of_powers(a, b, 1); }, self, other);
}

Tensor lerp(const Tensor& self, const Tensor& end, Either weight) {
  check_inexact(self, "lerp");
  const bool is_scalar = !weight.is_tensor() || weight.tensor().dim() == 0;
  RL_CHECK(end.dtype() == self.dtype() && (is_scalar || weight.dtype() == self.dtype()),
           "lerp expected end and weight of dtype {}", to_string(self.dtype()));
  const DType dtype = promoted_dtype(kCommon, {self, end, weight});
  const auto formula = [&](Term first, Term last, Term share) {
    const Term from = first.to(dtype);
    const Term to = last.to(dtype);
    const Term w = share.to(compute_dtype(dtype));
    // Measured from the nearer end, so that both ends are exact.
    if (!weight.is_tensor() && !weight.number().is_complex()) {
      const bool is_near = std::abs(weight.number().to_double()) < 0.5;
      return (is_near ? (to - from) * w + from : (to - from) * (w - 1) + to).to(dtype);
    }
    const Term is_early = abs(w) < 0.5;
    const Term end_point = select(is_early, from, to);
    const Term part = select(is_early, w, w - 1);
    return ((to - from) * part + end_point).to(dtype);
  };
  return pointwise(kNone, formula, self, end, weight);
}

void add_binary(Registry& registry, std::string_view name, Tensor (*function)(Either, Either),
                Traits traits, Traits of_scalar) {
  registry.add("aten::{0}.Tensor(Tensor self, Tensor other) -> Tensor", {name}, function, traits);
  registry.add("aten::{0}.Scalar(Tensor self, Scalar other) -> Tensor", {name}, function,
               traits | of_scalar | kKeepsRank);
}

void declare_arithmetic(Registry& registry) {
  declare_operators(registry);
  declare_functions(registry);
}

}  // namespace rl::ops
