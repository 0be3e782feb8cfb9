#pragma once

#include <bit>
#include <optional>
#include <tuple>

#include "ops/operator.h"
#include "values/containers.h"

// Between the values in registers and the types that operators are written in.
//
//   schema            parameter                           result
//   Tensor            const Tensor&                       Tensor
//   Tensor?           const OptionalTensor&               Tensor (undefined for None)
//   int, float, bool  int64_t, double, bool               the same
//   Scalar            const Scalar&                       Scalar
//   ScalarType        DType                               DType
//   MemoryFormat      MemoryFormat
//   Device            Device                              Device
//   str               std::string_view                    std::string
//   int[]             Ints                                Dims
//   float[], bool[]   Span<double>, Span<bool>
//   Tensor[]          Span<Tensor>                        Tensors
//   Tensor?[]         Span<OptionalTensor>
//   T?                std::optional<T>                    std::optional<T>
//   t[], Dict, ...    List&, Dict&, const Value&          Ref<List>, Ref<Dict>, Value
//   (A, B)                                                std::tuple<A, B>
namespace rl::ops {

using Tensors = SmallVector<Tensor, 8>;

/// A `Tensor?` parameter, which is undefined for None.
struct OptionalTensor : Tensor {
  OptionalTensor() = default;
  OptionalTensor(Tensor tensor) : Tensor(std::move(tensor)) {}
};

MemoryFormat memory_format_from_code(int64_t code);

/// `from` gives something that converts to T and lives until the operator returns.
template <typename T>
struct Unbox {
  static decltype(auto) from(const Value& value) {
    if constexpr (std::is_same_v<T, Value>) {
      return value;
    } else if constexpr (std::is_same_v<T, Tensor>) {
      return value.as_tensor();
    } else if constexpr (std::is_same_v<T, OptionalTensor>) {
      return value.is_none() ? OptionalTensor() : OptionalTensor(value.as_tensor());
    } else if constexpr (std::is_same_v<T, int64_t>) {
      return value.as_int();
    } else if constexpr (std::is_same_v<T, double>) {
      return value.as_float();
    } else if constexpr (std::is_same_v<T, bool>) {
      return value.as_bool();
    } else if constexpr (std::is_same_v<T, Scalar>) {
      return value.as_scalar();
    } else if constexpr (std::is_same_v<T, DType>) {
      return dtype_from_code(value.as_int());
    } else if constexpr (std::is_same_v<T, MemoryFormat>) {
      return memory_format_from_code(value.as_int());
    } else if constexpr (std::is_same_v<T, Device>) {
      return value.as_device();
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      return std::string_view(value.as_string());
    } else {
      return value.as<T>();
    }
  }
};

template <typename T>
struct Unbox<Span<T>> {
  [[gnu::noinline]] static SmallVector<T, 8> from(const Value& value) {
    SmallVector<T, 8> items;
    for (const Value& item : value.as<List>().items) items.push_back(Unbox<T>::from(item));
    return items;
  }
};

template <typename T>
struct Unbox<std::optional<T>> {
  static auto from(const Value& value) {
    using Held = std::optional<std::remove_cvref_t<decltype(Unbox<T>::from(value))>>;
    return value.is_none() ? Held() : Held(Unbox<T>::from(value));
  }
};

inline Value box(Value value) { return value; }
inline Value box(const Dims& values) { return make_int_list(values); }
inline Value box(const Tensors& tensors) { return make_tensor_list(tensors); }
template <typename T>
Value box(std::optional<T> value) {
  return value ? box(std::move(*value)) : Value();
}

template <typename T>
void store_results(const Call& call, T result) {
  call.output(0) = box(std::move(result));
}
template <typename... Ts>
void store_results(const Call& call, std::tuple<Ts...> results) {
  size_t next = 0;
  std::apply([&](Ts&... each) { ((call.output(next++) = box(std::move(each))), ...); }, results);
}

/// Instantiated for each C++ signature, not for each operator. `op.function` holds a `Callee`.
template <typename Callee, typename Result, typename... Parameters>
void call_unboxed(const Operator& op, const Call& call) {
  [&]<size_t... kPositions>(std::index_sequence<kPositions...>) {
    const auto function = std::bit_cast<Callee>(op.function);
    if constexpr (std::is_void_v<Result>) {
      function(Unbox<std::remove_cvref_t<Parameters>>::from(call.input(kPositions))...);
    } else {
      store_results(
          call, function(Unbox<std::remove_cvref_t<Parameters>>::from(call.input(kPositions))...));
    }
  }
  (std::index_sequence_for<Parameters...>());
}

template <typename Lambda, typename Result, typename... Parameters>
Operator::Boxed boxed_form(Result (Lambda::*)(Parameters...) const) {
  return call_unboxed<Lambda, Result, Parameters...>;
}

}  // namespace rl::ops
