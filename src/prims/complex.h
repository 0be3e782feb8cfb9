#pragma once

#include "tensor/tensor.h"

// Complex tensors as real ones. Backends only move complex numbers and do basic arithmetic on them,
// so all else, gradients included, is done on these views.
namespace rl::prims {

/// The float that a complex dtype is made of. Any other dtype as it is.
constexpr DType real_dtype(DType dtype) {
  if (dtype == DType::kComplex32) return DType::kFloat16;
  if (dtype == DType::kComplex64) return DType::kFloat32;
  return dtype == DType::kComplex128 ? DType::kFloat64 : dtype;
}

/// The smallest complex dtype that holds a float or complex one.
constexpr DType complex_dtype(DType dtype) {
  if (real_dtype(dtype) == DType::kFloat16) return DType::kComplex32;
  return real_dtype(dtype) == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64;
}

/// A view with a last dimension for the two parts. Of a conjugated view, a copy.
Tensor as_pairs(const Tensor& numbers);
/// The reverse. Throws unless each pair lies where a complex number could.
Tensor as_complex(const Tensor& pairs);
/// A view, or a real tensor itself.
Tensor real_part(const Tensor& numbers);
Tensor imaginary_part(const Tensor& numbers);

/// Contiguous, from parts of one float dtype that broadcast.
Tensor make_complex(const Tensor& real, const Tensor& imaginary);
/// A copy, or a real tensor itself.
Tensor conjugated(const Tensor& numbers);

}  // namespace rl::prims
