#include "prims/expression/complex_terms.h"

#include <cmath>
#include <numbers>

#include "base/error.h"

// The square root, tanh and the inverse functions follow Kahan, "Branch Cuts for Complex Elementary
// Functions".
namespace rl::prims {
namespace {

using enum ScalarOp;
using Z = ComplexTerm;

Term is_unbounded(Term x) { return equal(apply(kAbs, x), HUGE_VAL); }
Term is_origin(const Z& z) { return equal(z.real, 0) & equal(z.imag, 0); }

Z whole_number(const Z& like, int value) {
  return {like.real.constant(value), like.real.constant(0)};
}
Z negated(const Z& z) { return {-z.real, -z.imag}; }
Z shifted(const Z& z, int by) { return {z.real + by, z.imag}; }
Z stretched(const Z& z, double by) { return {z.real * by, z.imag * by}; }
/// i conj(z), which takes each odd function to its hyperbolic twin.
Z swapped(const Z& z) { return {z.imag, z.real}; }

Z complex_times(const Z& a, const Z& b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

/// Smith's method, which squares nothing.
Z complex_quotient(const Z& a, const Z& b) {
  const Term is_wide = apply(kAbs, b.real) >= apply(kAbs, b.imag);
  const Z top = select_parts(is_wide, a, swapped(a));
  const Z bottom = select_parts(is_wide, b, swapped(b));
  const Term ratio = select(is_origin(b), b.real.constant(0), bottom.imag / bottom.real);
  const Term scale = bottom.real + bottom.imag * ratio;
  const Term imag = (top.imag - top.real * ratio) / scale;
  return {(top.real + top.imag * ratio) / scale, select(is_wide, imag, -imag)};
}

Z complex_root(const Z& z) {
  const Term is_right = z.real >= 0;
  const Term larger =
      apply(kSqrt, hypotenuse(z.real, z.imag) * 0.5 + select(is_right, z.real, -z.real) * 0.5);
  const Term smaller = select(is_origin(z), z.imag, z.imag / (larger * 2));
  const Z root = select_parts(is_right, {larger, smaller},
                              {apply(kAbs, smaller), apply(kCopySign, larger, z.imag)});
  return select_parts(is_unbounded(z.imag), {z.real.constant(HUGE_VAL), z.imag}, root);
}

/// A zero stays one even if the other factor has overflowed.
Term damped(Term growth, Term wave) {
  return select(is_unbounded(growth) & equal(wave, 0), wave, growth * wave);
}

Z complex_exp(const Z& z) {
  const Term length = apply(kExp, z.real);
  return {length * apply(kCos, z.imag), damped(length, apply(kSin, z.imag))};
}

Z complex_expm1(const Z& z) {
  const Term half = apply(kSin, z.imag * 0.5);
  return {apply(kExpm1, z.real) * apply(kCos, z.imag) - half * half * 2, complex_exp(z).imag};
}

Z complex_log(const Z& z) {
  return {apply(kLog, hypotenuse(z.real, z.imag)), apply(kAtan2, z.imag, z.real)};
}

Z complex_log1p(const Z& z) {
  const Z far = complex_log(shifted(z, 1));
  const Term near = apply(kLog1p, z.real * (z.real + 2) + z.imag * z.imag) * 0.5;
  return {select(hypotenuse(z.real, z.imag) < 0.5, near, far.real), far.imag};
}

Z complex_sinh(const Z& z) {
  return {apply(kSinh, z.real) * apply(kCos, z.imag),
          damped(apply(kCosh, z.real), apply(kSin, z.imag))};
}

Z complex_cosh(const Z& z) {
  return {apply(kCosh, z.real) * apply(kCos, z.imag),
          damped(apply(kSinh, z.real), apply(kSin, z.imag))};
}

Z complex_tanh(const Z& z) {
  const Term slope = apply(kTan, z.imag);
  const Term secant_squared = slope * slope + 1;
  const Term rise = apply(kSinh, z.real);
  const Term divisor = secant_squared * rise * rise + 1;
  const Term width = apply(kAbs, z.real);
  const Z saturated{apply(kCopySign, 1, z.real),
                    apply(kSin, z.imag * 2) * apply(kExp, width * -2) * 2};
  return select_parts(width > 22, saturated,
                      {secant_squared * apply(kCosh, z.real) * rise / divisor, slope / divisor});
}

Z complex_asin(const Z& z) {
  const Z a = complex_root(shifted(negated(z), 1));
  const Z b = complex_root(shifted(z, 1));
  return {apply(kAtan2, z.real, a.real * b.real - a.imag * b.imag),
          apply(kAsinh, a.real * b.imag - a.imag * b.real)};
}

Z complex_acos(const Z& z) {
  const Z a = complex_root(shifted(negated(z), 1));
  const Z b = complex_root(shifted(z, 1));
  return {apply(kAtan2, a.real, b.real) * 2, apply(kAsinh, b.real * a.imag - b.imag * a.real)};
}

Z complex_acosh(const Z& z) {
  const Z a = complex_root(shifted(z, -1));
  const Z b = complex_root(shifted(z, 1));
  return {apply(kAsinh, a.real * b.real + a.imag * b.imag), apply(kAtan2, a.imag, b.real) * 2};
}

Z complex_atanh(const Z& z) {
  return stretched(complex_function(kSub, complex_log1p(z), complex_log1p(negated(z))), 0.5);
}

Z complex_power(const Z& base, const Z& exponent) {
  const Z power = complex_exp(complex_times(exponent, complex_log(base)));
  return select_parts(
      is_origin(exponent) & is_origin(base), whole_number(base, 1),
      select_parts(is_origin(base) & (exponent.real > 0), whole_number(base, 0), power));
}

Z transcendental(ScalarOp op, const Z& z) {
  switch (op) {
    case kSqrt: return complex_root(z);
    case kExp: return complex_exp(z);
    case kExpm1: return complex_expm1(z);
    case kLog: return complex_log(z);
    case kLog1p: return complex_log1p(z);
    case kLog2: return stretched(complex_log(z), std::numbers::log2e);
    case kLog10: return stretched(complex_log(z), std::numbers::log10e);
    case kSin: return swapped(complex_sinh(swapped(z)));
    case kCos: return complex_cosh({-z.imag, z.real});
    case kTan: return swapped(complex_tanh(swapped(z)));
    case kAsin: return complex_asin(z);
    case kAcos: return complex_acos(z);
    case kAtan: return swapped(complex_atanh(swapped(z)));
    case kSinh: return complex_sinh(z);
    case kCosh: return complex_cosh(z);
    case kTanh: return complex_tanh(z);
    case kAsinh: return swapped(complex_asin(swapped(z)));
    case kAcosh: return complex_acosh(z);
    case kAtanh: return complex_atanh(z);
    case kSigmoid: return complex_quotient(whole_number(z, 1), shifted(complex_exp(negated(z)), 1));
    default: fail("{} is not supported on complex tensors", to_string(op));
  }
}

/// The formulas take several steps, so they are computed in float64 and rounded once.
Z parts_as(const Z& z, DType dtype) { return {z.real.to(dtype), z.imag.to(dtype)}; }

}  // namespace

Term hypotenuse(Term a, Term b) {
  // The signs stay until the end, so that the formula is smooth where one side is zero.
  const Z sides = select_parts(apply(kAbs, a) >= apply(kAbs, b), {a, b}, {b, a});
  const Term ratio = sides.imag / sides.real;
  const Term length = apply(kAbs, sides.real) * apply(kSqrt, ratio * ratio + 1);
  return select(is_unbounded(a) | is_unbounded(b), a.constant(HUGE_VAL),
                select(is_origin(sides), a.constant(0), length));
}

ComplexTerm complex_function(ScalarOp op, const ComplexTerm& z) {
  if (op == kNeg) return negated(z);
  return parts_as(transcendental(op, parts_as(z, DType::kFloat64)), compute_dtype(z.real.dtype()));
}

ComplexTerm complex_function(ScalarOp op, const ComplexTerm& a, const ComplexTerm& b) {
  if (op == kMul) return complex_times(a, b);
  if (op == kDiv) return complex_quotient(a, b);
  if (op != kPow) return {apply(op, a.real, b.real), apply(op, a.imag, b.imag)};
  return parts_as(complex_power(parts_as(a, DType::kFloat64), parts_as(b, DType::kFloat64)),
                  compute_dtype(a.real.dtype()));
}

ComplexTerm select_parts(Term condition, const ComplexTerm& if_true, const ComplexTerm& if_false) {
  return {select(condition, if_true.real, if_false.real),
          select(condition, if_true.imag, if_false.imag)};
}

}  // namespace rl::prims
