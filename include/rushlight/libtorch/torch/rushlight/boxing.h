#pragma once

#include "torch/rushlight/containers.h"

// Between the C++ signature of a kernel and the values of a call.
namespace rushlight::libtorch::detail {

template <typename Function>
struct SignatureOf : SignatureOf<decltype(&Function::operator())> {};
template <typename Result, typename... Parameters>
struct SignatureOf<Result (*)(Parameters...)> {
  using Pointer = Result (*)(Parameters...);
};
template <typename Result, typename... Parameters>
struct SignatureOf<Result (*)(Parameters...) noexcept> : SignatureOf<Result (*)(Parameters...)> {};
template <typename Class, typename Result, typename... Parameters>
struct SignatureOf<Result (Class::*)(Parameters...)> : SignatureOf<Result (*)(Parameters...)> {};
template <typename Class, typename Result, typename... Parameters>
struct SignatureOf<Result (Class::*)(Parameters...) const>
    : SignatureOf<Result (*)(Parameters...)> {};

/// How a schema spells `T`, and what holds a `T` for the length of a call.
template <typename T>
struct Boxing {
  using Owner = T;

  static std::string spelling() {
    if constexpr (std::is_same_v<T, Tensor>) return "Tensor";
    if constexpr (std::is_same_v<T, bool>) return "bool";
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) return "int";
    if constexpr (std::is_floating_point_v<T>) return "float";
    if constexpr (kIsComplex<T>) return "complex";
    if constexpr (std::is_same_v<T, Scalar>) return "Scalar";
    if constexpr (std::is_same_v<T, Device>) return "Device";
    if constexpr (std::is_same_v<T, Generator>) return "Generator";
    return std::is_convertible_v<T, std::string_view> ? "str" : "Any";
  }
};
template <typename T>
std::string spelling_of() {
  return Boxing<std::decay_t<T>>::spelling();
}

template <typename T, typename Holder>
struct ListBoxing {
  using Owner = Holder;
  static std::string spelling() { return spelling_of<T>() + "[]"; }
};
template <typename T>
struct Boxing<List<T>> : ListBoxing<T, List<T>> {};
template <typename T>
struct Boxing<std::vector<T>> : ListBoxing<T, std::vector<T>> {};
template <typename T>
struct Boxing<ArrayRef<T>> : ListBoxing<T, std::vector<T>> {};
template <typename T, size_t kSize>
struct Boxing<std::array<T, kSize>> : ListBoxing<T, std::array<T, kSize>> {};
template <typename T>
struct Boxing<optional<T>> {
  using Owner = optional<typename Boxing<T>::Owner>;
  static std::string spelling() { return spelling_of<T>() + "?"; }
};
template <typename T>
struct Boxing<OptionalArrayRef<T>> : Boxing<optional<ArrayRef<T>>> {};
template <typename Key, typename Item>
struct Boxing<Dict<Key, Item>> {
  using Owner = Dict<Key, Item>;
  static std::string spelling() {
    return "Dict(" + spelling_of<Key>() + ", " + spelling_of<Item>() + ")";
  }
};

inline std::string in_parentheses(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return "(" + text + ")";
}
template <typename... Items>
struct Boxing<std::tuple<Items...>> {
  using Owner = std::tuple<Items...>;
  static std::string spelling() { return in_parentheses({spelling_of<Items>()...}); }
};
template <>
struct Boxing<void> {
  static std::string spelling() { return "()"; }
};

template <typename Parameter>
using OwnerOf = typename Boxing<std::decay_t<Parameter>>::Owner;

template <typename Parameter, typename Owner>
decltype(auto) as_parameter(Owner& owner) {
  if constexpr (std::is_same_v<std::decay_t<Parameter>, Owner>) {
    return static_cast<Parameter&&>(owner);
  } else {
    return std::decay_t<Parameter>(owner);
  }
}

template <typename Pointer>
struct Unboxed;
template <typename Result, typename... Parameters>
struct Unboxed<Result (*)(Parameters...)> {
  static OperatorSchema signature() {
    return {{{"", spelling_of<Parameters>(), false}...}, {{"", spelling_of<Result>(), false}}};
  }

  template <typename Function>
  static Value call(Function& function, Span<Value> arguments) {
    TORCH_CHECK(arguments.size() == sizeof...(Parameters), "the kernel takes ",
                sizeof...(Parameters), " arguments, but its schema has ", arguments.size());
    return call(function, arguments, std::index_sequence_for<Parameters...>());
  }

 private:
  template <typename Function, size_t... kPositions>
  static Value call(Function& function, Span<Value> arguments, std::index_sequence<kPositions...>) {
    const std::array<IValue, sizeof...(Parameters)> given{IValue(arguments[kPositions])...};
    [[maybe_unused]] std::tuple<OwnerOf<Parameters>...> owners{
        given[kPositions].template to<OwnerOf<Parameters>>()...};
    Value result;
    if constexpr (std::is_void_v<Result>) {
      function(as_parameter<Parameters>(std::get<kPositions>(owners))...);
    } else {
      result = IValue(function(as_parameter<Parameters>(std::get<kPositions>(owners))...)).native();
    }
    for (size_t i = 0; i < given.size(); ++i) given[i].write_back(arguments[i]);
    return result;
  }
};

}  // namespace rushlight::libtorch::detail
