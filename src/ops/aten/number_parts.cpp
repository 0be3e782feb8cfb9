#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Taking numbers apart and putting them together: divisors, exponents and complex parts.
namespace rl::ops {
namespace {

using enum Promotion;

Tensor gcd(const Tensor& self, const Tensor& other) {
  RL_CHECK(is_integer(promoted_dtype(kCommon, {self, other})),
           "gcd and lcm need integers, but got {} and {}", describe(self), describe(other));
  Tensor a = pointwise(
      kCommon, [](Term x, Term) { return abs(x); }, self, other);
  Tensor b = pointwise(
      kCommon, [](Term, Term y) { return abs(y); }, self, other);
  // Euclid's steps, in which a pair that has finished stays as it is.
  const auto divisor = [](Term x, Term y) { return select(equal(y, 0), x, y); };
  const auto rest = [](Term x, Term y) {
    return apply(ScalarOp::kRem, x, select(equal(y, 0), y.constant(1), y));
  };
  while (b.has_data() && prims::item(any(b)).to_bool()) {
    const Tensor next = pointwise(kCommon, rest, a, b);
    a = pointwise(kCommon, divisor, a, b);
    b = next;
  }
  return a;
}

Tensor lcm(const Tensor& self, const Tensor& other) {
  const Tensor common = gcd(self, other);
  const DType dtype = common.dtype();
  const auto formula = [dtype](Term a, Term b, Term divisor) {
    const Term part = a.to(dtype) / select(equal(divisor, 0), divisor.constant(1), divisor);
    return abs((part * b.to(dtype)).to(dtype)).to(dtype);
  };
  return prims::map(formula, self, other, common);
}

/// `x` times two to the `exponent`, in two steps so that neither power overflows.
Term scaled(Term x, Term exponent) {
  const Term whole = exponent.to(DType::kFloat64);
  const Term half = floor(maximum(minimum(whole, 2000), -2000) / 2);
  return x.to(DType::kFloat64) * apply(ScalarOp::kPow, 2, half) *
         apply(ScalarOp::kPow, 2, whole - half);
}

Tensor ldexp(const Tensor& self, const Tensor& exponent) {
  const DType dtype = promoted_dtype(kFloat, {self, exponent});
  return prims::map([dtype](Term x, Term n) { return scaled(x, n).to(dtype); }, self, exponent);
}

std::tuple<Tensor, Tensor> frexp(const Tensor& self) {
  check_floating(self, "frexp");
  const auto exponent_of = [](Term x) {
    // The logarithm may round across a whole number, which the mantissa then shows.
    const Term guess = floor(apply(ScalarOp::kLog2, abs(x.to(DType::kFloat64)))) + 1;
    const Term size = abs(scaled(x, -guess));
    const Term exact = select(size < 0.5, guess - 1, select(size >= 1, guess + 1, guess));
    return select(equal(x, 0) | is_nan(x) | is_infinite(x), guess.constant(0), exact)
        .to(DType::kInt32);
  };
  const Tensor exponent = prims::map(exponent_of, self);
  return {prims::map([](Term x, Term n) { return scaled(x, -n).to(x.dtype()); }, self, exponent),
          exponent};
}

Tensor make_complex(const Tensor& real, const Tensor& imag) {
  RL_CHECK(real.dtype() == imag.dtype(),
           "the parts of a complex tensor need one dtype, but are {} and {}",
           to_string(real.dtype()), to_string(imag.dtype()));
  const Dims sizes = broadcast_sizes(real.sizes(), imag.sizes());
  return view_as_complex(prims::contiguous(stack({expand(real, sizes), expand(imag, sizes)}, -1)));
}

Tensor polar(const Tensor& length, const Tensor& angle) {
  const auto part = [&](ScalarOp op) {
    return pointwise(
        kCommon, [op](Term r, Term t) { return r * apply(op, t); }, length, angle);
  };
  return make_complex(part(ScalarOp::kCos), part(ScalarOp::kSin));
}

}  // namespace

void declare_number_parts(Registry& registry) {
  registry.add("aten::gcd(Tensor self, Tensor other) -> Tensor", gcd, kInPlace | kOut);
  registry.add("aten::lcm(Tensor self, Tensor other) -> Tensor", lcm, kInPlace | kOut);
  registry.add("aten::ldexp.Tensor(Tensor self, Tensor other) -> Tensor", ldexp, kBroadcasting);
  registry.add("aten::frexp.Tensor(Tensor self) -> (Tensor mantissa, Tensor exponent)", frexp);
  registry.add("aten::complex(Tensor real, Tensor imag) -> Tensor", make_complex, kOut);
  registry.add("aten::polar(Tensor abs, Tensor angle) -> Tensor", polar, kOut);
}

}  // namespace rl::ops
