#pragma once

#include <any>
#include <unordered_map>

#include "torch/rushlight/contents.h"
#include "torch/rushlight/printing.h"
#include "torch/rushlight/types.h"

namespace rushlight::libtorch {

template <typename Key, typename Item>
class Dict;
namespace jit {
class Module;
}

class IValue {
 public:
  IValue() = default;
  IValue(nullopt_t) {}
  template <typename T, If<kIsNumber<T>> = 0>
  IValue(T number) : IValue(Scalar(number)) {}
  IValue(const Scalar& number) : IValue(number.native()) {}
  IValue(std::string text) : IValue(Value(std::move(text))) {}
  IValue(const char* text) : IValue(std::string(text)) {}
  IValue(std::string_view text) : IValue(std::string(text)) {}
  IValue(Device device) : IValue(Value(device.native())) {}
  IValue(ScalarType dtype) : IValue(static_cast<int64_t>(dtype)) {}
  IValue(Layout layout) : IValue(static_cast<int64_t>(layout)) {}
  IValue(MemoryFormat format) : IValue(static_cast<int64_t>(format)) {}
  IValue(const Generator& generator) : IValue(generator.native()) {}
  IValue(TypeMeta dtype) : IValue(dtype.toScalarType()) {}
  IValue(Tensor tensor) : kind_(Kind::kTensor), tensor_(std::move(tensor)) {}
  template <typename T>
  IValue(const optional<T>& maybe) : IValue(maybe ? IValue(*maybe) : IValue()) {}
  IValue(const intrusive_ptr<ivalue::Tuple>& tuple);
  template <typename... Items>
  IValue(const std::tuple<Items...>& items)
      : IValue(Kind::kTuple,
               std::apply([](const auto&... each) { return std::vector<IValue>{IValue(each)...}; },
                          items)) {}
  template <typename T>
  IValue(const List<T>& items) : kind_(Kind::kList), contents_(items.contents_) {}
  template <typename T>
  IValue(ArrayRef<T> items) : IValue(List<T>(items)) {}
  template <typename T>
  IValue(const std::vector<T>& items) : IValue(List<T>(items)) {}
  template <typename T, size_t kSize>
  IValue(const std::array<T, kSize>& items) : IValue(std::vector<T>(items.begin(), items.end())) {}
  template <typename Key, typename Item>
  IValue(const Dict<Key, Item>& entries) : kind_(Kind::kDict), contents_(entries.contents_) {}
  template <typename Key, typename Item>
  IValue(const std::unordered_map<Key, Item>& entries) : IValue(Kind::kDict, {}) {
    for (const auto& entry : entries) {
      contents_->own_items().emplace_back(entry.first);
      contents_->own_items().emplace_back(entry.second);
    }
  }
  explicit IValue(const Value& native) : kind_(native.kind()), leaf_(native) {
    if (isTensor()) tensor_ = native.as_tensor();
    if (isGenericDict() || native.is_sequence())
      contents_ = std::allocate_shared<Contents>(PoolAllocator<Contents>(), native);
  }

  Value native() const;
  /// Takes in what has been written to `native`, which was made from this.
  void follow(const Value& native) const;
  /// Whether it has the same numbers, the same texts and the very same tensors.
  bool mirrors(const Value& native) const;
  /// Makes each container in it a part of an attribute.
  void settle_in(const std::weak_ptr<Home>& home) const;
  bool is_container() const { return contents_ != nullptr; }
  void set_original(const Value& original, const std::weak_ptr<Lender>& lender) const {
    if (!original.is_none()) contents_->set_original(original, lender);
  }
  /// For a copy of an attribute that a call returned, those of the attribute.
  const SharedContents& contents() const {
    return contents_ && contents_->attribute() ? contents_->attribute() : contents_;
  }
  bool has_home() const { return contents_ && !contents()->home.expired(); }
  /// After a call that was given `native`, which was made from this.
  void take_back(const Value& native) const {
    if (!contents_ || mirrors(native)) return;
    follow(native);
    if (const auto attribute = contents()->home.lock()) attribute->store();
  }
  /// After a kernel that was given this, which was made from `native`.
  void write_back(const Value& native) const {
    if ((isList() || isGenericDict()) && !mirrors(native)) native.assign_contents(this->native());
  }

  bool isNone() const { return kind_ == Kind::kNone; }
  bool isBool() const { return kind_ == Kind::kBool; }
  bool isInt() const { return kind_ == Kind::kInt; }
  bool isDouble() const { return kind_ == Kind::kFloat; }
  bool isComplexDouble() const { return kind_ == Kind::kComplex; }
  bool isScalar() const { return isBool() || isInt() || isDouble() || isComplexDouble(); }
  bool isString() const { return kind_ == Kind::kString; }
  bool isDevice() const { return kind_ == Kind::kDevice; }
  bool isTensor() const { return kind_ == Kind::kTensor; }
  bool isTuple() const { return kind_ == Kind::kTuple; }
  bool isList() const { return kind_ == Kind::kList; }
  bool isTensorList() const { return isList() && type_name() == "List[Tensor]"; }
  bool isIntList() const { return isList() && type_name() == "List[int]"; }
  bool isDoubleList() const { return isList() && type_name() == "List[float]"; }
  bool isBoolList() const { return isList() && type_name() == "List[bool]"; }
  bool isGenericDict() const { return kind_ == Kind::kDict; }
  bool isModule() const { return kind_ == Kind::kModule; }
  bool isEnum() const { return kind_ == Kind::kEnum; }
  bool isFuture() const { return kind_ == Kind::kFuture; }
  bool isObject() const { return isModule() || kind_ == Kind::kObject; }
  TypePtr type() const { return Type::spelled(type_name()); }
  std::string tagKind() const {
    // In the order of Value::Kind.
    static constexpr const char* kTags[] = {"None",          "Bool",   "Int",         "Double",
                                            "ComplexDouble", "String", "Device",      "Tensor",
                                            "GenericList",   "Tuple",  "GenericDict", "Object",
                                            "Object",        "Enum",   "Future"};
    return kTags[static_cast<size_t>(kind_)];
  }

  bool toBool() const { return expect(Kind::kBool, "a bool").leaf_.as_bool(); }
  int64_t toInt() const { return expect(Kind::kInt, "an int").leaf_.as_int(); }
  int64_t toSymInt() const { return toInt(); }
  double toDouble() const { return expect(Kind::kFloat, "a float").leaf_.as_float(); }
  Scalar toScalar() const {
    return Scalar((isScalar() ? *this : expect(Kind::kInt, "a number")).leaf_);
  }
  ScalarType toScalarType() const { return static_cast<ScalarType>(toInt()); }
  const std::string& toStringRef() const {
    return expect(Kind::kString, "a string").leaf_.as_string();
  }
  std::string_view toStringView() const { return toStringRef(); }
  /// Stands for the pointer that libtorch gives.
  struct Text {
    const Text* operator->() const { return this; }
    const std::string& operator*() const { return string(); }
    const std::string& string() const { return value.as_string(); }

    Value value;
  };
  Text toString() const { return {expect(Kind::kString, "a string").leaf_}; }
  Device toDevice() const { return expect(Kind::kDevice, "a device").leaf_.as_device(); }
  const Tensor& toTensor() const& { return expect(Kind::kTensor, "a tensor").tensor_; }
  Tensor& toTensor() & { return const_cast<Tensor&>(std::as_const(*this).toTensor()); }
  Tensor toTensor() && { return std::as_const(*this).toTensor(); }
  intrusive_ptr<ivalue::Tuple> toTuple() const;
  const ivalue::Tuple& toTupleRef() const;
  ArrayRef<IValue> toListRef() const { return list_contents()->items(); }
  List<IValue> toList() const;
  List<Tensor> toTensorList() const;
  List<int64_t> toIntList() const;
  List<double> toDoubleList() const;
  List<bool> toBoolList() const;
  Dict<IValue, IValue> toGenericDict() const;
  std::vector<Tensor> toTensorVector() const { return to<std::vector<Tensor>>(); }
  std::vector<int64_t> toIntVector() const { return to<std::vector<int64_t>>(); }
  DimVector toDimVector() const { return DimVector(IntArrayRef(toIntVector())); }
  std::vector<double> toDoubleVector() const { return to<std::vector<double>>(); }
  jit::Module toModule() const;

  template <typename T>
  T to() const {
    if constexpr (std::is_same_v<T, IValue>) {
      return *this;
    } else if constexpr (std::is_same_v<T, Tensor>) {
      return toTensor();
    } else if constexpr (std::is_same_v<T, bool>) {
      return toBool();
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(toInt());
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(toDouble());
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
      return toStringRef();
    } else if constexpr (std::is_same_v<T, Device>) {
      return toDevice();
    } else if constexpr (std::is_same_v<T, Scalar>) {
      return toScalar();
    } else if constexpr (kIsComplex<T>) {
      return toScalar().to<T>();
    } else if constexpr (std::is_same_v<T, Generator>) {
      return Generator(native());
    } else {
      return as(static_cast<T*>(nullptr));
    }
  }
  template <typename T>
  optional<T> toOptional() const {
    return to<optional<T>>();
  }

  /// As keys of a dict: strings and numbers by value, tensors by identity.
  bool is_same_key(const IValue& other) const {
    return isTensor() ? other.isTensor() && tensor_.is_same(other.tensor_)
                      : mirrors(other.native());
  }

  bool isSameIdentity(const IValue& other) const {
    if (contents_ || other.contents_) return contents() == other.contents();
    return isNone() || isBool() || isTensor() ? is_same_key(other) : leaf_.is(other.leaf_);
  }
  /// With its own containers and tensors.
  IValue deepcopy() const;

  friend bool operator==(const IValue& a, const IValue& b) { return a.equals(b); }
  friend bool operator!=(const IValue& a, const IValue& b) { return !a.equals(b); }
  friend std::ostream& operator<<(std::ostream& stream, const IValue& value) {
    if (value.isTensor()) return stream << value.tensor_;
    return stream << (value.isString() ? value.toStringRef() : value.native().to_string());
  }

 private:
  friend jit::Module;
  using Kind = Value::Kind;

  IValue(Kind kind, std::vector<IValue> items)
      : kind_(kind), contents_(std::make_shared<Contents>(std::move(items))) {}

  bool equals(const IValue& other) const;
  std::string type_name() const {
    if (isTensor()) return "Tensor";
    if (contents_ && !contents_->type_name.empty()) return contents_->type_name;
    return (leaf_.is_none() ? native() : leaf_).type_name();
  }
  const IValue& expect(Kind wanted, const char* description) const {
    TORCH_CHECK(kind_ == wanted, "expected ", description, ", but got ", type_name());
    return *this;
  }
  const SharedContents& list_contents() const { return expect(Kind::kList, "a list").contents(); }

  template <typename T>
  optional<T> as(optional<T>*) const {
    return isNone() ? nullopt : optional<T>(to<T>());
  }
  template <typename T>
  List<T> as(List<T>*) const {
    // Looking at an item checks the type.
    if (!toListRef().empty()) toListRef().front().to<T>();
    return List<T>(list_contents());
  }
  template <typename T>
  std::vector<T> as(std::vector<T>*) const {
    return to<List<T>>().vec();
  }
  template <typename T, size_t kSize>
  std::array<T, kSize> as(std::array<T, kSize>*) const {
    const ArrayRef<IValue> items = toListRef();
    TORCH_CHECK(items.size() == kSize, "the list has ", items.size(), " items, not ", kSize);
    std::array<T, kSize> converted;
    for (size_t i = 0; i < kSize; ++i) converted[i] = items[i].to<T>();
    return converted;
  }
  template <typename Key, typename Item>
  Dict<Key, Item> as(Dict<Key, Item>*) const {
    return Dict<Key, Item>(expect(Kind::kDict, "a dict").contents());
  }
  template <typename... Items>
  std::tuple<Items...> as(std::tuple<Items...>*) const {
    const std::vector<IValue>& items = expect(Kind::kTuple, "a tuple").contents_->items();
    TORCH_CHECK(items.size() == sizeof...(Items), "the tuple has ", items.size(), " items");
    const IValue* next = items.data();
    const auto take = [&]() -> const IValue& { return *next++; };
    return std::tuple<Items...>{take().template to<Items>()...};
  }

  Kind kind_ = Kind::kNone;
  Value leaf_;
  Tensor tensor_;
  SharedContents contents_;
  /// Of a submodule that `attr` gave.
  std::any module_;
};

inline std::vector<IValue> ivalue::TupleElements::vec() const { return *this; }

inline Contents::Contents() : is_open_(true) {}

inline Contents::Contents(std::vector<IValue> items) : items_{std::move(items)}, is_open_(true) {}

inline Contents::Contents(Value returned) : returned_(std::move(returned)), is_open_(false) {}

/// The items of a list or a tuple, or the keys and values of a dict in turn.
inline std::vector<Value> parts_of(const Value& container) {
  if (container.is_sequence()) return container.items();
  std::vector<Value> parts;
  for (const auto& [key, item] : container.entries()) parts.insert(parts.end(), {key, item});
  return parts;
}

inline ivalue::TupleElements& Contents::own_items() {
  if (is_open_) return items_;
  std::call_once(once_, [&] {
    const bool is_tuple = returned_.kind() == Value::Kind::kTuple;
    const auto lender = lender_.lock();
    if (lender && !is_tuple) attribute_ = lender->attribute_contents(original_);
    for (const Value& part : attribute_ ? std::vector<Value>() : parts_of(returned_)) {
      items_.emplace_back(part);
      if (lender && is_tuple) items_.back().set_original(original_.at(items_.size() - 1), lender);
    }
    is_open_ = true;
  });
  return items_;
}

inline Value IValue::native() const {
  if (isTensor()) return Operand(tensor_).value;
  if (!contents_) return leaf_;
  if (const Value* unopened = contents()->unopened()) return *unopened;
  const std::vector<IValue>& items = contents()->items();
  if (isGenericDict()) {
    std::vector<std::pair<Value, Value>, PoolAllocator<std::pair<Value, Value>>> entries;
    for (size_t i = 0; i < items.size(); i += 2) {
      entries.emplace_back(items[i].native(), items[i + 1].native());
    }
    return Value::dict(entries);
  }
  PooledValues values;
  for (const IValue& item : items) values.push_back(item.native());
  return isList() ? Value::list(values) : Value::tuple(values);
}

inline bool IValue::mirrors(const Value& native) const {
  if (isTensor()) return tensor_.defined() ? native.is(tensor_.native()) : native.is_none();
  if (kind_ != native.kind()) return false;
  if (isNone() || (!contents_ && leaf_.is(native))) return true;
  if (isBool()) return toBool() == native.as_bool();
  if (isInt()) return toInt() == native.as_int();
  if (isDouble())
    return toDouble() == native.as_float() ||
           (std::isnan(toDouble()) && std::isnan(native.as_float()));
  if (isString()) return toStringRef() == native.as_string();
  if (isDevice()) return leaf_.as_device() == native.as_device();
  if (isComplexDouble()) return leaf_.as_complex() == native.as_complex();
  if (!contents_) return false;
  if (contents()->unopened() != nullptr && contents()->unopened()->is(native)) return true;
  const std::vector<IValue>& items = contents()->own_items();
  const size_t step = isGenericDict() ? 2 : 1;
  if (items.size() != native.size() * step) return false;
  try {
    for (size_t i = 0; i < items.size(); i += step) {
      if (!items[i + step - 1].mirrors(native.at(step == 2 ? items[i].native() : Value(i))))
        return false;
    }
  } catch (const rushlight::Error&) {
    return false;  // A key has gone.
  }
  return true;
}

inline void IValue::follow(const Value& native) const {
  if (!contents_ || kind_ != native.kind() || mirrors(native)) return;
  std::vector<IValue>& items = contents()->own_items();
  const std::vector<Value> parts = parts_of(native);
  items.resize(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    if (isTuple()) {
      items[i].follow(parts[i]);
    } else if (!items[i].mirrors(parts[i])) {
      items[i] = IValue(parts[i]);
    }
  }
}

inline void IValue::settle_in(const std::weak_ptr<Home>& home) const {
  if (!contents_) return;
  contents()->home = home;
  for (const IValue& item : contents()->own_items()) item.settle_in(home);
}

}  // namespace rushlight::libtorch
