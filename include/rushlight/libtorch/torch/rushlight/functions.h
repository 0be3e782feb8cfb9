#pragma once

#include <functional>

#include "torch/rushlight/generated/functions.h"
#include "torch/rushlight/indexing.h"

// The functions that are not generated, and arithmetic.
namespace rushlight::libtorch {

inline Tensor contiguous(const Tensor& self) { return self.contiguous(); }
inline Tensor detach(const Tensor& self) { return self.detach(); }
inline int64_t numel(const Tensor& self) { return self.numel(); }
inline int64_t size(const Tensor& self, int64_t dim) { return self.size(dim); }
inline int64_t stride(const Tensor& self, int64_t dim) { return self.stride(dim); }
inline void manual_seed(uint64_t seed) { run_operator<void>("aten::manual_seed", seed); }
inline optional<Device> device_of(const Tensor& self) {
  return self.defined() ? optional(self.device()) : nullopt;
}
inline ScalarType promoteTypes(ScalarType a, ScalarType b) {
  return run_operator<ScalarType>("aten::promote_types", a, b);
}
inline bool canCast(ScalarType from, ScalarType to) {
  return run_operator<bool>("aten::can_cast", from, to);
}

// Without these, the number would be taken for `unbiased`.
inline Tensor std(const Tensor& self, int dim) { return self.std(dim); }
inline Tensor var(const Tensor& self, int dim) { return self.var(dim); }
inline auto std_mean(const Tensor& self, int dim) { return std_mean(self, IntArrayRef(dim), true); }
inline auto var_mean(const Tensor& self, int dim) { return var_mean(self, IntArrayRef(dim), true); }

namespace special {
using libtorch::erf, libtorch::erfc, libtorch::exp2, libtorch::expm1, libtorch::log1p;
using libtorch::logit, libtorch::logsumexp, libtorch::sinc;
inline Tensor expit(const Tensor& self) { return self.sigmoid(); }
}  // namespace special

using Deleter = std::function<void(void*)>;

inline Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, const Deleter& deleter,
                        TensorOptions options = {}) {
  return translated([&] {
    WrapOptions how{strides.vec(), options.device().native(), nullptr};
    if (deleter) how.owner = std::shared_ptr<void>(data, deleter);
    return rushlight::Tensor::wrap(data, static_cast<DType>(options.dtype().toScalarType()), sizes,
                                   std::move(how))
        .set_requires_grad(options.requires_grad());
  });
}
inline Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides,
                        TensorOptions options = {}) {
  return from_blob(data, sizes, strides, Deleter(), options);
}
inline Tensor from_blob(void* data, IntArrayRef sizes, const Deleter& deleter,
                        TensorOptions options = {}) {
  return from_blob(data, sizes, IntArrayRef(), deleter, options);
}
inline Tensor from_blob(void* data, IntArrayRef sizes, TensorOptions options = {}) {
  return from_blob(data, sizes, IntArrayRef(), Deleter(), options);
}

/// A number, an array of them, or braces to any depth.
class TensorData {
 public:
  TensorData() : TensorData(ArrayRef<float>()) {}
  template <typename T, If<kIsNumber<T>> = 0>
  TensorData(T number) : TensorData(&number, {}) {}
  template <typename T>
  TensorData(ArrayRef<T> numbers)
      : TensorData(numbers.data(), static_cast<int64_t>(numbers.size())) {}
  template <typename T>
  TensorData(const std::vector<T>& numbers) : TensorData(ArrayRef<T>(numbers)) {}
  TensorData(std::initializer_list<TensorData> rows) {
    std::vector<Tensor> parts;
    for (const TensorData& row : rows) parts.push_back(row.exact_);
    exact_ = stack(parts);
  }

  /// Unless `options` has a dtype, int gives int64 and double float32, and the others their own.
  Tensor made_with(TensorOptions options) const {
    const ScalarType own = exact_.scalar_type();
    if (!options.has_dtype())
      options = options.dtype(own == kInt ? kLong : own == kDouble ? kFloat : own);
    return exact_.to(options).requires_grad_(options.requires_grad());
  }

 private:
  template <typename T>
  TensorData(const T* numbers, IntArrayRef sizes)
      : exact_(translated([&] {
          return rushlight::Tensor::copy_of(numbers, static_cast<DType>(scalar_type_of<T>()),
                                            sizes);
        })) {}

  Tensor exact_;
};

inline Tensor tensor(const TensorData& data, TensorOptions options = {}) {
  return data.made_with(options);
}

#define RUSHLIGHT_TORCH_INFIX(symbol, name, reversed)                                   \
  inline Tensor operator symbol(const Tensor& a, const Tensor& b) { return a.name(b); } \
  inline Tensor operator symbol(const Tensor& a, const Scalar& b) { return a.name(b); } \
  inline Tensor operator symbol(const Scalar& a, const Tensor& b) { return reversed; }
RUSHLIGHT_TORCH_INFIX(+, add, b.add(a))
RUSHLIGHT_TORCH_INFIX(-, sub, empty_like(b).fill_(a).sub_(b))
RUSHLIGHT_TORCH_INFIX(*, mul, b.mul(a))
RUSHLIGHT_TORCH_INFIX(/, div, empty_like(b).fill_(a).div_(b))
RUSHLIGHT_TORCH_INFIX(%, remainder, empty_like(b).fill_(a).remainder_(b))
RUSHLIGHT_TORCH_INFIX(&, bitwise_and, b.bitwise_and(a))
RUSHLIGHT_TORCH_INFIX(|, bitwise_or, b.bitwise_or(a))
RUSHLIGHT_TORCH_INFIX(^, bitwise_xor, b.bitwise_xor(a))
RUSHLIGHT_TORCH_INFIX(==, eq, b.eq(a))
RUSHLIGHT_TORCH_INFIX(!=, ne, b.ne(a))
RUSHLIGHT_TORCH_INFIX(<, lt, b.gt(a))
RUSHLIGHT_TORCH_INFIX(<=, le, b.ge(a))
RUSHLIGHT_TORCH_INFIX(>, gt, b.lt(a))
RUSHLIGHT_TORCH_INFIX(>=, ge, b.le(a))
#undef RUSHLIGHT_TORCH_INFIX

#define RUSHLIGHT_TORCH_IN_PLACE(symbol, name)                                           \
  inline Tensor& operator symbol(const Tensor& a, const Tensor& b) { return a.name(b); } \
  inline Tensor& operator symbol(const Tensor& a, const Scalar& b) { return a.name(b); }
RUSHLIGHT_TORCH_IN_PLACE(+=, add_)
RUSHLIGHT_TORCH_IN_PLACE(-=, sub_)
RUSHLIGHT_TORCH_IN_PLACE(*=, mul_)
RUSHLIGHT_TORCH_IN_PLACE(/=, div_)
RUSHLIGHT_TORCH_IN_PLACE(&=, bitwise_and_)
RUSHLIGHT_TORCH_IN_PLACE(|=, bitwise_or_)
RUSHLIGHT_TORCH_IN_PLACE(^=, bitwise_xor_)
#undef RUSHLIGHT_TORCH_IN_PLACE

inline Tensor operator-(const Tensor& self) { return self.neg(); }
inline Tensor operator~(const Tensor& self) { return self.bitwise_not(); }

namespace autograd {

using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;

inline std::vector<Tensor> grad(const std::vector<Tensor>& outputs,
                                const std::vector<Tensor>& inputs,
                                const std::vector<Tensor>& output_gradients = {},
                                optional<bool> retain_graph = {}, bool create_graph = false,
                                bool allow_unused = false) {
  const optional<TensorList> given =
      output_gradients.empty() ? nullopt : optional<TensorList>(output_gradients);
  return run_operator<std::vector<Tensor>>("aten::grad", TensorList(outputs), TensorList(inputs),
                                           given, retain_graph, create_graph, allow_unused);
}

inline void backward(const std::vector<Tensor>& outputs,
                     const std::vector<Tensor>& output_gradients = {},
                     optional<bool> retain_graph = {}, bool create_graph = false) {
  const optional<TensorList> given =
      output_gradients.empty() ? nullopt : optional<TensorList>(output_gradients);
  run_operator<void>("aten::backward", TensorList(outputs), given, retain_graph, create_graph);
}

inline Tensor make_variable(const Tensor& data, bool requires_grad = false) {
  return data.detach().requires_grad_(requires_grad);
}

}  // namespace autograd

}  // namespace rushlight::libtorch
