#pragma once

#include <utility>

#include "base/function_ref.h"
#include "ops/boxing.h"
#include "prims/expression/elementwise.h"

// Elementwise formulas with PyTorch's type promotion.
namespace rl::ops {

using prims::is_one;
using prims::ScalarOp;
using prims::Term;
using prims::Tie;

/// An operand that is a borrowed tensor or a Python number. As a parameter it stands for `Tensor`
/// and for `Scalar` in a schema, so one function serves both overloads.
class TensorOrNumber {
 public:
  TensorOrNumber(const Tensor& tensor) : tensor_(&tensor) {}
  TensorOrNumber(const Scalar& number) : number_(number) {}
  template <typename T>
  requires std::is_arithmetic_v<T> TensorOrNumber(T number) : number_(number) {}

  bool is_tensor() const { return tensor_ != nullptr; }
  const Tensor& tensor() const { return *tensor_; }
  const Scalar& number() const { return number_; }
  DType dtype() const { return is_tensor() ? tensor_->dtype() : number_.dtype(); }

 private:
  const Tensor* tensor_ = nullptr;
  Scalar number_;
};

template <>
struct Unbox<TensorOrNumber> {
  static TensorOrNumber from(const Value& value) {
    if (value.is_tensor()) return value.as_tensor();
    return value.as_scalar();
  }
};

/// Which dtype the operands of a formula are brought to, and which its result gets.
enum class Promotion : uint8_t {
  /// `torch.result_type` for both.
  kCommon,
  /// The same, but integers and bools become the default float.
  kFloat,
  /// The operands get the common dtype, and the result is a bool.
  kPredicate,
  /// The operands and the result keep their own dtypes.
  kNone,
};

/// The dtype that `rule` brings these operands to.
DType promoted_dtype(Promotion rule, Span<TensorOrNumber> operands);

/// One pass over the broadcast operands. `formula` gets a term for each, in order.
Tensor evaluate_formula(Promotion rule, Span<TensorOrNumber> operands,
                        FunctionRef<Term(const Term*)> formula);

/// `pointwise(Promotion::kFloat, [](Term x, Term y) { return sqrt(x * x + y * y); }, a, b)`.
/// The steps are computed in the compute type, and only the result is rounded.
template <typename Formula, typename... Inputs>
Tensor pointwise(Promotion rule, const Formula& formula, const Inputs&... operands) {
  return evaluate_formula(rule, {TensorOrNumber(operands)...}, [&](const Term* terms) {
    return [&]<size_t... kPositions>(std::index_sequence<kPositions...>) {
      return formula(terms[kPositions]...);
    }
    (std::index_sequence_for<Inputs...>());
  });
}

/// For the operators whose new `result` PyTorch makes with `empty_like(self)`. That keeps even the
/// strides of dimensions of one element, which decide the format of a convolution.
Tensor laid_out_like(Tensor result, const Tensor& self);

/// The lowest and the highest finite value of `dtype`.
std::pair<Scalar, Scalar> finite_range(DType dtype);
/// Throws unless `dtype` can hold `value`, as PyTorch asks of a fill value or a bound.
void check_fits(const Scalar& value, DType dtype);
/// Throws unless `tensor` holds floats. `name` is the operator's.
void check_floating(const Tensor& tensor, std::string_view name);
/// The same, but complex numbers will do too.
void check_inexact(const Tensor& tensor, std::string_view name);

constexpr bool is_inexact(DType dtype) { return is_floating(dtype) || is_complex(dtype); }

inline Term abs(Term x) { return apply(ScalarOp::kAbs, x); }
inline Term floor(Term x) { return apply(ScalarOp::kFloor, x); }
inline Term sqrt(Term x) { return apply(ScalarOp::kSqrt, x); }
inline Term exp(Term x) { return apply(ScalarOp::kExp, x); }
inline Term expm1(Term x) { return apply(ScalarOp::kExpm1, x); }
inline Term log(Term x) { return apply(ScalarOp::kLog, x); }
inline Term log1p(Term x) { return apply(ScalarOp::kLog1p, x); }
inline Term tanh(Term x) { return apply(ScalarOp::kTanh, x); }
inline Term sigmoid(Term x) { return apply(ScalarOp::kSigmoid, x); }
inline Term is_nan(Term x) { return not_equal(x, x); }
/// Of real numbers.
Term is_infinite(Term x);
}  // namespace rl::ops
