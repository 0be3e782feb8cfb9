#include "ops/special/scalars.h"

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

namespace rl::ops::special::scalar {
namespace {

using std::numbers::pi;

bool is_pole(double x) { return x <= 0 && x == std::floor(x); }

/// From this `a` on, the series of the incomplete gamma functions take too many terms.
constexpr double kLargeShape = 2e4;

/// The upper function for `side` 1 and the lower for -1, by Temme's uniform expansion (DLMF 8.12).
double large_incomplete_gamma(double a, double x, double side) {
  const double excess = x / a - 1;
  const double eta = std::copysign(std::sqrt(2 * (excess - std::log1p(excess))), excess);
  const bool is_near = std::abs(eta) < 0.01;
  const double c0 =
      is_near ? -1.0 / 3 + eta * (1.0 / 12 + eta * (-2.0 / 135 + eta / 864)) : 1 / excess - 1 / eta;
  const double c1 =
      is_near ? -1.0 / 540 - eta / 288
              : std::pow(eta, -3) - std::pow(excess, -3) - std::pow(excess, -2) - 1 / (12 * excess);
  const double rest = std::exp(-a * eta * eta / 2) / std::sqrt(2 * pi * a) * (c0 + c1 / a);
  return std::erfc(side * eta * std::sqrt(a / 2)) / 2 + side * rest;
}

double incomplete_gamma(double a, double x, bool is_upper) {
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || std::isinf(a)))) return NAN;
  if (x == 0 || std::isinf(a)) return is_upper ? 1 : 0;
  if (a == 0 || std::isinf(x)) return is_upper ? 0 : 1;
  if (a >= kLargeShape) return large_incomplete_gamma(a, x, is_upper ? 1 : -1);
  return is_upper ? Eigen::numext::igammac(a, x) : Eigen::numext::igamma(a, x);
}

/// The integral over u > 0 of exp(-w u^2) cos(u^3 / (3 size^(3/4))), by the trapezoidal rule, where
/// w is 1 or exp(i pi / 6).
std::complex<double> airy_integral(double size, bool is_turned) {
  static constexpr double kStep = 0.125;
  constexpr int kPoints = 54;
  using Weights = std::array<std::complex<double>, kPoints>;
  const auto weights_for = [](double angle) {
    Weights weights{kStep / 2};
    for (int i = 1; i < kPoints; ++i) {
      weights[i] = kStep * std::exp(-std::polar(i * i * kStep * kStep, angle));
    }
    return weights;
  };
  static const Weights weights[] = {weights_for(0), weights_for(pi / 6)};
  const double rate = kStep * kStep * kStep / (3 * std::pow(size, 0.75));
  std::complex<double> sum;
  for (int i = kPoints; i-- > 0;) sum += weights[is_turned][i] * std::cos(rate * (i * i * i));
  return sum;
}

}  // namespace

double log_gamma(double x) { return Eigen::numext::lgamma(x); }

double polygamma(double order, double x) {
  if (order == 1 && x == HUGE_VAL) return 0;
  return (std::fmod(order, 2) == 0 ? -1 : 1) * std::tgamma(order + 1) * zeta(order + 1, x);
}

double zeta(double x, double q) {
  if (x == 1) return HUGE_VAL;
  if (x < 1) return NAN;
  if (is_pole(q)) return HUGE_VAL;
  if (std::isnan(x) || std::isnan(q) || (q < 0 && x != std::floor(x))) return NAN;
  if (q > 0) return Eigen::numext::zeta(x, q);
  // The negative terms, however many, are the difference of two tails.
  const double fraction = q - std::floor(q);
  return zeta(x, fraction) + std::pow(-1, x) * (zeta(x, 1 - fraction) - zeta(x, 1 - q));
}

double igamma(double a, double x) { return incomplete_gamma(a, x, false); }
double igammac(double a, double x) { return incomplete_gamma(a, x, true); }

/// The power series where little of it cancels (DLMF 9.4.1), and else an integral (DLMF 9.5.7),
/// which reaches negative numbers by way of complex ones (DLMF 9.2.14).
double airy_ai(double x) {
  if (x > -3 && x < 2) {
    const double cube = x * x * x;
    double even = 1;
    double odd = 1;
#pragma GCC unroll 16
    for (int power = 48; power > 0; power -= 3) {
      even = 1 + even * (cube * (1.0 / (power * (power - 1))));
      odd = 1 + odd * (cube * (1.0 / (power * (power + 1))));
    }
    constexpr double kAtZero = 0.355028053887817239;
    constexpr double kSlopeAtZero = -0.258819403792806798;
    return kAtZero * even + kSlopeAtZero * x * odd;
  }
  const double size = std::abs(x);
  const double phase = 2 * size * std::sqrt(size) / 3;
  if (!std::isfinite(phase)) return x > 0 && std::isfinite(x) ? 0 : NAN;
  const std::complex<double> integral = airy_integral(size, x < 0) / (pi * std::pow(size, 0.25));
  if (x > 0) return std::exp(-phase) * integral.real();
  return (integral * std::polar(2.0, pi / 3) * std::polar(1.0, -phase)).real();
}

double bessel_j0(double x) { return std::isinf(x) ? NAN : Eigen::numext::bessel_j0(x); }
double bessel_j1(double x) { return std::isinf(x) ? NAN : Eigen::numext::bessel_j1(x); }
double bessel_y0(double x) { return x < 0 || std::isinf(x) ? NAN : Eigen::numext::bessel_y0(x); }
double bessel_y1(double x) { return x < 0 || std::isinf(x) ? NAN : Eigen::numext::bessel_y1(x); }
double i0e(double x) { return Eigen::numext::bessel_i0e(x); }
double k0(double x) { return x < 0 ? NAN : Eigen::numext::bessel_k0(x); }
double k0e(double x) { return x < 0 ? NAN : Eigen::numext::bessel_k0e(x); }
double k1(double x) { return x < 0 ? NAN : Eigen::numext::bessel_k1(x); }
double k1e(double x) { return x < 0 ? NAN : Eigen::numext::bessel_k1e(x); }

}  // namespace rl::ops::special::scalar
