#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/autograd/rules.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/signs.h"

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
  if (is_complex(dtype)) {
    return pointwise(
        kFloat, [](Term z, Term n) { return z * apply(ScalarOp::kPow, 2, n); }, self, exponent);
  }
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

/// Floats of one sign are in the order of their bits, so the next one is an integer step away.
Tensor nextafter(const Tensor& self, const Tensor& other) {
  const DType dtype = promoted_dtype(kCommon, {self, other});
  RL_CHECK(is_floating(dtype), "nextafter needs floating point tensors, not {}", to_string(dtype));
  const size_t size = item_size(dtype);
  const DType whole = size == 2 ? DType::kInt16 : size == 4 ? DType::kInt32 : DType::kInt64;
  const auto retyped = [](const Tensor& t, DType as) {
    const Tensor plain = prims::resolved(t);
    return plain.on_storage(plain.state().storage, as);
  };
  const Tensor from = prims::convert_element_type(prims::detached(self), dtype);
  const Tensor to = prims::convert_element_type(prims::detached(other), dtype);
  const auto step = [&](Term a, Term b, Term a_bits, Term b_bits) {
    const Term least =
        select(b > 0, b_bits.constant(1), b_bits.constant(finite_range(whole).first) + 1);
    const Term moved =
        select(equal(a, 0), least, select((b > a) ^ (a > 0), a_bits - 1, a_bits + 1));
    return select(is_nan(a), a_bits, select(is_nan(b) | equal(a, b), b_bits, moved)).to(whole);
  };
  const auto rule = [](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    const prims::TensorForm form(saved[input]);
    return input == 1 ? form.zeros() : form.gather_from(where(ne(saved[0], saved[1]), gradient, 0));
  };
  const Tensor bits = prims::map(step, from, to, retyped(from, whole), retyped(to, whole));
  return prims::with_derivative(retyped(bits, dtype), {self, other}, {rule, {self, other}});
}

Tensor make_complex(const Tensor& real, const Tensor& imag) {
  RL_CHECK(real.dtype() == imag.dtype(),
           "the parts of a complex tensor need one dtype, but are {} and {}",
           to_string(real.dtype()), to_string(imag.dtype()));
  RL_CHECK(is_floating(real.dtype()) && real.dtype() != DType::kBFloat16,
           "a complex tensor cannot be made of {}", to_string(real.dtype()));
  return prims::make_complex(real, imag);
}

Tensor polar(const Tensor& length, const Tensor& angle) {
  const auto part = [&](ScalarOp op) {
    return pointwise(
        kCommon, [op](Term r, Term t) { return r * apply(op, t); }, length, angle);
  };
  return make_complex(part(ScalarOp::kCos), part(ScalarOp::kSin));
}

Tensor conjugate_in_place(const Tensor& self) {
  if (is_complex(self.dtype())) prims::copy_into(self, prims::conjugated(self));
  return self;
}

Tensor negated_view(const Tensor& self) {
  RL_CHECK(self.dtype() != DType::kBool && !is_quantized(self.dtype()),
           "_neg_view does not take {}", describe(self));
  return prims::flipped(self, kNegated);
}

template <Signs kSign>
bool has_sign(const Tensor& self) {
  return (self.signs() & kSign) != 0;
}

template <Signs kSign>
Tensor without_sign(const Tensor& self) {
  return has_sign<kSign>(self) ? prims::clone(self) : self;
}

void declare_conjugates(Registry& registry) {
  registry.add("aten::conj(Tensor(a) self) -> Tensor(a)", prims::conjugate_view, kKeepsRank);
  registry.add("aten::_conj(Tensor(a) self) -> Tensor(a)", prims::conjugate_view, kKeepsRank);
  registry.add("aten::_conj_physical(Tensor(a) self) -> Tensor(a|b)", prims::conjugated,
               kKeepsRank);
  registry.add("aten::conj_physical(Tensor(a) self) -> Tensor(a|b)", prims::conjugated,
               kKeepsRank | kOut);
  registry.add("aten::conj_physical_(Tensor(a!) self) -> Tensor(a!)", conjugate_in_place,
               kKeepsRank);
  registry.add("aten::_neg_view(Tensor(a) self) -> Tensor(a)", negated_view, kKeepsRank);
  registry.add("aten::resolve_conj(Tensor(a) self) -> Tensor(a|b)", without_sign<kConjugated>,
               kKeepsRank);
  registry.add("aten::resolve_neg(Tensor(a) self) -> Tensor(a|b)", without_sign<kNegated>,
               kKeepsRank);
  registry.add("aten::is_conj(Tensor self) -> bool", has_sign<kConjugated>);
  registry.add("aten::is_neg(Tensor self) -> bool", has_sign<kNegated>);
}

}  // namespace

void declare_number_parts(Registry& registry) {
  declare_conjugates(registry);
  registry.add("aten::nextafter(Tensor self, Tensor other) -> Tensor", nextafter, kInPlace | kOut);
  registry.add("aten::gcd(Tensor self, Tensor other) -> Tensor", gcd, kInPlace | kOut);
  registry.add("aten::lcm(Tensor self, Tensor other) -> Tensor", lcm, kInPlace | kOut);
  registry.add("aten::ldexp.Tensor(Tensor self, Tensor other) -> Tensor", ldexp,
               kBroadcasting | kSparesInputs);
  registry.add("aten::frexp.Tensor(Tensor self) -> (Tensor mantissa, Tensor exponent)", frexp,
               kOut);
  registry.add("aten::complex(Tensor real, Tensor imag) -> Tensor", make_complex, kOut);
  registry.add("aten::polar(Tensor abs, Tensor angle) -> Tensor", polar, kOut | kSparesInputs);
}

}  // namespace rl::ops
