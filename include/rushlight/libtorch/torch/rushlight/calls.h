#pragma once

#include <tuple>

#include "torch/rushlight/options.h"
#include "torch/rushlight/utilities.h"

// How the functions and methods reach the operators.
namespace rushlight::libtorch {

class Generator;
class Tensor;
using TensorList = ArrayRef<Tensor>;
template <typename T>
class List;
using PooledValues = std::vector<Value, PoolAllocator<Value>>;

/// Anything that an operator takes.
struct Operand {
  template <typename T, If<std::is_arithmetic_v<T>> = 0>
  Operand(T number) : value(number) {}
  template <typename T, If<std::is_enum_v<T>> = 0>
  Operand(T code) : value(static_cast<int64_t>(code)) {}
  Operand(Value given) : value(std::move(given)) {}
  Operand(const Scalar& number) : value(number.native()) {}
  Operand(const Tensor& tensor);
  Operand(std::string_view text) : value(std::string(text)) {}
  Operand(const char* text) : value(text) {}
  Operand(Device device) : value(device.native()) {}
  Operand(const Generator& generator);
  template <typename T>
  Operand(const optional<T>& maybe) : value(maybe ? Operand(*maybe).value : Value()) {}
  Operand(IntArrayRef numbers) : value(Value::ints(numbers)) {}
  template <typename T>
  Operand(ArrayRef<T> items) {
    PooledValues values;
    values.reserve(items.size());
    for (const T& item : items) values.push_back(Operand(item).value);
    value = Value::list(values);
  }
  template <typename T>
  Operand(const List<T>& items) : Operand(ArrayRef<T>(items.vec())) {}

  Value value;
};

using Operands = std::initializer_list<Operand>;
/// The names of the last operands.
using OperandNames = std::initializer_list<const char*>;

inline Value call_with(std::string_view name, Operands operands, OperandNames names,
                       const TensorOptions& options = {}) {
  return translated([&] {
    const Operand* next = operands.begin();
    PooledValues values;
    values.reserve(operands.size());
    while (next != operands.end() - names.size()) values.push_back(next++->value);
    std::vector<Keyword, PoolAllocator<Keyword>> keywords;
    for (const char* keyword : names) keywords.push_back({keyword, next++->value});
    if (options.has_memory_format() && !keywords.empty() &&
        keywords.back().name == "memory_format") {
      TORCH_CHECK(keywords.back().value.is_none(), "the memory format is given twice");
      keywords.back().value = Operand(options.memory_format_opt()).value;
    }
    if (options.has_dtype()) keywords.push_back({"dtype", *options.native_dtype()});
    if (options.has_device()) keywords.push_back({"device", *options.native_device()});
    return call_operator(name, values, keywords);
  });
}

template <typename T>
struct Unpacked {
  static T from(Value value) {
    if constexpr (std::is_same_v<T, Tensor>) {
      return value.is_none() ? T() : T(value.take_tensor());
    } else if constexpr (std::is_same_v<T, Scalar>) {
      return Scalar(std::move(value));
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(value.as_int());
    } else if constexpr (!std::is_void_v<T>) {
      return Scalar(std::move(value)).to<T>();
    }
  }
};
template <typename T>
struct Unpacked<std::vector<T>> {
  static std::vector<T> from(const Value& value) {
    std::vector<T> items;
    for (const Value& item : value.items()) items.push_back(Unpacked<T>::from(item));
    return items;
  }
};
template <typename... Items>
struct Unpacked<std::tuple<Items...>> {
  static std::tuple<Items...> from(const Value& value) {
    return from(value, std::index_sequence_for<Items...>());
  }
  template <size_t... kPositions>
  static std::tuple<Items...> from(const Value& value, std::index_sequence<kPositions...>) {
    return {Unpacked<Items>::from(value.at(kPositions))...};
  }
};

template <typename Result>
Result operate(std::string_view name, Operands operands, OperandNames names = {}) {
  return translated([&] { return Unpacked<Result>::from(call_with(name, operands, names)); });
}

/// Any operator, with its overload chosen as in script.
template <typename Result = Tensor, typename... Arguments>
Result run_operator(std::string_view name, const Arguments&... arguments) {
  return operate<Result>(name, {Operand(arguments)...});
}

inline Tensor& write_to(const Tensor& target, std::string_view name, Operands operands,
                        OperandNames names = {}) {
  call_with(name, operands, names);
  return const_cast<Tensor&>(target);
}

inline Tensor make_with(const TensorOptions& options, std::string_view name, Operands operands,
                        OperandNames names = {});

}  // namespace rushlight::libtorch
