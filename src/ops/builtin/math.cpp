#include <algorithm>
#include <climits>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/platform/libm.h"
#include "ops/aten/scalar_primitives.h"
#include "ops/builtin/families.h"
#include "ops/builtin/numbers.h"
#include "ops/special/scalars.h"
#include "prims/memory.h"

// Python's `math` and `cmath`. As in C, an argument outside the domain gives NaN and no error.
namespace rl::ops::builtin {
namespace {

template <typename Function>
Scalar on_real_scalar(const Scalar& a) {
  return Function()(to_real(a));
}

template <ScalarOp kOp, typename Function>
Scalar on_any_scalar(const Scalar& a) {
  if (!a.is_complex()) return Function()(a.to_double());
  if constexpr (platform::kHasSoundComplexMath) return to_scalar(Function()(to_complex(a)));
  const Tensor z = prims::full({}, a, DType::kComplex128, Device{});
  return prims::item(apply_unary(Promotion::kFloat, kOp, z));
}

template <typename Function>
void add_real_function(Registry& registry, std::string_view name, Function,
                       Scalar (*on_scalar)(const Scalar&) = on_real_scalar<Function>) {
  registry.add("aten::{0}.int(int a) -> float", {name}, on_reals<Function, int64_t>);
  registry.add("aten::{0}.float(float a) -> float", {name}, on_reals<Function, double>);
  registry.add("aten::{0}.Scalar(Scalar a) -> Scalar", {name}, on_scalar);
}

template <ScalarOp kOp, typename Function>
void add_complex_function(Registry& registry, std::string_view name, Function function) {
  registry.add("aten::{0}.complex(complex a) -> complex", {name}, on_any_scalar<kOp, Function>);
  add_real_function(registry, name, function, on_any_scalar<kOp, Function>);
}

template <typename Function>
void add_binary_function(Registry& registry, std::string_view name, Function) {
  registry.add("{0}.int(int a, int b) -> float", {name}, on_reals<Function, int64_t, int64_t>);
  add_on_floats<Function>(registry, name, "float");
  registry.add("{0}.Scalar_Scalar(Scalar a, Scalar b) -> float", {name}, on_real_scalars<Function>);
}

void declare_unary_math(Registry& registry) {
  using enum ScalarOp;
  add_complex_function<kSqrt>(registry, "sqrt", [](auto a) { return std::sqrt(a); });
  add_complex_function<kExp>(registry, "exp", [](auto a) { return std::exp(a); });
  add_complex_function<kLog>(registry, "log", [](auto a) { return std::log(a); });
  add_complex_function<kLog10>(registry, "log10", [](auto a) { return std::log10(a); });
  add_complex_function<kSin>(registry, "sin", [](auto a) { return std::sin(a); });
  add_complex_function<kCos>(registry, "cos", [](auto a) { return std::cos(a); });
  add_complex_function<kTan>(registry, "tan", [](auto a) { return std::tan(a); });
  add_complex_function<kAsin>(registry, "asin", [](auto a) { return std::asin(a); });
  add_complex_function<kAcos>(registry, "acos", [](auto a) { return std::acos(a); });
  add_complex_function<kAtan>(registry, "atan", [](auto a) { return std::atan(a); });
  add_complex_function<kSinh>(registry, "sinh", [](auto a) { return std::sinh(a); });
  add_complex_function<kCosh>(registry, "cosh", [](auto a) { return std::cosh(a); });
  add_complex_function<kTanh>(registry, "tanh", [](auto a) { return std::tanh(a); });
  add_complex_function<kAsinh>(registry, "asinh", [](auto a) { return std::asinh(a); });
  add_complex_function<kAcosh>(registry, "acosh", [](auto a) { return std::acosh(a); });
  add_complex_function<kAtanh>(registry, "atanh", [](auto a) { return std::atanh(a); });
  add_real_function(registry, "log2", [](double a) { return std::log2(a); });
  add_real_function(registry, "expm1", [](double a) { return std::expm1(a); });
  add_real_function(registry, "log1p", [](double a) { return std::log1p(a); });
  add_real_function(registry, "erf", [](double a) { return std::erf(a); });
  add_real_function(registry, "erfc", [](double a) { return std::erfc(a); });
  add_real_function(registry, "gamma", [](double a) { return std::tgamma(a); });
  add_real_function(registry, "lgamma", [](double a) { return special::scalar::log_gamma(a); });
  add_real_function(registry, "fabs", [](double a) { return std::abs(a); });
  add_real_function(registry, "round", [](double a) { return std::nearbyint(a); });
  add_real_function(registry, "degrees", [](double a) { return (180 / std::numbers::pi) * a; });
  add_real_function(registry, "radians", [](double a) { return (std::numbers::pi / 180) * a; });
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
  add_binary_function(registry, "aten::atan2", [](double a, double b) { return std::atan2(a, b); });
  add_binary_function(registry, "aten::copysign",
                      [](double a, double b) { return std::copysign(a, b); });
  add_binary_function(registry, "aten::hypot", [](double a, double b) { return std::hypot(a, b); });
  add_binary_function(registry, "aten::fmod", [](double a, double b) { return std::fmod(a, b); });
  add_binary_function(registry, "aten::mathremainder",
                      [](double a, double b) { return std::remainder(a, b); });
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
