#pragma once

#include <complex>

#include "ops/registry.h"

// What the families of operators on numbers share.
namespace rl::ops::builtin {

using Complex = std::complex<double>;

inline Complex to_complex(const Scalar& number) { return {number.to_double(), number.imag()}; }
inline Scalar to_scalar(Complex number) { return Scalar::complex(number.real(), number.imag()); }
/// A bool counts as an int.
inline bool is_whole(const Scalar& number) { return number.is_int() || number.is_bool(); }

inline double to_real(const Scalar& number) {
  RL_CHECK(!number.is_complex(), "expected an int or a float, but got a complex number");
  return number.to_double();
}

/// Ints wrap on overflow, which only unsigned arithmetic may do in C++.
inline uint64_t bits(int64_t value) { return static_cast<uint64_t>(value); }
inline uint64_t magnitude(int64_t value) { return value < 0 ? -bits(value) : bits(value); }

/// `Function`, a captureless lambda on doubles, with the parameters of one overload.
template <typename Function, typename... Parameters>
auto on_reals(Parameters... arguments) {
  return Function()(static_cast<double>(arguments)...);
}

template <typename Function>
auto on_real_scalars(const Scalar& a, const Scalar& b) {
  return Function()(to_real(a), to_real(b));
}

/// Declares the overloads of `name` on two floats, and on a float with an int in either order.
template <typename Function>
void add_on_floats(Registry& registry, std::string_view name, std::string_view result) {
  registry.add("{0}.float(float a, float b) -> {1}", {name, result},
               on_reals<Function, double, double>);
  registry.add("{0}.int_float(int a, float b) -> {1}", {name, result},
               on_reals<Function, int64_t, double>);
  registry.add("{0}.float_int(float a, int b) -> {1}", {name, result},
               on_reals<Function, double, int64_t>);
}

}  // namespace rl::ops::builtin
