#include <cmath>

#include "base/deadline.h"
#include "ops/aten/families.h"
#include "ops/special/families.h"
#include "ops/special/host_map.h"
#include "prims/autograd/tape.h"

// The classical orthogonal polynomials. Each element has a degree of its own, so their recurrences
// run on the host.
namespace rl::ops::special {
namespace {

/// p[0] = 1, p[1] = `first`, and p[k + 1] = next(k, p[k], p[k - 1]). A degree is truncated.
template <typename Next>
double recur(double degree, double first, const Next& next) {
  if (degree < 1) return 1;
  double before = 1;
  double value = first;
  for (int64_t k = 1; static_cast<double>(k + 1) <= degree && !std::isnan(value); ++k) {
    if (k % (1 << 20) == 0) Deadline::check();
    before = std::exchange(value, next(static_cast<double>(k), value, before));
  }
  return value;
}

/// The four kinds differ only in p[1], which is kSlope x + kOffset.
template <int kSlope, int kOffset>
double chebyshev(double x, double degree) {
  const double first = kSlope * x + kOffset;
  constexpr double kLongRecurrence = 1024;
  if (degree < kLongRecurrence || !(std::abs(x) <= 1)) {
    return recur(degree, first,
                 [x](double, double p, double before) { return 2 * x * p - before; });
  }
  // With x = cos t, every solution of the recurrence is cos(n t) plus a multiple of sin(n t).
  const double n = std::trunc(degree);
  if (std::abs(x) == 1) return std::pow(x, n) * (1 + n * (first * x - 1));
  const double angle = std::acos(x);
  return std::cos(n * angle) + (first - x) * std::sin(n * angle) / std::sin(angle);
}

template <int kSlope, int kOffset>
double shifted_chebyshev(double x, double degree) {
  return chebyshev<kSlope, kOffset>(2 * x - 1, degree);
}

/// The physicists' with a scale of 2, and the probabilists' with 1.
template <int kScale>
double hermite(double x, double degree) {
  return recur(degree, kScale * x,
               [x](double k, double p, double before) { return kScale * (x * p - k * before); });
}

double laguerre(double x, double degree) {
  if (x == 0) return 1;
  return recur(degree, 1 - x, [x](double k, double p, double before) {
    return ((2 * k + 1 - x) * p - k * before) / (k + 1);
  });
}

double legendre(double x, double degree) {
  if (std::abs(x) == 1) return std::pow(x, std::trunc(degree));
  return recur(degree, x, [x](double k, double p, double before) {
    return ((2 * k + 1) * x * p - k * before) / (k + 1);
  });
}

template <double (*kPolynomial)(double, double)>
Tensor polynomial(Either x, Either degree) {
  // As in PyTorch, a degree that is negative, or that no int64 holds, gives zero.
  Tensor result = host_map(
      [](double at, double n) { return n > -1 && n < 0x1p63 ? kPolynomial(at, n) : 0; }, x, degree);
  if (!x.is_tensor()) return result;
  return prims::with_derivative(result, {x.tensor()},
                                prims::Derivative::missing("an orthogonal polynomial"));
}

void add_polynomial(Registry& registry, std::string_view name, Tensor (*function)(Either, Either)) {
  add_special_binary(registry, name, "x", "n", function, kHostBinary);
}

}  // namespace

void declare_polynomials(Registry& registry) {
  add_polynomial(registry, "chebyshev_polynomial_t", polynomial<chebyshev<1, 0>>);
  add_polynomial(registry, "chebyshev_polynomial_u", polynomial<chebyshev<2, 0>>);
  add_polynomial(registry, "chebyshev_polynomial_v", polynomial<chebyshev<2, -1>>);
  add_polynomial(registry, "chebyshev_polynomial_w", polynomial<chebyshev<2, 1>>);
  add_polynomial(registry, "shifted_chebyshev_polynomial_t", polynomial<shifted_chebyshev<1, 0>>);
  add_polynomial(registry, "shifted_chebyshev_polynomial_u", polynomial<shifted_chebyshev<2, 0>>);
  add_polynomial(registry, "shifted_chebyshev_polynomial_v", polynomial<shifted_chebyshev<2, -1>>);
  add_polynomial(registry, "shifted_chebyshev_polynomial_w", polynomial<shifted_chebyshev<2, 1>>);
  add_polynomial(registry, "hermite_polynomial_h", polynomial<hermite<2>>);
  add_polynomial(registry, "hermite_polynomial_he", polynomial<hermite<1>>);
  add_polynomial(registry, "laguerre_polynomial_l", polynomial<laguerre>);
  add_polynomial(registry, "legendre_polynomial_p", polynomial<legendre>);
}

}  // namespace rl::ops::special
