#include <algorithm>
#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/reductions.h"
#include "ops/aten/scalar_primitives.h"
#include "prims/complex.h"
#include "prims/memory.h"

// Comparing elements, classifying them and bounding them.
namespace rl::ops {
namespace {

using enum Promotion;
using Bound = std::optional<TensorOrNumber>;

Tensor compare(Term (*formula)(Term, Term), Either self, Either other) {
  return evaluate_binary(kPredicate, self, other, [&](Term a, Term b) { return formula(a, b); });
}

template <Term (*kFormula)(Term)>
Tensor classify(const Tensor& self) {
  return pointwise(kPredicate, kFormula, self);
}

/// A complex number is in the class if either of its parts is, or with kAnd, if both are.
template <Term (*kFormula)(Term), ScalarOp kJoin>
Tensor classify_parts(const Tensor& self) {
  if (!is_complex(self.dtype())) return classify<kFormula>(self);
  return prims::map([](Term a, Term b) { return apply(kJoin, kFormula(a), kFormula(b)); },
                    prims::real_part(self), prims::imaginary_part(self));
}

Term always(Term x) { return x.expression().constant(true, DType::kBool); }
Term is_finite(Term x) { return is_floating(x.dtype()) ? abs(x) < HUGE_VAL : always(x); }
Term is_plus_infinity(Term x) {
  return is_floating(x.dtype()) ? equal(x, HUGE_VAL) : is_infinite(x);
}
Term is_minus_infinity(Term x) {
  return is_floating(x.dtype()) ? equal(x, -HUGE_VAL) : is_infinite(x);
}
Term has_sign_bit(Term x) {
  if (is_wide_unsigned(x.dtype())) return x.expression().constant(false, DType::kBool);
  return (is_floating(x.dtype()) ? apply(ScalarOp::kCopySign, 1, x) : x) < 0;
}

Tensor isclose(const Tensor& self, const Tensor& other, double rtol, double atol, bool equal_nan) {
  RL_CHECK(self.dtype() == other.dtype(), "cannot compare {} with {} for closeness",
           to_string(self.dtype()), to_string(other.dtype()));
  RL_CHECK(rtol >= 0 && atol >= 0, "rtol and atol must not be negative");
  const DType real = is_inexact(self.dtype()) ? self.dtype() : kDefaultFloat;
  const auto formula = [&](Term a, Term b) {
    const Term error = abs(a.to(real) - b.to(real));
    const Term close = equal(a, b) | (is_finite(error) & (error <= abs(b.to(real) * rtol) + atol));
    return equal_nan ? close | (is_nan(a) & is_nan(b)) : close;
  };
  return pointwise(kPredicate, formula, self, other);
}

/// A view of at most `count` of the first elements.
Tensor corner_of(const Tensor& self, int64_t count) {
  Dims sizes(self.sizes());
  for (size_t dim = sizes.size(); dim-- > 0;) {
    sizes[dim] = std::min(sizes[dim], count);
    count /= sizes[dim];
  }
  return prims::view(self, sizes, self.strides(), self.offset());
}

bool are_equal(const Tensor& self, const Tensor& other) {
  constexpr int64_t kGrowth = 32;
  const auto agree = [](const Tensor& a, const Tensor& b) {
    return prims::item(all(eq(a, b))).to_bool();
  };
  if (self.sizes() != other.sizes()) return false;
  // Most tensors that differ do so early. Elsewhere than on the CPU each answer is a wait.
  for (int64_t count = 256; self.device() == kCpu && count <= self.numel() / kGrowth;
       count *= kGrowth) {
    if (!agree(corner_of(self, count), corner_of(other, count))) return false;
  }
  return agree(self, other);
}

/// `fmax` and `fmin`, which pass over a NaN.
template <ScalarOp kOp>
Tensor extreme_number(Either self, Either other) {
  const auto formula = [](Term a, Term b) {
    return select(is_nan(a), b, select(is_nan(b), a, apply(kOp, a, b)));
  };
  return pointwise(kCommon, formula, self, other);
}

Tensor clamp_between(const Tensor& self, Bound low, Bound high) {
  RL_CHECK(low || high, "clamp needs at least one of min and max");
  const auto check = [](Term x, const Bound& bound) {
    if (!bound->is_tensor() && is_integer(x.dtype())) check_fits(bound->number(), x.dtype());
  };
  if (low && high) {
    const auto formula = [&](Term x, Term least, Term most) {
      check(x, low);
      check(x, high);
      return at_most(at_least(x, least, Tie::kFirst), most, Tie::kFirst);
    };
    return pointwise(kCommon, formula, self, *low, *high);
  }
  const auto formula = [&](Term x, Term bound) {
    check(x, low ? low : high);
    return low ? at_least(x, bound, Tie::kFirst) : at_most(x, bound, Tie::kFirst);
  };
  return pointwise(kCommon, formula, self, low ? *low : *high);
}

Tensor heaviside(const Tensor& self, const Tensor& values) {
  RL_CHECK(self.dtype() == values.dtype(), "heaviside needs one dtype, but got {} and {}",
           to_string(self.dtype()), to_string(values.dtype()));
  const auto formula = [](Term x, Term at_zero) {
    return select(equal(x, 0), at_zero, (x > 0).to(x.dtype()));
  };
  return pointwise(kCommon, formula, self, values);
}

void declare_predicates(Registry& registry) {
  add_binary(registry, "eq", eq);
  add_binary(registry, "ne", ne);
  add_binary(registry, "not_equal", ne);
  add_binary(registry, "lt", lt);
  add_binary(registry, "less", lt);
  add_binary(registry, "le", le);
  add_binary(registry, "less_equal", le);
  add_binary(registry, "gt", gt);
  add_binary(registry, "greater", gt);
  add_binary(registry, "ge", ge);
  add_binary(registry, "greater_equal", ge);

  constexpr Traits kClassifies = kPointwise | kKeepsRank | kOut;
  registry.add("aten::isnan(Tensor self) -> Tensor", isnan, kClassifies | kContiguousOut);
  registry.add("aten::isinf(Tensor self) -> Tensor", classify_parts<is_infinite, ScalarOp::kOr>,
               kClassifies | kContiguousOut);
  registry.add("aten::isfinite(Tensor self) -> Tensor", classify_parts<is_finite, ScalarOp::kAnd>,
               kClassifies);
  registry.add("aten::isposinf(Tensor self) -> Tensor", classify<is_plus_infinity>, kClassifies);
  registry.add("aten::isneginf(Tensor self) -> Tensor", classify<is_minus_infinity>, kClassifies);
  registry.add(
      "aten::isreal(Tensor self) -> Tensor",
      [](const Tensor& self) {
        if (is_complex(self.dtype())) return eq(prims::imaginary_part(self), 0);
        return classify<always>(self);
      },
      kPointwise | kKeepsRank);
  registry.add("aten::signbit(Tensor self) -> Tensor", classify<has_sign_bit>, kClassifies);
  registry.add(
      "aten::isclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, "
      "bool equal_nan=False) -> Tensor",
      isclose, kPointwise);
  registry.add(
      "aten::allclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08, "
      "bool equal_nan=False) -> bool",
      [](const Tensor& self, const Tensor& other, double rtol, double atol, bool equal_nan) {
        return prims::item(all(isclose(self, other, rtol, atol, equal_nan))).to_bool();
      });
  registry.add("aten::equal(Tensor self, Tensor other) -> bool", are_equal);
}

void declare_bounds(Registry& registry) {
  constexpr Traits kPicks = kPointwise | kOut;
  registry.add("aten::maximum(Tensor self, Tensor other) -> Tensor", maximum, kPicks);
  registry.add("aten::max.other(Tensor self, Tensor other) -> Tensor", maximum, kPicks);
  registry.add("aten::minimum(Tensor self, Tensor other) -> Tensor", minimum, kPicks);
  registry.add("aten::min.other(Tensor self, Tensor other) -> Tensor", minimum, kPicks);
  registry.add("aten::fmax(Tensor self, Tensor other) -> Tensor", extreme_number<ScalarOp::kMax>,
               kPicks);
  registry.add("aten::fmin(Tensor self, Tensor other) -> Tensor", extreme_number<ScalarOp::kMin>,
               kPicks);
  registry.add("aten::heaviside(Tensor self, Tensor values) -> Tensor", heaviside, kBroadcasting);

  for (const std::string_view name : {"clamp", "clip"}) {
    registry.add("aten::{0}(Tensor self, Scalar? min=None, Scalar? max=None) -> Tensor", {name},
                 clamp_between, kUnary);
    registry.add("aten::{0}.Tensor(Tensor self, Tensor? min=None, Tensor? max=None) -> Tensor",
                 {name}, clamp_between, kBroadcasting);
  }
  const auto at_least = [](const Tensor& self, Either low) { return clamp_between(self, low, {}); };
  const auto at_most = [](const Tensor& self, Either top) { return clamp_between(self, {}, top); };
  registry.add("aten::clamp_min.Tensor(Tensor self, Tensor min) -> Tensor", at_least,
               kBroadcasting);
  registry.add("aten::clamp_min(Tensor self, Scalar min) -> Tensor", at_least, kUnary);
  registry.add("aten::clamp_max.Tensor(Tensor self, Tensor max) -> Tensor", at_most, kBroadcasting);
  registry.add("aten::clamp_max(Tensor self, Scalar max) -> Tensor", at_most, kUnary);
}

}  // namespace

Tensor eq(Either self, Either other) {
  return compare([](Term a, Term b) { return equal(a, b); }, self, other);
}

Tensor ne(Either self, Either other) {
  return compare([](Term a, Term b) { return not_equal(a, b); }, self, other);
}

Tensor lt(Either self, Either other) {
  return compare([](Term a, Term b) { return a < b; }, self, other);
}

Tensor le(Either self, Either other) {
  return compare([](Term a, Term b) { return a <= b; }, self, other);
}

Tensor gt(Either self, Either other) {
  return compare([](Term a, Term b) { return a > b; }, self, other);
}

Tensor ge(Either self, Either other) {
  return compare([](Term a, Term b) { return a >= b; }, self, other);
}

Tensor isnan(const Tensor& self) { return classify<is_nan>(self); }

Tensor maximum(Either self, Either other) {
  return pointwise(kCommon, prims::maximum<Term, Term>, self, other);
}

Tensor minimum(Either self, Either other) {
  return pointwise(kCommon, prims::minimum<Term, Term>, self, other);
}

Tensor clamp(const Tensor& self, std::optional<Scalar> min, std::optional<Scalar> max) {
  return clamp_between(self, min, max);
}

void declare_comparisons(Registry& registry) {
  declare_predicates(registry);
  declare_bounds(registry);
}

}  // namespace rl::ops
