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

#define RL_ADD_ARITHMETIC(name, Function)                           \
  registry.add(name ".int(int a, int b) -> int", on_two<Function>); \
  RL_ADD_FLOATS(registry, name, "float", Function);                 \
  registry.add(name "(Scalar a, Scalar b) -> Scalar", on_scalars<Function>)

void declare_operations(Registry& registry) {
  using Add = Wrapping<std::plus<>>;
  using Subtract = Wrapping<std::minus<>>;
  using Multiply = Wrapping<std::multiplies<>>;
  // Overloads on Scalars accept complex numbers too, so these come first.
  RL_ADD_COMPLEX(registry, "aten::add", "complex", on_scalars<Add>);
  RL_ADD_COMPLEX(registry, "aten::sub", "complex", on_scalars<Subtract>);
  RL_ADD_COMPLEX(registry, "aten::mul", "complex", on_scalars<Multiply>);
  RL_ADD_COMPLEX(registry, "aten::div", "complex", complex_quotient);
  RL_ADD_COMPLEX(registry, "aten::pow", "complex", complex_power);
  RL_ADD_ARITHMETIC("aten::add", Add);
  RL_ADD_ARITHMETIC("aten::sub", Subtract);
  RL_ADD_ARITHMETIC("aten::mul", Multiply);
  RL_ADD_ARITHMETIC("aten::floordiv", FloorDivide);
  RL_ADD_ARITHMETIC("aten::remainder", Remainder);
  RL_ADD_ARITHMETIC("prim::min", Extreme<std::less<>>);
  RL_ADD_ARITHMETIC("prim::max", Extreme<std::greater<>>);

  using Divide = std::divides<>;
  registry.add("aten::div.int(int a, int b) -> float", on_reals<Divide, int64_t, int64_t>);
  RL_ADD_FLOATS(registry, "aten::div", "float", Divide);
  registry.add("aten::div(Scalar a, Scalar b) -> float", on_real_scalars<Divide>);
  registry.add("aten::pow.int(int a, int b) -> float", on_reals<Power, int64_t, int64_t>);
  RL_ADD_FLOATS(registry, "aten::pow", "float", Power);
  registry.add("aten::pow.Scalar_Scalar(Scalar a, Scalar b) -> float", on_real_scalars<Power>);
  registry.add("aten::pow.int_to_int(int a, int b) -> int", integer_power);
  registry.add("aten::__round_to_zero_floordiv.int(int a, int b) -> int", truncating_divide);
  registry.add("aten::divmod.int(int x, int y) -> (int, int)", [](int64_t a, int64_t b) {
    return std::tuple(FloorDivide()(a, b), Remainder()(a, b));
  });
  RL_ADD_FLOATS(registry, "aten::divmod", "(float, float)", FloatDivmod);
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

#define RL_ADD_COMPARISON(name, Relation)                                      \
  registry.add(name ".int(int a, int b) -> bool", on_two<Relation>);           \
  RL_ADD_FLOATS(registry, name, "bool", Relation);                             \
  registry.add(name "(Scalar a, Scalar b) -> bool", relate_scalars<Relation>); \
  registry.add(name ".str(str a, str b) -> bool", on_two<Relation, std::string_view>)

void declare_number_comparisons(Registry& registry) {
  registry.add("aten::eq.bool(bool a, bool b) -> bool", on_two<std::equal_to<>, bool>);
  registry.add("aten::ne.bool(bool a, bool b) -> bool", on_two<std::not_equal_to<>, bool>);
  RL_ADD_COMPARISON("aten::eq", std::equal_to<>);
  RL_ADD_COMPARISON("aten::ne", std::not_equal_to<>);
  RL_ADD_COMPARISON("aten::lt", std::less<>);
  RL_ADD_COMPARISON("aten::le", std::less_equal<>);
  RL_ADD_COMPARISON("aten::gt", std::greater<>);
  RL_ADD_COMPARISON("aten::ge", std::greater_equal<>);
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
