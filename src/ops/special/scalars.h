#pragma once

// Special functions of doubles, with PyTorch's values at poles and outside their domains.
namespace rl::ops::special::scalar {

/// Where std::lgamma writes a global, which concurrent calls would race on, this does not.
double log_gamma(double x);
/// The derivative of lgamma of this order plus one, from order 1 on.
double polygamma(double order, double x);
/// Hurwitz's.
double zeta(double x, double q);
/// The regularized incomplete gamma functions, which add up to one.
double igamma(double a, double x);
double igammac(double a, double x);

double airy_ai(double x);
double bessel_j0(double x);
double bessel_j1(double x);
double bessel_y0(double x);
double bessel_y1(double x);
/// The modified Bessel functions. An `e` divides by their exponential growth or decay.
double i0e(double x);
double k0(double x);
double k0e(double x);
double k1(double x);
double k1e(double x);

}  // namespace rl::ops::special::scalar
