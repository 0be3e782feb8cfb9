#include "ops/aten/pointwise.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/text.h"
#include "prims/memory.h"
#include "tensor/float8.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"

namespace rl::ops {
namespace {

DType common_dtype(Span<TensorOrNumber> operands) {
  // A float tensor outranks real numbers and equals its own kind, which is nearly every call.
  const TensorOrNumber& first = operands[0];
  if (first.is_tensor() && is_floating(first.dtype()) && !first.tensor().is_wrapped_number() &&
      std::all_of(operands.begin() + 1, operands.end(), [&](const TensorOrNumber& operand) {
        return operand.is_tensor() ? operand.dtype() == first.dtype()
                                   : !operand.number().is_complex();
      })) {
    return first.dtype();
  }
  ResultType result;
  for (const TensorOrNumber& operand : operands) {
    operand.is_tensor() ? result.add(operand.tensor()) : result.add(operand.number());
  }
  return result.dtype();
}

}  // namespace

DType promoted_dtype(Promotion rule, Span<TensorOrNumber> operands) {
  const DType dtype = common_dtype(operands);
  const bool is_whole = is_integer(dtype) || dtype == DType::kBool;
  return rule == Promotion::kFloat && is_whole ? kDefaultFloat : dtype;
}

Tensor evaluate_formula(Promotion rule, Span<TensorOrNumber> operands,
                        FunctionRef<Term(const Term*)> formula) {
  const bool promotes = rule != Promotion::kNone;
  const DType common = promotes ? promoted_dtype(rule, operands) : kDefaultFloat;
  prims::Expression expression;
  SmallVector<Term, 4> terms;
  SmallVector<Operand, 4> tensors;
  for (const TensorOrNumber& operand : operands) {
    const DType dtype = promotes ? common : operand.dtype();
    if (operand.is_tensor()) {
      terms.push_back(expression.input(tensors.size(), operand.dtype()).to(dtype));
      tensors.push_back(operand.tensor());
    } else {
      terms.push_back(expression.constant(operand.number(), dtype));
    }
  }
  const Term result = formula(terms.data());
  expression.finish(promotes && rule != Promotion::kPredicate ? result.to(common) : result);
  if (tensors.empty()) return prims::evaluate(expression, {prims::wrap_number(0)});
  return prims::evaluate(expression, tensors);
}

Tensor laid_out_like(Tensor result, const Tensor& self) {
  if (result.strides() != self.strides() && self.numel() > 0 && is_dense(self)) {
    result.set_geometry(self.sizes(), self.strides(), result.offset());
  }
  return result;
}

std::pair<Scalar, Scalar> finite_range(DType dtype) {
  if (is_float8(dtype)) {
    const double largest = from_float8(float8_format(dtype).largest, float8_format(dtype));
    return {-largest, largest};
  }
  switch (dtype) {
    case DType::kBool: return {false, true};
    case DType::kUInt8: return {0, UINT8_MAX};
    case DType::kInt8: return {INT8_MIN, INT8_MAX};
    case DType::kInt16: return {INT16_MIN, INT16_MAX};
    case DType::kInt32: return {INT32_MIN, INT32_MAX};
    case DType::kInt64: return {INT64_MIN, INT64_MAX};
    case DType::kUInt16: return {0, UINT16_MAX};
    case DType::kUInt32: return {0, UINT32_MAX};
    case DType::kUInt64: return {0, 0x1p64};
    case DType::kFloat16: return {-65504.0, 65504.0};
    case DType::kBFloat16: return {-0x1.FEp127, 0x1.FEp127};
    case DType::kFloat32: return {double{-FLT_MAX}, double{FLT_MAX}};
    default: return {-DBL_MAX, DBL_MAX};
  }
}

void check_fits(const Scalar& value, DType dtype) {
  RL_CHECK(value.imag() == 0 || is_complex(dtype) || dtype == DType::kBool,
           "a complex value cannot be converted to {} without overflow", to_string(dtype));
  const double number = value.to_double();
  if (dtype == DType::kBool || (!is_integer(dtype) && !std::isfinite(number))) return;
  const auto [lowest, highest] = finite_range(dtype);
  // A small negative int wraps around in an unsigned type.
  const bool wraps = lowest.to_double() == 0 && value.is_int();
  const double least = wraps ? -highest.to_double() : lowest.to_double();
  RL_CHECK(number >= least && number <= highest.to_double(),
           "the value {} cannot be converted to {} without overflow",
           value.is_float() ? float_repr(number) : std::to_string(value.to_int()),
           to_string(dtype));
}

void check_floating(const Tensor& tensor, std::string_view name) {
  RL_CHECK(is_floating(tensor.dtype()), "{} needs a floating point tensor, but got {}", name,
           to_string(tensor.dtype()));
}

void check_inexact(const Tensor& tensor, std::string_view name) {
  if (!is_complex(tensor.dtype())) check_floating(tensor, name);
}

Term is_infinite(Term x) {
  RL_CHECK(!is_complex(x.dtype()), "this operator is not supported on {} tensors",
           to_string(x.dtype()));
  if (!is_floating(x.dtype())) return x.expression().constant(false, DType::kBool);
  return equal(abs(x), HUGE_VAL);
}

}  // namespace rl::ops
