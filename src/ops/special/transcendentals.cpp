#include <cmath>
#include <numbers>

#include "base/deadline.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/special/approximations.h"
#include "ops/special/families.h"
#include "ops/special/host_map.h"
#include "ops/special/scalars.h"
#include "prims/autograd/rules.h"
#include "prims/autograd/tape.h"

// The gamma, Bessel and inverse error functions, most of which are computed on the host.
namespace rl::ops::special {
namespace {

using std::numbers::pi;

constexpr Traits kSpecialUnary = kOut | kKeepsRank;

/// Gives `result` a derivative with respect to `x`, which broadcasts to it.
template <typename Slope>
Tensor with_slope(const Tensor& result, const Tensor& x, const Slope& slope) {
  const auto rule = [slope](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return prims::TensorForm(saved[0]).gather_from(mul(gradient, slope(saved[0])));
  };
  return prims::with_derivative(result, {x}, {rule, {x}});
}

/// With no history, since the slope of an approximation is a poor one.
template <typename Formula>
Tensor approximate(const Formula& formula, const Tensor& x) {
  check_real(x);
  return pointwise(Promotion::kFloat, formula, prims::detached(x));
}

Tensor approximate_bessel(const Tensor& x, int order, bool is_scaled) {
  return approximate([=](Term at) { return bessel_i_of(at, order, is_scaled); }, x);
}

template <double (*kFunction)(double)>
Tensor without_slope(const Tensor& x) {
  return prims::with_derivative(host_map(kFunction, x), {x},
                                prims::Derivative::missing("this special function"));
}

/// PyTorch's is finite, since it reflects with the sine of a rounded multiple of pi.
template <typename Real>
double trigamma_at_pole(Real x) {
  const Real pi = std::numbers::pi_v<Real>;
  const Real sine = std::sin(pi * x);
  return pi * pi / (sine * sine) - scalar::polygamma(1, 1 - double{x});
}

Tensor polygamma(int64_t order, const Tensor& x) {
  RL_CHECK(order >= 0 && order < INT64_MAX,
           "polygamma needs an order that is not negative, but got {}", order);
  const auto function = [order, is_double = x.dtype() == DType::kFloat64](double value, double) {
    if (order == 1 && value < 0 && value == std::floor(value))
      return is_double ? trigamma_at_pole(value) : trigamma_at_pole(static_cast<float>(value));
    return scalar::polygamma(static_cast<double>(order), value);
  };
  return with_slope(order == 0 ? approximate(digamma_of, x) : host_map(function, x, 0), x,
                    [order](const Tensor& at) { return polygamma(order + 1, at); });
}

Tensor digamma(const Tensor& x) { return polygamma(0, x); }
Tensor lgamma(const Tensor& x) { return with_slope(approximate(lgamma_of, x), x, &digamma); }

Tensor mvlgamma(const Tensor& x, int64_t count) {
  RL_CHECK(count >= 1 && x.dtype() != DType::kBool,
           "mvlgamma needs numbers and p >= 1, but got {} and {}", describe(x), count);
  const DType dtype = promoted_dtype(Promotion::kFloat, {x});
  const Tensor wide = prims::convert_element_type(x, compute_dtype(dtype));
  const auto size = static_cast<double>(count);
  Tensor total = add(lgamma(wide), size * (size - 1) / 4 * std::log(pi));
  for (int64_t i = 1; i < count; ++i) {
    Deadline::check();
    total = add(total, lgamma(sub(wide, static_cast<double>(i) / 2)));
  }
  return prims::contiguous(prims::convert_element_type(total, dtype));
}

Tensor erfinv(const Tensor& x) {
  return with_slope(approximate(erfinv_of, x), x, [](const Tensor& at) {
    return mul(exp(pow(erfinv(at), 2)), std::sqrt(pi) / 2);
  });
}

Tensor ndtri(const Tensor& x) {
  const Tensor result = approximate(ndtri_of, x);
  const auto rule = [](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return mul(gradient, mul(exp(mul(pow(saved[0], 2), 0.5)), std::sqrt(2 * pi)));
  };
  return prims::with_derivative(result, {x}, {rule, {result}, true});
}

template <bool kScaled>
Tensor bessel_i1(const Tensor& x);

/// Scaling by exp(-|x|) adds a term to the slope.
template <bool kScaled>
Tensor bessel_i0(const Tensor& x) {
  return with_slope(approximate_bessel(x, 0, kScaled), x, [](const Tensor& at) {
    const Tensor slope = bessel_i1<kScaled>(at);
    return kScaled ? sub(slope, mul(sgn(at), bessel_i0<true>(at))) : slope;
  });
}

template <bool kScaled>
Tensor bessel_i1(const Tensor& x) {
  return with_slope(approximate_bessel(x, 1, kScaled), x, [](const Tensor& at) {
    const auto formula = [](Term z, Term zeroth, Term first, Term sign) {
      const Term slope = zeroth - select(equal(z, 0), z.constant(0.5), first / z);
      return kScaled ? slope - sign * first : slope;
    };
    return pointwise(Promotion::kCommon, formula, at, bessel_i0<kScaled>(at),
                     bessel_i1<kScaled>(at), sgn(at));
  });
}

/// A function of a parameter and a point, which has a derivative only with respect to the point.
Tensor of_parameter(double (*function)(double, double), Either parameter, Either point,
                    std::string_view name,
                    Tensor (*slope)(const Tensor& parameter, const Tensor& point)) {
  const auto as_tensor = [](Either value) {
    return value.is_tensor() ? value.tensor() : prims::wrap_number(value.number());
  };
  const Tensor a = as_tensor(parameter);
  const Tensor x = as_tensor(point);
  const auto rule = [=](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    RL_CHECK(input == 1, "the gradient of {} with respect to its first argument is not supported",
             name);
    return prims::TensorForm(saved[1]).gather_from(mul(gradient, slope(saved[0], saved[1])));
  };
  return prims::with_derivative(host_map(function, parameter, point), {a, x}, {rule, {a, x}});
}

Tensor zeta(Either order, Either shift) {
  return of_parameter(scalar::zeta, order, shift, "zeta", [](const Tensor& x, const Tensor& q) {
    return mul(zeta(add(x, 1), q), neg(x));
  });
}

template <bool kUpper>
Tensor incomplete_gamma(const Tensor& shape, const Tensor& point) {
  RL_CHECK(is_floating(promoted_dtype(Promotion::kCommon, {shape, point})),
           "igamma needs floating point tensors, but got {} and {}", describe(shape),
           describe(point));
  return of_parameter(kUpper ? scalar::igammac : scalar::igamma, shape, point, "igamma",
                      [](const Tensor& a, const Tensor& x) {
                        const Tensor density = exp(sub(sub(mul(sub(a, 1), log(x)), x), lgamma(a)));
                        return kUpper ? neg(density) : density;
                      });
}

Tensor kaiser_window(Options options, int64_t length, bool periodic, double beta) {
  Tensor window = options.empty({length});
  check_floating(window, "kaiser_window");
  const double middle = static_cast<double>(periodic ? length : length - 1) / 2;
  // The scaled function, so that a large beta does not overflow.
  const auto height = [&](double position, double) {
    const double offset = length == 1 ? 0 : position / middle - 1;
    const double x = std::abs(beta) * std::sqrt(std::abs(1 - offset * offset));
    return scalar::i0e(x) / scalar::i0e(beta) * std::exp(x - std::abs(beta));
  };
  const Tensor positions =
      prims::convert_element_type(prims::iota(length, window.device()), DType::kFloat64);
  prims::copy_into(window, host_map(height, positions, 0));
  return window;
}

constexpr std::pair<std::string_view, UnaryFunction> kApproximated[] = {
    {"gammaln", lgamma},
    {"digamma", digamma},
    {"psi", digamma},
    {"erfinv", erfinv},
    {"ndtri", ndtri},
    {"i0", bessel_i0<false>},
    {"i0e", bessel_i0<true>},
    {"i1", bessel_i1<false>},
    {"i1e", bessel_i1<true>},
    {"modified_bessel_i0", bessel_i0<false>},
    {"modified_bessel_i1", bessel_i1<false>},
};

constexpr std::pair<std::string_view, UnaryFunction> kHostFunctions[] = {
    {"modified_bessel_k0", without_slope<scalar::k0>},
    {"modified_bessel_k1", without_slope<scalar::k1>},
    {"bessel_j0", without_slope<scalar::bessel_j0>},
    {"bessel_j1", without_slope<scalar::bessel_j1>},
    {"bessel_y0", without_slope<scalar::bessel_y0>},
    {"bessel_y1", without_slope<scalar::bessel_y1>},
};

void declare_gamma_family(Registry& registry) {
  registry.add("aten::lgamma(Tensor self) -> Tensor", lgamma, kSpecialUnary | kInPlace);
  registry.add("aten::digamma(Tensor self) -> Tensor", digamma, kSpecialUnary | kInPlace);
  registry.add("aten::polygamma(int n, Tensor self) -> Tensor", polygamma, kHostBinary);
  registry.add("aten::special_polygamma(int n, Tensor self) -> Tensor", polygamma, kHostBinary);
  // As a method it takes the tensor first.
  registry.add(
      "aten::polygamma.method(Tensor self, int n) -> Tensor",
      [](const Tensor& self, int64_t order) { return polygamma(order, self); }, kOnHost | kInPlace);
  registry.add("aten::mvlgamma(Tensor self, int p) -> Tensor", mvlgamma, kSpecialUnary | kInPlace);
  registry.add("aten::special_multigammaln(Tensor self, int p) -> Tensor", mvlgamma, kSpecialUnary);
  registry.add("aten::igamma(Tensor self, Tensor other) -> Tensor", incomplete_gamma<false>,
               kHostBinary | kInPlace);
  registry.add("aten::igammac(Tensor self, Tensor other) -> Tensor", incomplete_gamma<true>,
               kHostBinary | kInPlace);
  registry.add("aten::special_gammainc(Tensor self, Tensor other) -> Tensor",
               incomplete_gamma<false>, kHostBinary);
  registry.add("aten::special_gammaincc(Tensor self, Tensor other) -> Tensor",
               incomplete_gamma<true>, kHostBinary);
  add_special_binary(registry, "zeta", "self", "other", zeta, kHostBinary);
}

}  // namespace

void declare_transcendentals(Registry& registry) {
  declare_gamma_family(registry);
  constexpr std::string_view kOfX = "aten::special_{0}(Tensor x) -> Tensor";
  registry.add(kOfX, {"scaled_modified_bessel_k0"}, without_slope<scalar::k0e>, kHostUnary);
  registry.add(kOfX, {"scaled_modified_bessel_k1"}, without_slope<scalar::k1e>, kHostUnary);
  registry.add(kOfX, {"airy_ai"}, without_slope<scalar::airy_ai>, kHostUnary);
  for (const auto& [name, function] : kApproximated)
    registry.add("aten::special_{0}(Tensor self) -> Tensor", {name}, function, kSpecialUnary);
  for (const auto& [name, function] : kHostFunctions)
    registry.add("aten::special_{0}(Tensor self) -> Tensor", {name}, function, kHostUnary);
  registry.add("aten::erfinv(Tensor self) -> Tensor", erfinv, kSpecialUnary | kInPlace);
  registry.add("aten::i0(Tensor self) -> Tensor", bessel_i0<false>, kSpecialUnary | kInPlace);
  registry.add(
      "aten::kaiser_window(int window_length, bool periodic=True, float beta=12, *, " RL_OPTIONS
      ") -> Tensor",
      with_options(kaiser_window), kOnHost);
}

}  // namespace rl::ops::special
