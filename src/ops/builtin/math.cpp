#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>
#include <numeric>

#include "ops/builtin/families.h"
#include "ops/builtin/numbers.h"

// Python's `math` and `cmath`. As in C, an argument outside the domain gives NaN and no error.
namespace rl::ops::builtin {
namespace {

template <typename Function>
Scalar on_real_scalar(const Scalar& a) {
  return Function()(to_real(a));
}

template <typename Function>
Scalar on_any_scalar(const Scalar& a) {
  return a.is_complex() ? to_scalar(Function()(to_complex(a))) : Function()(a.to_double());
}

#define RL_ADD_UNARY(name, Function, on_scalar)                                       \
  registry.add("aten::" name ".int(int a) -> float", on_reals<Function, int64_t>);    \
  registry.add("aten::" name ".float(float a) -> float", on_reals<Function, double>); \
  registry.add("aten::" name ".Scalar(Scalar a) -> Scalar", on_scalar<Function>)

#define RL_ADD_REAL_FUNCTION(name, expression)                      \
  do {                                                              \
    using Function = decltype([](double a) { return expression; }); \
    RL_ADD_UNARY(name, Function, on_real_scalar);                   \
  } while (false)

#define RL_ADD_COMPLEX_FUNCTION(name)                                                       \
  do {                                                                                      \
    using Function = decltype([](auto a) { return std::name(a); });                         \
    registry.add("aten::" #name ".complex(complex a) -> complex", on_any_scalar<Function>); \
    RL_ADD_UNARY(#name, Function, on_any_scalar);                                           \
  } while (false)

#define RL_ADD_BINARY_FUNCTION(name, expression)                              \
  do {                                                                        \
    using Function = decltype([](double a, double b) { return expression; }); \
    registry.add("aten::" name ".int(int a, int b) -> float",                 \
                 on_reals<Function, int64_t, int64_t>);                       \
    RL_ADD_FLOATS(registry, "aten::" name, "float", Function);                \
    registry.add("aten::" name ".Scalar_Scalar(Scalar a, Scalar b) -> float", \
                 on_real_scalars<Function>);                                  \
  } while (false)

/// std::lgamma writes a global, which concurrent calls would race on.
double log_gamma(double a) {
  int sign = 0;
  return lgamma_r(a, &sign);
}

void declare_unary_math(Registry& registry) {
  RL_ADD_COMPLEX_FUNCTION(sqrt);
  RL_ADD_COMPLEX_FUNCTION(exp);
  RL_ADD_COMPLEX_FUNCTION(log);
  RL_ADD_COMPLEX_FUNCTION(log10);
  RL_ADD_COMPLEX_FUNCTION(sin);
  RL_ADD_COMPLEX_FUNCTION(cos);
  RL_ADD_COMPLEX_FUNCTION(tan);
  RL_ADD_COMPLEX_FUNCTION(asin);
  RL_ADD_COMPLEX_FUNCTION(acos);
  RL_ADD_COMPLEX_FUNCTION(atan);
  RL_ADD_COMPLEX_FUNCTION(sinh);
  RL_ADD_COMPLEX_FUNCTION(cosh);
  RL_ADD_COMPLEX_FUNCTION(tanh);
  RL_ADD_COMPLEX_FUNCTION(asinh);
  RL_ADD_COMPLEX_FUNCTION(acosh);
  RL_ADD_COMPLEX_FUNCTION(atanh);
  RL_ADD_REAL_FUNCTION("log2", std::log2(a));
  RL_ADD_REAL_FUNCTION("expm1", std::expm1(a));
  RL_ADD_REAL_FUNCTION("log1p", std::log1p(a));
  RL_ADD_REAL_FUNCTION("erf", std::erf(a));
  RL_ADD_REAL_FUNCTION("erfc", std::erfc(a));
  RL_ADD_REAL_FUNCTION("gamma", std::tgamma(a));
  RL_ADD_REAL_FUNCTION("lgamma", log_gamma(a));
  RL_ADD_REAL_FUNCTION("fabs", std::abs(a));
  RL_ADD_REAL_FUNCTION("round", std::nearbyint(a));
  RL_ADD_REAL_FUNCTION("degrees", (180 / std::numbers::pi) * a);
  RL_ADD_REAL_FUNCTION("radians", (std::numbers::pi / 180) * a);
}

Scalar complex_log(const Scalar& a, const Scalar& base) {
  return to_scalar(std::log(to_complex(a)) / std::log(to_complex(base)));
}

void declare_binary_math(Registry& registry) {
  registry.add("aten::log.complex_complex(complex a, complex b) -> complex", complex_log);
  registry.add("aten::log.complex_int(complex a, int b) -> complex", complex_log);
  registry.add("aten::log.complex_float(complex a, float b) -> complex", complex_log);
  registry.add("aten::log.int_complex(int a, complex b) -> complex", complex_log);
  registry.add("aten::log.float_complex(float a, complex b) -> complex", complex_log);
  registry.add("aten::log.Scalar_Scalar(Scalar a, Scalar b) -> float",
               [](const Scalar& a, const Scalar& base) {
                 return std::log(to_real(a)) / std::log(to_real(base));
               });
  RL_ADD_BINARY_FUNCTION("atan2", std::atan2(a, b));
  RL_ADD_BINARY_FUNCTION("copysign", std::copysign(a, b));
  RL_ADD_BINARY_FUNCTION("hypot", std::hypot(a, b));
  RL_ADD_BINARY_FUNCTION("fmod", std::fmod(a, b));
  RL_ADD_BINARY_FUNCTION("mathremainder", std::remainder(a, b));
}

int64_t factorial(int64_t n) {
  RL_CHECK(n >= 0, "ValueError: factorial() is not defined for the negative value {}", n);
  uint64_t product = 1;
  // The product wraps, and is zero from 66 on.
  for (int64_t i = 2; i <= n && product != 0; ++i) product *= bits(i);
  return static_cast<int64_t>(product);
}

int64_t floor_to_int(double a) { return Scalar(std::floor(a)).to_int(); }
int64_t ceil_to_int(double a) { return Scalar(std::ceil(a)).to_int(); }

template <int64_t (*kRound)(double)>
int64_t round_scalar(const Scalar& a) {
  return is_whole(a) ? a.to_int() : kRound(to_real(a));
}

void declare_integral(Registry& registry) {
  const auto same = [](int64_t a) { return a; };
  registry.add("aten::floor.int(int a) -> int", same);
  registry.add("aten::floor.float(float a) -> int", floor_to_int);
  registry.add("aten::floor.Scalar(Scalar a) -> Scalar", round_scalar<floor_to_int>);
  registry.add("aten::ceil.int(int a) -> int", same);
  registry.add("aten::ceil.float(float a) -> int", ceil_to_int);
  registry.add("aten::ceil.Scalar(Scalar a) -> Scalar", round_scalar<ceil_to_int>);
  registry.add("aten::trunc.Scalar(Scalar a) -> int", [](const Scalar& a) { return a.to_int(); });
  registry.add("aten::factorial.int(int a) -> int", factorial);
  registry.add("aten::gcd.int(int a, int b) -> int", [](int64_t a, int64_t b) {
    return static_cast<int64_t>(std::gcd(magnitude(a), magnitude(b)));
  });
}

bool number_is_nan(const Scalar& a) { return std::isnan(a.to_double()) || std::isnan(a.imag()); }
bool number_is_infinite(const Scalar& a) {
  return std::isinf(a.to_double()) || std::isinf(a.imag());
}
bool number_is_finite(const Scalar& a) { return !number_is_nan(a) && !number_is_infinite(a); }
double number_angle(const Scalar& a) { return std::arg(to_complex(a)); }

void declare_anatomy(Registry& registry) {
  registry.add("aten::isnan.float(float a) -> bool", number_is_nan);
  registry.add("aten::isnan.complex(complex a) -> bool", number_is_nan);
  registry.add("aten::isinf.float(float a) -> bool", number_is_infinite);
  registry.add("aten::isinf.complex(complex a) -> bool", number_is_infinite);
  registry.add("aten::isfinite.float(float a) -> bool", number_is_finite);
  registry.add("aten::isfinite.complex(complex a) -> bool", number_is_finite);
  registry.add("aten::angle.Scalar(Scalar a) -> float", number_angle);
  registry.add("aten::polar.Scalar_Scalar(Scalar a, Scalar b) -> complex",
               [](const Scalar& radius, const Scalar& turn) {
                 return Scalar::complex(to_real(radius) * std::cos(to_real(turn)),
                                        to_real(radius) * std::sin(to_real(turn)));
               });
  registry.add("aten::modf(float a) -> (float, float)", [](double a) {
    double whole = 0;
    const double fraction = std::modf(a, &whole);
    return std::tuple(fraction, whole);
  });
  registry.add("aten::frexp(float a) -> (float, int)", [](double a) {
    int exponent = 0;
    const double mantissa = std::frexp(a, &exponent);
    return std::tuple(mantissa, int64_t{exponent});
  });
  registry.add("aten::ldexp(float x, int i) -> float", [](double x, int64_t exponent) {
    return std::ldexp(x, static_cast<int>(std::clamp<int64_t>(exponent, INT_MIN, INT_MAX)));
  });
}

}  // namespace

void declare_math(Registry& registry) {
  declare_unary_math(registry);
  declare_binary_math(registry);
  declare_integral(registry);
  declare_anatomy(registry);
}

}  // namespace rl::ops::builtin
