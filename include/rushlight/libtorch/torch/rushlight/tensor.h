#pragma once

#include <tuple>

#include "torch/rushlight/basics.h"
#include "torch/rushlight/operator_list.h"

namespace rushlight::libtorch {

class Tensor;
using TensorPair = std::tuple<Tensor, Tensor>;
using TensorList = ArrayRef<Tensor>;

namespace indexing {
struct TensorIndex;
}

/// Anything that an operator takes.
struct Argument {
  template <typename T>
  requires std::is_arithmetic_v<T> Argument(T number) : value(number) {}
  Argument(Value given) : value(std::move(given)) {}
  Argument(const Scalar& number) : value(number.native()) {}
  Argument(const Tensor& tensor);
  template <typename T>
  Argument(const optional<T>& maybe) : value(maybe ? Argument(*maybe).value : Value()) {}
  Argument(IntArrayRef numbers) : value(Value::ints(numbers)) {}
  template <typename T>
  Argument(ArrayRef<T> items) {
    std::vector<Value, PoolAllocator<Value>> values;
    values.reserve(items.size());
    for (const T& item : items) values.push_back(Argument(item).value);
    value = Value::list(values);
  }

  Value value;
};

template <typename Result = Tensor, typename... Arguments>
Result run_operator(std::string_view name, const Arguments&... arguments);

template <typename T, size_t kRank>
class TensorAccessor {
 public:
  TensorAccessor(T* data, const int64_t* sizes, const int64_t* strides)
      : data_(data), sizes_(sizes), strides_(strides) {}

  T* data() const { return data_; }
  int64_t size(int64_t dim) const { return sizes_[dim]; }
  int64_t stride(int64_t dim) const { return strides_[dim]; }
  decltype(auto) operator[](int64_t index) const {
    if constexpr (kRank == 1) {
      return data_[index * strides_[0]];
    } else {
      return TensorAccessor<T, kRank - 1>(data_ + index * strides_[0], sizes_ + 1, strides_ + 1);
    }
  }

 private:
  T* data_;
  const int64_t* sizes_;
  const int64_t* strides_;
};

class Tensor {
 public:
  /// Undefined.
  Tensor() = default;
  Tensor(rushlight::Tensor native) : native_(std::move(native)) {}
  Tensor(const Tensor&) = default;
  Tensor(Tensor&& other) noexcept : native_(std::exchange(other.native_, nullopt)) {}
  ~Tensor() = default;

  Tensor& operator=(Tensor other) & noexcept {
    native_.swap(other.native_);
    return *this;
  }
  // To a temporary, as in `x[0] = 1`, assignment writes the elements.
  void operator=(const Tensor& source) && { copy_(source); }
  void operator=(const Scalar& value) && { fill_(value); }

  const rushlight::Tensor& native() const {
    if (!native_) throw Error("the tensor is undefined");
    return *native_;
  }
  bool defined() const { return native_.has_value(); }
  bool is_same(const Tensor& other) const { return native().is(other.native()); }

  IntArrayRef sizes() const { return native().sizes(); }
  IntArrayRef strides() const { return native().strides(); }
  int64_t dim() const { return static_cast<int64_t>(sizes().size()); }
  int64_t ndimension() const { return dim(); }
  int64_t size(int64_t dim) const { return sizes()[wrapped(dim)]; }
  int64_t stride(int64_t dim) const { return strides()[wrapped(dim)]; }
  int64_t numel() const { return native().numel(); }
  int64_t element_size() const { return static_cast<int64_t>(item_size(native().dtype())); }
  size_t nbytes() const { return static_cast<size_t>(numel() * element_size()); }
  ScalarType scalar_type() const { return static_cast<ScalarType>(native().dtype()); }
  ScalarType dtype() const { return scalar_type(); }
  Device device() const { return native().device(); }
  TensorOptions options() const { return TensorOptions(dtype()).device(device()); }
  bool is_cpu() const { return device().is_cpu(); }
  bool is_cuda() const { return device().is_cuda(); }
  bool is_contiguous() const { return native().is_contiguous(); }

  void* data_ptr() const {
    return translated([&] { return native().mutable_data(); });
  }
  template <typename T>
  T* data_ptr() const {
    return translated([&] { return native().mutable_data<T>(); });
  }
  template <typename T>
  T* mutable_data_ptr() const {
    return data_ptr<T>();
  }
  template <typename T>
  const T* const_data_ptr() const {
    return translated([&] { return native().data<T>(); });
  }
  template <typename T, size_t kRank>
  TensorAccessor<T, kRank> accessor() const& {
    if (sizes().size() != kRank) {
      throw Error("an accessor of " + std::to_string(kRank) + " dimensions for a tensor of " +
                  std::to_string(dim()));
    }
    return {data_ptr<T>(), sizes().data(), strides().data()};
  }
  template <typename T, size_t kRank>
  TensorAccessor<T, kRank> accessor() && = delete;
  Scalar item() const {
    return Scalar(translated([&] { return native().item(); }));
  }
  template <typename T>
  T item() const {
    return item().to<T>();
  }

  Tensor to(TensorOptions options, bool /*non_blocking*/ = false, bool copy = false) const {
    return translated(
        [&] { return native().to(options.native_device(), options.native_dtype(), copy); });
  }
  Tensor to(Device device, ScalarType dtype, bool non_blocking = false, bool copy = false) const {
    return to(TensorOptions(dtype).device(device), non_blocking, copy);
  }
  Tensor to(const Tensor& other) const { return to(other.options()); }
  Tensor toType(ScalarType dtype) const { return to(dtype); }
  Tensor contiguous() const {
    return translated([&] { return native().contiguous(); });
  }
  Tensor detach() const {
    return translated([&] { return native().detach(); });
  }
  Tensor cpu() const { return to(kCPU); }
  Tensor cuda() const { return to(kCUDA); }

  bool requires_grad() const { return native().requires_grad(); }
  Tensor requires_grad_(bool wanted = true) const {
    return translated([&] { return native().set_requires_grad(wanted); });
  }
  Tensor set_requires_grad(bool wanted) const { return requires_grad_(wanted); }
  void backward(const Tensor& gradient = {}, optional<bool> retain_graph = {},
                bool create_graph = false) const {
    run_operator<void>("aten::backward", *this, gradient, retain_graph, create_graph);
  }
  Tensor grad() const { return run_operator("prim::grad", *this); }

#define RUSHLIGHT_TORCH_METHOD(Result, name, parameters, arguments)                    \
  Result name parameters const {                                                       \
    return run_operator<Result>("aten::" #name, *this RUSHLIGHT_TORCH_MORE arguments); \
  }
  RUSHLIGHT_TORCH_OPERATORS(RUSHLIGHT_TORCH_METHOD)
#undef RUSHLIGHT_TORCH_METHOD

  Tensor operator[](int64_t index) const { return select(0, index); }
  Tensor index(std::initializer_list<indexing::TensorIndex> indices) const;
  Tensor index_put_(std::initializer_list<indexing::TensorIndex> indices,
                    const Tensor& values) const;
  Tensor index_put_(std::initializer_list<indexing::TensorIndex> indices,
                    const Scalar& value) const;

 private:
  size_t wrapped(int64_t index) const {
    if (index < -dim() || index >= dim()) {
      throw Error("dimension " + std::to_string(index) + " is out of range for a tensor of " +
                  std::to_string(dim()));
    }
    return static_cast<size_t>(index < 0 ? index + dim() : index);
  }

  optional<rushlight::Tensor> native_;
};

inline Argument::Argument(const Tensor& tensor)
    : value(tensor.defined() ? Value(tensor.native()) : Value()) {}

/// Undefined for None.
inline Tensor tensor_in(Value value) {
  return value.is_none() ? Tensor() : Tensor(value.take_tensor());
}

template <typename Result, typename... Arguments>
Result run_operator(std::string_view name, const Arguments&... arguments) {
  return translated([&]() -> Result {
    Value result = call_operator(name, {Argument(arguments).value...});
    if constexpr (std::is_same_v<Result, Tensor>) {
      return tensor_in(std::move(result));
    } else if constexpr (std::is_same_v<Result, TensorPair>) {
      return {tensor_in(result.at(0)), tensor_in(result.at(1))};
    } else if constexpr (std::is_same_v<Result, bool>) {
      return result.as_bool();
    } else if constexpr (!std::is_void_v<Result>) {
      Result tensors;
      for (const Value& item : result.items()) tensors.push_back(tensor_in(item));
      return tensors;
    }
  });
}

inline std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  return stream << translated([&] { return Argument(tensor).value.to_string(); });
}

}  // namespace rushlight::libtorch
