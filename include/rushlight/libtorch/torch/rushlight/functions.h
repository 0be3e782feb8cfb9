#pragma once

#include <functional>

#include "torch/rushlight/indexing.h"

// Factories, operators as functions, and arithmetic.
namespace rushlight::libtorch {

#define RUSHLIGHT_TORCH_FUNCTION(Result, name, parameters, arguments)      \
  inline Result name(const Tensor& self RUSHLIGHT_TORCH_MORE parameters) { \
    return self.name arguments;                                            \
  }
RUSHLIGHT_TORCH_OPERATORS(RUSHLIGHT_TORCH_FUNCTION)
RUSHLIGHT_TORCH_UNARY(RUSHLIGHT_TORCH_FUNCTION, contiguous)
RUSHLIGHT_TORCH_UNARY(RUSHLIGHT_TORCH_FUNCTION, detach)
#undef RUSHLIGHT_TORCH_FUNCTION

inline Tensor cat(TensorList tensors, int64_t dim = 0) {
  return run_operator("aten::cat", tensors, dim);
}
inline Tensor stack(TensorList tensors, int64_t dim = 0) {
  return run_operator("aten::stack", tensors, dim);
}
inline Tensor where(const Tensor& condition, const Tensor& self, const Tensor& other) {
  return run_operator("aten::where", condition, self, other);
}
inline void manual_seed(uint64_t seed) { run_operator<void>("aten::manual_seed", seed); }

template <typename... Arguments>
Tensor run_factory(std::string_view name, const TensorOptions& options,
                   const Arguments&... arguments) {
  return translated([&] {
    std::vector<Keyword, PoolAllocator<Keyword>> keywords;
    if (options.has_dtype()) keywords.push_back({"dtype", *options.native_dtype()});
    if (options.has_device()) keywords.push_back({"device", *options.native_device()});
    const auto made = call_operator(name, {Argument(arguments).value...}, keywords).take_tensor();
    return options.requires_grad() ? made.set_requires_grad() : made;
  });
}

#define RUSHLIGHT_TORCH_FACTORY(name)                                         \
  inline Tensor name(IntArrayRef sizes, TensorOptions options = {}) {         \
    return run_factory("aten::" #name, options, sizes);                       \
  }                                                                           \
  inline Tensor name##_like(const Tensor& self, TensorOptions options = {}) { \
    return run_factory("aten::" #name "_like", options, self);                \
  }
RUSHLIGHT_TORCH_FACTORY(empty)
RUSHLIGHT_TORCH_FACTORY(zeros)
RUSHLIGHT_TORCH_FACTORY(ones)
RUSHLIGHT_TORCH_FACTORY(rand)
RUSHLIGHT_TORCH_FACTORY(randn)
#undef RUSHLIGHT_TORCH_FACTORY

inline Tensor full(IntArrayRef sizes, const Scalar& value, TensorOptions options = {}) {
  return run_factory("aten::full", options, sizes, value);
}
inline Tensor randint(int64_t low, int64_t high, IntArrayRef sizes, TensorOptions options = kLong) {
  return run_factory("aten::randint", options.dtype(options.dtype()), low, high, sizes);
}
inline Tensor randint(int64_t high, IntArrayRef sizes, TensorOptions options = kLong) {
  return randint(0, high, sizes, options);
}
inline Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step,
                     TensorOptions options = {}) {
  return run_factory("aten::arange", options, start, end, step);
}
inline Tensor arange(const Scalar& start, const Scalar& end, TensorOptions options = {}) {
  return arange(start, end, 1, options);
}
inline Tensor arange(const Scalar& end, TensorOptions options = {}) {
  return arange(0, end, options);
}
inline Tensor linspace(const Scalar& start, const Scalar& end, int64_t steps,
                       TensorOptions options = {}) {
  return run_factory("aten::linspace", options, start, end, steps);
}
inline Tensor eye(int64_t size, TensorOptions options = {}) {
  return run_factory("aten::eye", options, size);
}

using Deleter = std::function<void(void*)>;

inline Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, const Deleter& deleter,
                        TensorOptions options = {}) {
  return translated([&] {
    WrapOptions how{strides.vec(), options.device().native()};
    if (deleter) how.owner = std::shared_ptr<void>(data, deleter);
    return rushlight::Tensor::wrap(data, static_cast<DType>(options.dtype()), sizes, std::move(how))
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

/// Floats give float32 and integers int64, unless `options` has a dtype.
template <typename T>
requires std::is_arithmetic_v<T> Tensor tensor_of(const T* elements, IntArrayRef sizes,
                                                  TensorOptions options) {
  const ScalarType usual = std::is_same_v<T, bool> ? kBool : std::is_integral_v<T> ? kLong : kFloat;
  const Tensor copy = translated([&] { return rushlight::Tensor::copy_of(elements, sizes); });
  return copy.to(options.has_dtype() ? options : options.dtype(usual))
      .requires_grad_(options.requires_grad());
}
template <typename T>
requires std::is_arithmetic_v<T> Tensor tensor(T number, TensorOptions options = {}) {
  return tensor_of(&number, {}, options);
}
template <typename T>
Tensor tensor(const std::vector<T>& elements, TensorOptions options = {}) {
  return tensor_of(elements.data(), static_cast<int64_t>(elements.size()), options);
}
template <typename T>
requires std::is_arithmetic_v<T> Tensor tensor(std::initializer_list<T> elements,
                                               TensorOptions options = {}) {
  return tensor_of(elements.begin(), static_cast<int64_t>(elements.size()), options);
}
template <typename T>
Tensor tensor(std::initializer_list<std::initializer_list<T>> rows, TensorOptions options = {}) {
  std::vector<Tensor> parts;
  for (const std::initializer_list<T>& row : rows) {
    parts.push_back(tensor(row, options.requires_grad(false)));
  }
  return stack(parts).requires_grad_(options.requires_grad());
}

#define RUSHLIGHT_TORCH_INFIX(symbol, name, reversed)                                   \
  inline Tensor operator symbol(const Tensor& a, const Tensor& b) { return a.name(b); } \
  inline Tensor operator symbol(const Tensor& a, const Scalar& b) { return a.name(b); } \
  inline Tensor operator symbol(const Scalar& a, const Tensor& b) { return reversed; }
RUSHLIGHT_TORCH_INFIX(+, add, b.add(a))
RUSHLIGHT_TORCH_INFIX(-, sub, empty_like(b).fill_(a).sub_(b))
RUSHLIGHT_TORCH_INFIX(*, mul, b.mul(a))
RUSHLIGHT_TORCH_INFIX(/, div, empty_like(b).fill_(a).div_(b))
RUSHLIGHT_TORCH_INFIX(==, eq, b.eq(a))
RUSHLIGHT_TORCH_INFIX(!=, ne, b.ne(a))
RUSHLIGHT_TORCH_INFIX(<, lt, b.gt(a))
RUSHLIGHT_TORCH_INFIX(<=, le, b.ge(a))
RUSHLIGHT_TORCH_INFIX(>, gt, b.lt(a))
RUSHLIGHT_TORCH_INFIX(>=, ge, b.le(a))
#undef RUSHLIGHT_TORCH_INFIX

#define RUSHLIGHT_TORCH_IN_PLACE(symbol, name)                                          \
  inline Tensor operator symbol(const Tensor& a, const Tensor& b) { return a.name(b); } \
  inline Tensor operator symbol(const Tensor& a, const Scalar& b) { return a.name(b); }
RUSHLIGHT_TORCH_IN_PLACE(+=, add_)
RUSHLIGHT_TORCH_IN_PLACE(-=, sub_)
RUSHLIGHT_TORCH_IN_PLACE(*=, mul_)
RUSHLIGHT_TORCH_IN_PLACE(/=, div_)
#undef RUSHLIGHT_TORCH_IN_PLACE

inline Tensor operator-(const Tensor& self) { return self.neg(); }

namespace autograd {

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

}  // namespace autograd

}  // namespace rushlight::libtorch
