#include "tensor/promotion.h"

#include <algorithm>

namespace rl {
namespace {

enum class Kind { kBool, kInteger, kFloat, kComplex };

Kind kind_of(DType dtype) {
  if (is_complex(dtype)) return Kind::kComplex;
  if (is_floating(dtype)) return Kind::kFloat;
  return dtype == DType::kBool ? Kind::kBool : Kind::kInteger;
}

DType complex_of(DType real) {
  RL_CHECK(!is_float8(real), "there is no complex dtype for {}", to_string(real));
  if (real == DType::kFloat16) return DType::kComplex32;
  return real == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64;
}

bool promotes_with(DType dtype, DType other) {
  if (is_wide_unsigned(dtype)) return is_floating(other);
  return !is_quantized(dtype) && !is_float8(dtype);
}

void include(std::optional<DType>& tier, DType dtype) {
  tier = tier ? promote_types(*tier, dtype) : dtype;
}

std::optional<DType> outrank(std::optional<DType> upper, std::optional<DType> lower) {
  if (!upper || !lower) return upper ? upper : lower;
  if (kind_of(*lower) <= kind_of(*upper)) return upper;
  if (is_floating(*upper)) return complex_of(*upper);
  return is_complex(*lower) ? lower : promote_types(*upper, *lower);
}

}  // namespace

DType promote_types(DType a, DType b) {
  if (a == b) return a;
  RL_CHECK(promotes_with(a, b) && promotes_with(b, a), "there is no promotion between {} and {}",
           to_string(a), to_string(b));
  if (kind_of(a) < kind_of(b)) std::swap(a, b);
  if (is_complex(a) && is_floating(b)) return std::max(a, complex_of(b));
  if (kind_of(a) != kind_of(b)) return a;
  if (item_size(a) != item_size(b)) return item_size(a) > item_size(b) ? a : b;
  // Neither holds the other: uint8 and int8, or float16 and bfloat16.
  return is_floating(a) ? DType::kFloat32 : DType::kInt16;
}

bool can_cast(DType from, DType to) { return kind_of(from) <= kind_of(to); }

ResultType& ResultType::add(const Tensor& tensor) {
  if (tensor.is_wrapped_number()) return add_number(tensor.dtype());
  include(tensor.dim() > 0 ? dimensioned_ : dimensionless_, tensor.dtype());
  return *this;
}

ResultType& ResultType::add_number(DType dtype) {
  if (is_floating(dtype)) dtype = kDefaultFloat;
  if (is_complex(dtype)) dtype = complex_of(kDefaultFloat);
  include(numbers_, dtype);
  return *this;
}

DType ResultType::dtype() const {
  return outrank(dimensioned_, outrank(dimensionless_, numbers_)).value_or(kDefaultFloat);
}

DType result_type(Operands tensors) {
  ResultType result;
  for (const Operand tensor : tensors) result.add(*tensor);
  return result.dtype();
}

}  // namespace rl
