#include "ops/random/pathwise.h"

#include "ops/aten/pointwise.h"
#include "ops/nn/support.h"
#include "ops/special/approximations.h"
#include "prims/autograd/tape.h"

namespace rl::ops::sampling {
namespace {

using special::digamma_of;

/// The numerator and the denominator, by powers of log(x / shape) and then of log(shape).
constexpr double kGammaFit[2][3][4] = {
    {{0.16009398, -0.094634809, 0.025146376, -0.0030648343},
     {0.53487893, 0.1298071, 0.065735949, -0.0015649758},
     {0.040121004, -0.0065914022, -0.0026286047, -0.0013441777}},
    {{1, 0.32668115, 0.10406089, 0.0014179084},
     {0.16639465, 0.020070113, -0.0035938915, -0.00058392623},
     {0.017050642, -0.0021309326, 0.00085092367, -1.5247877e-07}}};

/// The same, by powers of log(x), of log(alpha / x) and of log(total * x / alpha).
constexpr double kBetaFit[2][3][3][4] = {
    {{{1.003668233, -0.01061107488, -0.0657888334, 0.01201642863},
      {0.6336835991, -0.3557432599, 0.05486251648, -0.001465281033},
      {-0.03276231906, 0.004474107445, 0.002429354597, -0.0001557569013}},
     {{0.221950385, -0.3187676331, 0.01799915743, 0.01074823814},
      {-0.2951249643, 0.06219954479, 0.01535556598, 0.001550077057},
      {0.02155310298, 0.004170831599, 0.001292462449, 6.976601077e-05}},
     {{-0.05980841433, 0.008441916499, 0.01085618172, 0.002319392565},
      {0.02911413504, 0.01400243777, -0.002721828457, 0.000751041181},
      {0.005900514878, -0.001936558688, -9.495446725e-06, 5.385558597e-05}}},
    {{{1, -0.02924021934, -0.04438342661, 0.007285809825},
      {0.6357567472, -0.3473456711, 0.05454656494, -0.002407477521},
      {-0.03301322327, 0.004845219414, 0.00231480583, -0.0002307248149}},
     {{0.5925320577, -0.1757678135, 0.01505928619, 0.000564515273},
      {0.1014815858, -0.06589186703, 0.01272886114, -0.0007316646956},
      {-0.007258481865, 0.001096195486, 0.0003934994223, -4.12701925e-05}},
     {{0.06469649321, -0.0236701437, 0.002902096474, -5.896963079e-05},
      {0.001925008108, -0.002869809258, 0.0008000589141, -6.063713228e-05},
      {-0.0003477407336, 6.959756487e-05, 1.097287507e-05, -1.650964693e-06}}}};

Term fitted(const double (&coefficients)[3][4], Term outer, Term inner) {
  const auto cubic = [&](const double(&c)[4]) {
    return ((inner * c[3] + c[2]) * inner + c[1]) * inner + c[0];
  };
  return (cubic(coefficients[2]) * outer + cubic(coefficients[1])) * outer + cubic(coefficients[0]);
}

Term zero_for_nan(Term x) { return select(is_nan(x), x.constant(0), x); }
Term to_minus_three_halves(Term x) { return 1 / (x * sqrt(x)); }
Term stirling_factor(Term x) { return 1 + (1 + 1 / (24 * x)) / (12 * x); }

/// Six terms of the series of the incomplete gamma function.
Term gamma_slope_near_zero(Term shape, Term x) {
  const Term lead = digamma_of(shape) - log(x);
  Term power = x.constant(1);
  Term series = x.constant(0);
  for (int i = 0; i <= 5; ++i) {
    const Term inverse = 1 / (shape + i);
    series = series + power * inverse * (lead + inverse);
    power = power * x * (-1.0 / (i + 1));
  }
  return zero_for_nan(x * exp(x) * series);
}

/// A saddle point expansion, and its own expansion about the mode, where it is singular.
Term gamma_slope_of_large_shape(Term a, Term x) {
  const Term square = a * a;
  const Term at_mode = (1 + 24 * a + 288 * square) / (1244160 * square * square) *
                       (1440 * square + a * (107 + 3600 * x) + x * (318 - 720 * x - 65 * x / a));
  const Term gap = a - x;
  const Term log_ratio = log(x / a);
  const Term root = sqrt(8 * a);
  const Term tail = to_minus_three_halves(-gap - a * log_ratio);
  const Term elsewhere =
      sqrt(2 / a) * (a + x) / (gap * gap) - log_ratio * (root / gap + select(x < a, -tail, tail));
  return select((x >= a * double{0.9F}) & (x <= a * double{1.1F}), at_mode,
                stirling_factor(a) * x * elsewhere / root);
}

Term gamma_slope_of(Term shape, Term x) {
  const Term u = log(x / shape);
  const Term v = log(shape);
  return select(x < double{0.8F}, gamma_slope_near_zero(shape, x),
                select(shape > 8, gamma_slope_of_large_shape(shape, x),
                       exp(fitted(kGammaFit[0], u, v) / fitted(kGammaFit[1], u, v))));
}

/// `rise` is digamma(a + b) - digamma(a).
Term beta_slope_near_zero(Term x, Term a, Term b, Term rise) {
  const Term lead = -rise - log(x);
  Term power = x.constant(1);
  Term series = x.constant(0);
  for (int i = 0; i <= 10; ++i) {
    const Term inverse = 1 / (a + i);
    series = series + power * inverse * (lead + inverse);
    power = power * (i + 1 - b) * x * (1.0 / (i + 1));
  }
  return zero_for_nan(x * exp(-b * log1p(-x)) * series);
}

Term beta_slope_near_one(Term x, Term a, Term b, Term rise) {
  Term power = x.constant(1);
  Term falling = x.constant(1);
  Term falling_slope = x.constant(0);
  Term series = rise / b;
  for (int i = 1; i <= 8; ++i) {
    power = power * (x - 1) * (1.0 / i);
    falling_slope = falling_slope * (a - i) + falling;
    falling = falling * (a - i);
    series = series + power / (b + i) * (falling_slope + rise * falling);
  }
  return zero_for_nan(apply(ScalarOp::kPow, x, 1 - a) * series);
}

Term beta_slope_at_mean(Term x, Term a, Term b, Term total) {
  const Term rest = 1 - x;
  const Term by_powers_of_a[] = {47 * x * b * b * b * b, (43 + x * (320 + 540 * b)) * b * b * b,
                                 (177 + 540 * b - 270 * x) * b * b,
                                 (453 + 1620 * b * rest - 455 * x) * b, rest * (1080 * b - 88)};
  Term sum = by_powers_of_a[4];
  for (int i = 3; i >= 0; --i) sum = sum * a + by_powers_of_a[i];
  return sum * (1 + 12 * a) * (1 + 12 * b) /
         (12960 * a * a * a * b * b * (1 + 12 * total) * total * total * rest);
}

Term beta_slope_of_large_shapes(Term x, Term a, Term b, Term total) {
  const Term mean = a / total;
  const Term gap = total * x - a;
  const Term width = sqrt(2 * a * b / total);
  const Term log_ratio = log(mean / x);
  const Term tail = to_minus_three_halves(a * log_ratio + b * log(b / (total * (1 - x))));
  const Term rational = ((x - 1) * a * (2 * a + b) - x * b * b) * to_minus_three_halves(total) /
                        (sqrt(2 * a / b) * gap * gap);
  const Term saddle =
      rational + 0.5 * log_ratio * (2 * width / gap + select(x < mean, tail, -tail));
  const Term factor = stirling_factor(a) * stirling_factor(b) / stirling_factor(total);
  const Term deviation = sqrt(a * b / (total + 1)) / total;
  return select(abs(x - mean) <= 0.1 * deviation, beta_slope_at_mean(x, a, b, total),
                -factor * x / width * saddle);
}

Term beta_slope_of(Term x, Term a, Term total) {
  const Term b = total - a;
  const Term rise = digamma_of(total) - digamma_of(a);
  const Term u = log(x);
  const Term v = log(a) - u;
  const Term w = log(total) - v;
  const auto fit = [&](const double(&c)[3][3][4]) {
    return (fitted(c[2], v, w) * u + fitted(c[1], v, w)) * u + fitted(c[0], v, w);
  };
  const Term between = select((a > 6) & (b > 6), beta_slope_of_large_shapes(x, a, b, total),
                              fit(kBetaFit[0]) / fit(kBetaFit[1]) * x * rise / b);
  const Term reach = total * x * (1 - x);
  return select((x <= 0.5) & (reach < 2.5), beta_slope_near_zero(x, a, b, rise),
                select((x >= 0.5) & (reach < 0.75), beta_slope_near_one(x, a, b, rise), between));
}

template <typename... Terms, typename... Others>
Tensor slope_in_float64(Term (*formula)(Terms...), const Tensor& first, const Others&... others) {
  check_floating(first, "the gradient of a sample");
  (nn::check_same_dtype(first, others, "the other arguments"), ...);
  const auto rounded = [&](Terms... terms) {
    return formula(terms.to(DType::kFloat64)...).to(first.dtype());
  };
  const Tensor slope = prims::map(rounded, prims::detached(first), prims::detached(others)...);
  return prims::with_derivative(prims::contiguous(slope), {first, others...},
                                prims::Derivative::missing("the gradient of a sample"));
}

}  // namespace

Tensor gamma_slope(const Tensor& shape, const Tensor& sample) {
  return slope_in_float64(gamma_slope_of, shape, sample);
}

Tensor beta_slope(const Tensor& sample, const Tensor& alpha, const Tensor& total) {
  return slope_in_float64(beta_slope_of, sample, alpha, total);
}

}  // namespace rl::ops::sampling
