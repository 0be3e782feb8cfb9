#pragma once

#include "ops/aten/pointwise.h"

// The elementwise operators that other operators are written with. They broadcast and promote.
namespace rl::ops {

Tensor add(const TensorOrNumber& self, const TensorOrNumber& other, const Scalar& alpha = 1);
Tensor sub(const TensorOrNumber& self, const TensorOrNumber& other, const Scalar& alpha = 1);
Tensor mul(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor div(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor floor_divide(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor remainder(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor pow(const Tensor& self, const Scalar& exponent);
Tensor logaddexp(const Tensor& self, const Tensor& other);
Tensor lerp(const Tensor& self, const Tensor& end, const TensorOrNumber& weight);
Tensor maximum(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor minimum(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor clamp(const Tensor& self, std::optional<Scalar> min, std::optional<Scalar> max);

Tensor neg(const Tensor& self);
Tensor abs(const Tensor& self);
/// The number of length 1 or 0 in the direction of each.
Tensor sgn(const Tensor& self);
Tensor sqrt(const Tensor& self);
Tensor rsqrt(const Tensor& self);
Tensor exp(const Tensor& self);
Tensor log(const Tensor& self);
Tensor sigmoid(const Tensor& self);
Tensor tanh(const Tensor& self);
Tensor relu(const Tensor& self);
/// `approximate` is "none" or "tanh".
Tensor gelu(const Tensor& self, std::string_view approximate = "none");

Tensor eq(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor ne(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor lt(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor le(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor gt(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor ge(const TensorOrNumber& self, const TensorOrNumber& other);
Tensor isnan(const Tensor& self);
Tensor logical_not(const Tensor& self);
Tensor where(const Tensor& condition, const TensorOrNumber& self, const TensorOrNumber& other);
Tensor masked_fill(const Tensor& self, const Tensor& mask, const TensorOrNumber& value);
Tensor masked_fill_(const Tensor& self, const Tensor& mask, const TensorOrNumber& value);

}  // namespace rl::ops
