#include "prims/expression/activations.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "prims/memory.h"

namespace rl::ops {
namespace {

template <typename Formula>
Tensor activate(std::string_view name, const Tensor& self, const Formula& formula) {
  check_floating(self, name);
  return pointwise(Promotion::kCommon, formula, self);
}

/// Unlike `clamp`, the activations have no gradient on their bounds.
template <typename Bound>
Term saturated(Term x, const Bound& low, const Bound& high) {
  return at_most(at_least(x, low, Tie::kSecond), high, Tie::kSecond);
}

Tensor hardtanh(const Tensor& self, Number low, Number high) {
  RL_CHECK(self.dtype() != DType::kBool, "hardtanh is not supported on bool tensors");
  if (!is_integer(self.dtype()))
    return laid_out_like(pointwise(Promotion::kCommon, saturated<Term>, self, low, high), self);
  RL_CHECK(self.dtype() != DType::kUInt8 || (low.to_int() >= 0 && high.to_int() >= 0),
           "hardtanh cannot have negative limits for an unsigned tensor");
  return laid_out_like(clamp(self, low.to_int(), high.to_int()), self);
}

Tensor leaky_relu(const Tensor& self, Number slope) {
  return activate("leaky_relu", self, [&](Term x) { return select(x > 0, x, x * slope); });
}

Tensor elu(const Tensor& self, Number alpha, Number scale, Number input_scale) {
  return activate("elu", self, [&](Term x) { return prims::elu_of(x, alpha, scale, input_scale); });
}

Tensor selu(const Tensor& self) { return elu(self, 1.6732632423543772, 1.0507009873554805, 1); }

Tensor celu(const Tensor& self, Number alpha) {
  RL_CHECK(alpha.to_double() != 0, "alpha cannot be zero for celu");
  return elu(self, alpha, 1, 1 / alpha.to_double());
}

Tensor softplus(const Tensor& self, Number beta, Number threshold) {
  return activate("softplus", self, [&](Term x) { return prims::softplus_of(x, beta, threshold); });
}

Tensor silu(const Tensor& self) {
  check_inexact(self, "silu");
  return pointwise(Promotion::kCommon, prims::silu_of, self);
}

Tensor mish(const Tensor& self) { return activate("mish", self, prims::mish_of); }

Tensor hardsigmoid(const Tensor& self) {
  return activate("hardsigmoid", self, prims::hardsigmoid_of);
}

Tensor hardswish(const Tensor& self) { return activate("hardswish", self, prims::hardswish_of); }

Tensor log_sigmoid(const Tensor& self) {
  return prims::contiguous(activate("log_sigmoid", self, prims::log_sigmoid_of));
}

Tensor threshold(const Tensor& self, Number limit, Number value) {
  RL_CHECK(self.dtype() != DType::kBool, "threshold is not supported on bool tensors");
  return pointwise(
      Promotion::kCommon, [&](Term x) { return select(x <= limit, x.constant(value), x); }, self);
}

Tensor hardshrink(const Tensor& self, Number width) {
  return activate("hardshrink", self, [&](Term x) {
    return select(abs(x) <= x.constant(width).to(x.dtype()), x.constant(0), x);
  });
}

Tensor softshrink(const Tensor& self, Number width) {
  const double limit = width.to_double();
  RL_CHECK(limit >= 0, "lambda must not be negative for softshrink");
  return activate("softshrink", self, [&](Term x) {
    return x - at_most(at_least(x, -limit, Tie::kFirst), limit, Tie::kFirst);
  });
}

}  // namespace

Tensor relu(const Tensor& self) {
  RL_CHECK(self.dtype() != DType::kBool, "relu is not supported on bool tensors");
  return pointwise(
      Promotion::kCommon, [](Term x) { return at_least(x, 0, Tie::kSecond); }, self);
}

Tensor gelu(const Tensor& self, std::string_view approximate) {
  if (approximate == "none") return activate("gelu", self, prims::gelu_of);
  RL_CHECK(approximate == "tanh", "approximate must be 'none' or 'tanh', not '{}'", approximate);
  return activate("gelu", self, prims::tanh_gelu_of);
}

void declare_activations(Registry& registry) {
  constexpr Traits kWithoutInPlace = kPointwise | kKeepsRank | kOut;
  registry.add("aten::relu(Tensor self) -> Tensor", relu, kUnary | kContiguousOut);
  registry.add(
      "aten::relu6(Tensor self) -> Tensor", [](const Tensor& self) { return hardtanh(self, 0, 6); },
      kUnary);
  registry.add("aten::hardtanh(Tensor self, Scalar min_val=-1, Scalar max_val=1) -> Tensor",
               hardtanh, kUnary);
  registry.add("aten::leaky_relu(Tensor self, Scalar negative_slope=0.01) -> Tensor", leaky_relu,
               kUnary);
  registry.add(
      "aten::elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1) -> Tensor", elu,
      kUnary);
  registry.add("aten::selu(Tensor self) -> Tensor", selu, kUnary);
  registry.add("aten::celu(Tensor self, Scalar alpha=1.0) -> Tensor", celu,
               kUnary | kContiguousOut);
  registry.add("aten::gelu(Tensor self, *, str approximate='none') -> Tensor", gelu, kUnary);
  registry.add("aten::silu(Tensor self) -> Tensor", silu, kUnary);
  registry.add("aten::mish(Tensor self) -> Tensor", mish, kUnary);
  registry.add("aten::hardsigmoid(Tensor self) -> Tensor", hardsigmoid, kUnary);
  registry.add("aten::hardswish(Tensor self) -> Tensor", hardswish, kUnary);
  registry.add("aten::threshold(Tensor self, Scalar threshold, Scalar value) -> Tensor", threshold,
               kUnary);
  registry.add("aten::softplus(Tensor self, Scalar beta=1, Scalar threshold=20) -> Tensor",
               softplus, kWithoutInPlace);
  registry.add("aten::hardshrink(Tensor self, Scalar lambd=0.5) -> Tensor", hardshrink,
               kWithoutInPlace);
  registry.add("aten::softshrink(Tensor self, Scalar lambd=0.5) -> Tensor", softshrink,
               kWithoutInPlace);
  registry.add("aten::log_sigmoid(Tensor self) -> Tensor", log_sigmoid, kKeepsRank | kOut);
}

}  // namespace rl::ops
