#include <cmath>
#include <functional>

#include "ops/builtin/families.h"
#include "ops/builtin/numbers.h"

namespace rl::ops::builtin {
namespace {

void check_divisor(int64_t divisor) {
  RL_CHECK(divisor != 0, "ZeroDivisionError: integer division or modulo by zero");
}

int64_t negate(int64_t a) { return static_cast<int64_t>(-bits(a)); }

int64_t truncating_divide(int64_t a, int64_t b) {
  check_divisor(b);
  return b == -1 ? negate(a) : a / b;
}

// Each has a form for ints and a form for floats.

template <typename Operation>
struct Wrapping {
  int64_t operator()(int64_t a, int64_t b) const { return Operation()(bits(a), bits(b)); }
  double operator()(double a, double b) const { return Operation()(a, b); }
  Complex operator()(Complex a, Complex b) const { return Operation()(a, b); }
};

struct Remainder {
  int64_t operator()(int64_t a, int64_t b) const {
    check_divisor(b);
    const int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  }
  double operator()(double a, double b) const { return std::fmod(b + std::fmod(a, b), b); }
};

struct FloorDivide {
  int64_t operator()(int64_t a, int64_t b) const {
    const int64_t quotient = truncating_divide(a, b);
    return (a < 0) != (b < 0) && quotient * b != a ? quotient - 1 : quotient;
  }
  double operator()(double a, double b) const { return std::floor(a / b); }
};

template <typename Relation>
struct Extreme {
  template <typename T>
  requires std::is_arithmetic_v<T> T operator()(T a, T b) const { return Relation()(a, b) ? a : b; }
};

struct Power {
  double operator()(double a, double b) const {
    RL_CHECK(a != 0 || !(b < 0), "ZeroDivisionError: 0.0 cannot be raised to a negative power");
    return std::pow(a, b);
  }
};

struct FloatDivmod {
  std::tuple<double, double> operator()(double a, double b) const {
    RL_CHECK(b != 0, "ZeroDivisionError: float divmod() by zero");
    double rest = std::fmod(a, b);
    if (rest != 0 && (a < 0) != (b < 0)) rest += b;
    return {(a - rest) / b, rest};
  }
};

template <typename Function, typename T = int64_t>
auto on_two(T a, T b) {
  return Function()(a, b);
}

template <typename Function>
Scalar on_scalars(const Scalar& a, const Scalar& b) {
  if (is_whole(a) && is_whole(b)) return Function()(a.to_int(), b.to_int());
  if constexpr (std::is_invocable_r_v<Complex, Function, Complex, Complex>) {
    if (a.is_complex() || b.is_complex()) {
      return to_scalar(Function()(to_complex(a), to_complex(b)));
    }
  }
  return on_real_scalars<Function>(a, b);
}

template <typename Relation>
bool relate_scalars(const Scalar& a, const Scalar& b) {
  if (is_whole(a) && is_whole(b)) return Relation()(a.to_int(), b.to_int());
  if constexpr (std::is_invocable_v<Relation, Complex, Complex>) {
    return Relation()(to_complex(a), to_complex(b));
  } else {
    return on_real_scalars<Relation>(a, b);
  }
}

int64_t integer_power(int64_t base, int64_t exponent) {
  RL_CHECK(exponent >= 0, "an int cannot be raised to the negative power {}", exponent);
  uint64_t result = 1;
  for (uint64_t factor = bits(base); exponent != 0; exponent /= 2, factor *= factor) {
    if (exponent % 2 != 0) result *= factor;
  }
  return static_cast<int64_t>(result);
}

Scalar complex_power(const Scalar& a, const Scalar& b) {
  if (!b.to_bool()) return Scalar::complex(1, 0);
  return to_scalar(std::pow(to_complex(a), to_complex(b)));
}

Scalar complex_quotient(const Scalar& a, const Scalar& b) {
  return to_scalar(to_complex(a) / to_complex(b));
}

Scalar negate_scalar(const Scalar& a) {
  if (is_whole(a)) return negate(a.to_int());
  return a.is_complex() ? to_scalar(-to_complex(a)) : Scalar(-a.to_double());
}

int64_t absolute(int64_t a) { return static_cast<int64_t>(magnitude(a)); }

Scalar absolute_scalar(const Scalar& a) {
  return is_whole(a) ? Scalar(absolute(a.to_int())) : Scalar(std::abs(to_complex(a)));
}

int64_t checked_shift(int64_t count) {
  RL_CHECK(count >= 0, "ValueError: negative shift count {}", count);
  return count;
}

/// The overloads that have a complex operand.
void add_on_complex(Registry& registry, std::string_view name,
                    Scalar (*function)(const Scalar&, const Scalar&)) {
  registry.add("{0}.complex(complex a, complex b) -> complex", {name}, function);
  for (const std::string_view real : {"int", "float"}) {
    registry.add("{0}.{1}_complex({1} a, complex b) -> complex", {name, real}, function);
    registry.add("{0}.complex_{1}(complex a, {1} b) -> complex", {name, real}, function);
  }
}

template <typename Function>
void add_arithmetic(Registry& registry, std::string_view name) {
  registry.add("{0}.int(int a, int b) -> int", {name}, on_two<Function>);
  add_on_floats<Function>(registry, name, "float");
  registry.add("{0}(Scalar a, Scalar b) -> Scalar", {name}, on_scalars<Function>);
}

void declare_operations(Registry& registry) {
  using Add = Wrapping<std::plus<>>;
  using Subtract = Wrapping<std::minus<>>;
  using Multiply = Wrapping<std::multiplies<>>;
  // Overloads on Scalars accept complex numbers too, so these come first.
  add_on_complex(registry, "aten::add", on_scalars<Add>);
  add_on_complex(registry, "aten::sub", on_scalars<Subtract>);
  add_on_complex(registry, "aten::mul", on_scalars<Multiply>);
  add_on_complex(registry, "aten::div", complex_quotient);
  add_on_complex(registry, "aten::pow", complex_power);
  add_arithmetic<Add>(registry, "aten::add");
  add_arithmetic<Subtract>(registry, "aten::sub");
  add_arithmetic<Multiply>(registry, "aten::mul");
  add_arithmetic<FloorDivide>(registry, "aten::floordiv");
  add_arithmetic<Remainder>(registry, "aten::remainder");
  add_arithmetic<Extreme<std::less<>>>(registry, "prim::min");
  add_arithmetic<Extreme<std::greater<>>>(registry, "prim::max");

  using Divide = std::divides<>;
  registry.add("aten::div.int(int a, int b) -> float", on_reals<Divide, int64_t, int64_t>);
  add_on_floats<Divide>(registry, "aten::div", "float");
  registry.add("aten::div(Scalar a, Scalar b) -> float", on_real_scalars<Divide>);
  registry.add("aten::pow.int(int a, int b) -> float", on_reals<Power, int64_t, int64_t>);
  add_on_floats<Power>(registry, "aten::pow", "float");
  registry.add("aten::pow.Scalar_Scalar(Scalar a, Scalar b) -> float", on_real_scalars<Power>);
  registry.add("aten::pow.int_to_int(int a, int b) -> int", integer_power);
  registry.add("aten::__round_to_zero_floordiv.int(int a, int b) -> int", truncating_divide);
  registry.add("aten::divmod.int(int x, int y) -> (int, int)", [](int64_t a, int64_t b) {
    return std::tuple(FloorDivide()(a, b), Remainder()(a, b));
  });
  add_on_floats<FloatDivmod>(registry, "aten::divmod", "(float, float)");
}

void declare_signs(Registry& registry) {
  registry.add("aten::neg.int(int a) -> int", negate);
  registry.add("aten::neg.float(float a) -> float", [](double a) { return -a; });
  registry.add("aten::neg.complex(complex a) -> complex", negate_scalar);
  registry.add("aten::neg.Scalar(Scalar a) -> Scalar", negate_scalar);
  registry.add("prim::abs.int(int a) -> int", absolute);
  registry.add("prim::abs.float(float a) -> float", [](double a) { return std::abs(a); });
  registry.add("prim::abs.complex(complex a) -> float", absolute_scalar);
  registry.add("prim::abs.Scalar(Scalar a) -> Scalar", absolute_scalar);
}

template <typename Relation>
void add_comparison(Registry& registry, std::string_view name) {
  registry.add("{0}.int(int a, int b) -> bool", {name}, on_two<Relation>);
  add_on_floats<Relation>(registry, name, "bool");
  registry.add("{0}(Scalar a, Scalar b) -> bool", {name}, relate_scalars<Relation>);
  registry.add("{0}.str(str a, str b) -> bool", {name}, on_two<Relation, std::string_view>);
}

void declare_number_comparisons(Registry& registry) {
  registry.add("aten::eq.bool(bool a, bool b) -> bool", on_two<std::equal_to<>, bool>);
  registry.add("aten::ne.bool(bool a, bool b) -> bool", on_two<std::not_equal_to<>, bool>);
  add_comparison<std::equal_to<>>(registry, "aten::eq");
  add_comparison<std::not_equal_to<>>(registry, "aten::ne");
  add_comparison<std::less<>>(registry, "aten::lt");
  add_comparison<std::less_equal<>>(registry, "aten::le");
  add_comparison<std::greater<>>(registry, "aten::gt");
  add_comparison<std::greater_equal<>>(registry, "aten::ge");
}

void declare_number_logic(Registry& registry) {
  registry.add("aten::__not__(bool self) -> bool", [](bool a) { return !a; });
  registry.add("aten::__and__.bool(bool a, bool b) -> bool", on_two<std::logical_and<>, bool>);
  registry.add("aten::__or__.bool(bool a, bool b) -> bool", on_two<std::logical_or<>, bool>);
  registry.add("aten::__xor__.bool(bool a, bool b) -> bool", on_two<std::not_equal_to<>, bool>);
  registry.add("aten::__and__.int(int a, int b) -> int", on_two<std::bit_and<>>);
  registry.add("aten::__or__.int(int a, int b) -> int", on_two<std::bit_or<>>);
  registry.add("aten::__xor__.int(int a, int b) -> int", on_two<std::bit_xor<>>);
  registry.add("aten::__lshift__.int(int a, int b) -> int", [](int64_t a, int64_t b) {
    return checked_shift(b) < 64 ? static_cast<int64_t>(bits(a) << b) : 0;
  });
  registry.add("aten::__rshift__.int(int a, int b) -> int",
               [](int64_t a, int64_t b) { return a >> std::min<int64_t>(checked_shift(b), 63); });
}

}  // namespace

void declare_arithmetic(Registry& registry) {
  declare_operations(registry);
  declare_signs(registry);
  declare_number_comparisons(registry);
  declare_number_logic(registry);
}

}  // namespace rl::ops::builtin
