#pragma once

#include <any>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include "torch/rushlight/tensor.h"

// Containers here are the host's own, and are copied into a call and out of it.
namespace rushlight::libtorch {

class IValue;
namespace jit {
class Module;
}

/// Copies share their items.
template <typename T>
class List {
 public:
  List() = default;
  List(std::initializer_list<T> items) : List(std::vector<T>(items)) {}
  explicit List(std::vector<T> items) { *items_ = std::move(items); }

  size_t size() const { return items_->size(); }
  bool empty() const { return items_->empty(); }
  auto begin() const { return items_->begin(); }
  auto end() const { return items_->end(); }
  T get(size_t index) const { return (*this)[index]; }
  decltype(auto) operator[](size_t index) const {
    if (index >= size()) throw Error("the index is past the end of the list");
    return (*items_)[index];
  }
  void push_back(T item) const { items_->push_back(std::move(item)); }
  void reserve(size_t count) const { items_->reserve(count); }
  const std::vector<T>& vec() const& { return *items_; }
  std::vector<T> vec() && { return *items_; }

 private:
  std::shared_ptr<std::vector<T>> items_ = std::make_shared<std::vector<T>>();
};

/// In order of insertion, and searched from end to end. Copies share their entries.
template <typename Key, typename Item>
class Dict {
 public:
  struct Entry {
    const Key& key() const { return first; }
    const Item& value() const { return second; }

    Key first;
    Item second;
  };
  using iterator = typename std::vector<Entry>::iterator;

  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }
  iterator begin() const { return entries_.begin(); }
  iterator end() const { return entries_.end(); }
  iterator find(const Key& key) const;
  bool contains(const Key& key) const { return find(key) != end(); }
  Item at(const Key& key) const {
    const auto found = find(key);
    if (found == end()) throw Error("the dict has no such key");
    return found->second;
  }
  void insert(Key key, Item item) const {
    if (!contains(key)) entries_.push_back({std::move(key), std::move(item)});
  }
  void insert_or_assign(Key key, Item item) const {
    if (const auto found = find(key); found != end()) {
      found->second = std::move(item);
    } else {
      entries_.push_back({std::move(key), std::move(item)});
    }
  }

 private:
  friend IValue;

  List<Entry> entries_;
};

namespace ivalue {

class Tuple {
 public:
  static std::shared_ptr<Tuple> create(std::vector<IValue> elements);
  template <typename... Items>
  static std::shared_ptr<Tuple> create(const Items&... items) {
    return create(std::vector<IValue>{IValue(items)...});
  }

  const std::vector<IValue>& elements() const { return elements_; }
  size_t size() const;

 private:
  std::vector<IValue> elements_;
};

}  // namespace ivalue

class IValue {
 public:
  IValue() = default;
  IValue(std::nullopt_t) {}
  template <typename T>
  requires std::is_arithmetic_v<T> IValue(T number) : IValue(Scalar(number).native()) {}
  IValue(const Scalar& number) : IValue(number.native()) {}
  IValue(std::string text) : IValue(Value(std::move(text))) {}
  IValue(const char* text) : IValue(std::string(text)) {}
  IValue(Device device) : IValue(Value(device.native())) {}
  IValue(ScalarType dtype) : IValue(static_cast<int64_t>(dtype)) {}
  IValue(Tensor tensor)
      : kind_(tensor.defined() ? Kind::kTensor : Kind::kNone), tensor_(std::move(tensor)) {}
  template <typename T>
  IValue(const optional<T>& maybe) : IValue(maybe ? IValue(*maybe) : IValue()) {}
  IValue(std::shared_ptr<ivalue::Tuple> tuple) : kind_(Kind::kTuple), held_(std::move(tuple)) {}
  template <typename... Items>
  IValue(const std::tuple<Items...>& items)
      : IValue(std::apply([](const auto&... each) { return ivalue::Tuple::create(each...); },
                          items)) {}
  template <typename T>
  IValue(const List<T>& items) : IValue(items.vec()) {}
  template <typename T>
  IValue(ArrayRef<T> items) : IValue(items.vec()) {}
  template <typename T>
  IValue(const std::vector<T>& items)
      : kind_(Kind::kList), held_(List<IValue>(std::vector<IValue>(items.begin(), items.end()))) {}
  template <typename Key, typename Item>
  IValue(const Dict<Key, Item>& entries) {
    take_entries(entries);
  }
  template <typename Key, typename Item>
  IValue(const std::unordered_map<Key, Item>& entries) {
    take_entries(entries);
  }
  explicit IValue(const Value& native);

  Value native() const;

  bool isNone() const { return kind_ == Kind::kNone; }
  bool isBool() const { return kind_ == Kind::kBool; }
  bool isInt() const { return kind_ == Kind::kInt; }
  bool isDouble() const { return kind_ == Kind::kFloat; }
  bool isString() const { return kind_ == Kind::kString; }
  bool isDevice() const { return kind_ == Kind::kDevice; }
  bool isTensor() const { return kind_ == Kind::kTensor; }
  bool isTuple() const { return kind_ == Kind::kTuple; }
  bool isList() const { return kind_ == Kind::kList; }
  bool isTensorList() const {
    return isList() && (leaf_.is_none() ? native() : leaf_).type_name() == "List[Tensor]";
  }
  bool isGenericDict() const { return kind_ == Kind::kDict; }
  bool isModule() const { return kind_ == Kind::kModule; }

  bool toBool() const { return expect(Kind::kBool, "a bool").leaf_.as_bool(); }
  int64_t toInt() const { return expect(Kind::kInt, "an int").leaf_.as_int(); }
  double toDouble() const { return expect(Kind::kFloat, "a float").leaf_.as_float(); }
  const std::string& toStringRef() const {
    return expect(Kind::kString, "a string").leaf_.as_string();
  }
  Device toDevice() const { return expect(Kind::kDevice, "a device").leaf_.as_device(); }
  const Tensor& toTensor() const& { return expect(Kind::kTensor, "a tensor").tensor_; }
  Tensor toTensor() && { return expect(Kind::kTensor, "a tensor").tensor_; }
  std::shared_ptr<ivalue::Tuple> toTuple() const {
    return held<std::shared_ptr<ivalue::Tuple>>(Kind::kTuple, "a tuple");
  }
  const ivalue::Tuple& toTupleRef() const { return *toTuple(); }
  List<IValue> toList() const { return held<List<IValue>>(Kind::kList, "a list"); }
  ArrayRef<IValue> toListRef() const { return held<List<IValue>>(Kind::kList, "a list").vec(); }
  Dict<IValue, IValue> toGenericDict() const {
    return held<Dict<IValue, IValue>>(Kind::kDict, "a dict");
  }
  std::vector<Tensor> toTensorVector() const { return vector_of<Tensor>(); }
  std::vector<int64_t> toIntVector() const { return vector_of<int64_t>(); }
  std::vector<double> toDoubleVector() const { return vector_of<double>(); }
  List<Tensor> toTensorList() const { return List<Tensor>(toTensorVector()); }
  List<int64_t> toIntList() const { return List<int64_t>(toIntVector()); }
  List<double> toDoubleList() const { return List<double>(toDoubleVector()); }
  jit::Module toModule() const;

  template <typename T>
  T to() const {
    if constexpr (std::is_same_v<T, Tensor>) {
      return toTensor();
    } else if constexpr (std::is_same_v<T, bool>) {
      return toBool();
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(toInt());
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(toDouble());
    } else if constexpr (std::is_same_v<T, std::string>) {
      return toStringRef();
    } else {
      return vector_of<typename T::value_type>();
    }
  }

  /// As keys of a dict: strings and numbers by value, tensors by identity.
  bool is_same_key(const IValue& other) const {
    if (kind_ != other.kind_) return false;
    return isTensor()   ? tensor_.is_same(other.tensor_)
           : isString() ? toStringRef() == other.toStringRef()
                        : native().to_string() == other.native().to_string();
  }

  friend std::ostream& operator<<(std::ostream& stream, const IValue& value) {
    return stream << (value.isString() ? value.toStringRef() : value.native().to_string());
  }

 private:
  friend jit::Module;
  using Kind = Value::Kind;

  /// A container that a call returned. It is taken apart when the host first looks into it, so
  /// that the call itself does not reach the heap.
  struct Returned {
    std::once_flag once;
    std::atomic<bool> is_open{false};
    std::any contents;
  };

  const std::any& contents() const;

  const IValue& expect(Kind wanted, const char* description) const {
    if (kind_ == wanted) return *this;
    throw Error(std::string("expected ") + description + ", but got " + native().type_name());
  }
  template <typename T>
  const T& held(Kind wanted, const char* description) const {
    const T* contents = std::any_cast<T>(&expect(wanted, description).contents());
    if (contents == nullptr) throw Error("only `attr` can give a submodule");
    return *contents;
  }
  template <typename T>
  std::vector<T> vector_of() const {
    std::vector<T> items;
    for (const IValue& item : toListRef()) items.push_back(item.to<T>());
    return items;
  }
  template <typename Entries>
  void take_entries(const Entries& entries) {
    const Dict<IValue, IValue> dict;
    for (const auto& entry : entries) {
      dict.entries_.push_back({IValue(entry.first), IValue(entry.second)});
    }
    kind_ = Kind::kDict;
    held_ = dict;
  }

  Kind kind_ = Kind::kNone;
  Value leaf_;
  Tensor tensor_;
  /// A container, or a module.
  std::any held_;
  std::shared_ptr<Returned> returned_;
};

inline IValue::IValue(const Value& native) : kind_(native.kind()), leaf_(native) {
  if (isTensor()) tensor_ = native.as_tensor();
  if (isGenericDict() || native.is_sequence())
    returned_ = std::allocate_shared<Returned>(PoolAllocator<Returned>());
}

inline const std::any& IValue::contents() const {
  if (!returned_) return held_;
  std::call_once(returned_->once, [&] {
    IValue opened;
    if (isGenericDict()) {
      opened.take_entries(leaf_.entries());
    } else {
      std::vector<IValue> items;
      for (const Value& item : leaf_.items()) items.emplace_back(item);
      opened = isList() ? IValue(items) : IValue(ivalue::Tuple::create(std::move(items)));
    }
    returned_->contents = std::move(opened.held_);
    returned_->is_open = true;
  });
  return returned_->contents;
}

inline Value IValue::native() const {
  if (isTensor()) return tensor_.native();
  if (returned_ && !returned_->is_open) return leaf_;
  if (isGenericDict()) {
    std::vector<std::pair<Value, Value>, PoolAllocator<std::pair<Value, Value>>> entries;
    for (const auto& entry : toGenericDict()) {
      entries.emplace_back(entry.key().native(), entry.value().native());
    }
    return Value::dict(entries);
  }
  if (!isList() && !isTuple()) return leaf_;
  std::vector<Value, PoolAllocator<Value>> items;
  for (const IValue& item : isList() ? toListRef() : ArrayRef<IValue>(toTupleRef().elements())) {
    items.push_back(item.native());
  }
  return isList() ? Value::list(items) : Value::tuple(items);
}

inline std::shared_ptr<ivalue::Tuple> ivalue::Tuple::create(std::vector<IValue> elements) {
  auto tuple = std::make_shared<Tuple>();
  tuple->elements_ = std::move(elements);
  return tuple;
}

inline size_t ivalue::Tuple::size() const { return elements_.size(); }

template <typename Key, typename Item>
typename Dict<Key, Item>::iterator Dict<Key, Item>::find(const Key& key) const {
  const IValue wanted(key);
  return std::find_if(begin(), end(),
                      [&](const Entry& entry) { return wanted.is_same_key(entry.first); });
}

}  // namespace rushlight::libtorch
