#pragma once

#include "torch/rushlight/ivalue.h"

// Handles: their copies, and the IValues that are made of them, share their items.
namespace rushlight::libtorch {

/// An item as a `T`: a reference if the IValue holds just that.
template <typename T>
decltype(auto) item_as(const IValue& item) {
  if constexpr (std::is_same_v<T, IValue>) {
    return item;
  } else if constexpr (std::is_same_v<T, Tensor>) {
    return item.toTensor();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return item.toStringRef();
  } else {
    return item.to<T>();
  }
}

/// "int". Empty where only the items can tell.
template <typename T>
std::string annotation_of() {
  if constexpr (std::is_arithmetic_v<T>) {
    return std::is_same_v<T, bool> ? "bool" : std::is_integral_v<T> ? "int" : "float";
  }
  return std::is_same_v<T, Tensor> ? "Tensor" : std::is_same_v<T, std::string> ? "str" : "";
}

/// A place in a list or a dict, which `Reader::at` reads.
template <typename Reader, typename T>
class Position {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = T;
  using difference_type = ptrdiff_t;
  using reference = decltype(Reader::at(nullptr, 0));
  struct pointer {
    auto operator->() const { return &item; }
    T item;
  };

  Position() = default;
  Position(Contents* contents, size_t index)
      : contents_(contents), index_(static_cast<ptrdiff_t>(index)) {}

  size_t index() const { return static_cast<size_t>(index_); }
  reference operator*() const { return Reader::at(contents_, index()); }
  pointer operator->() const { return {**this}; }
  reference operator[](ptrdiff_t count) const { return *(*this + count); }
  Position& operator+=(ptrdiff_t count) { return index_ += count, *this; }
  Position& operator++() { return *this += 1; }
  Position& operator--() { return *this += -1; }
  Position operator++(int) { return std::exchange(*this, *this + 1); }
  Position operator+(ptrdiff_t count) const { return Position(*this) += count; }
  Position operator-(ptrdiff_t count) const { return *this + -count; }
  ptrdiff_t operator-(const Position& other) const { return index_ - other.index_; }
  bool operator==(const Position& other) const { return index_ == other.index_; }
  bool operator!=(const Position& other) const { return index_ != other.index_; }
  bool operator<(const Position& other) const { return index_ < other.index_; }

 private:
  Contents* contents_ = nullptr;
  ptrdiff_t index_ = 0;
};

template <typename T>
class List {
  using Items = std::vector<IValue>;
  struct Reader {
    static decltype(auto) at(Contents* contents, size_t index) {
      TORCH_CHECK(index < contents->items().size(), "the index is past the end of the list");
      return item_as<T>(contents->items()[index]);
    }
  };
  struct Number {
    operator T() const { return value; }
    T value;
  };
  using Copy = std::conditional_t<std::is_class_v<T>, T, Number>;

 public:
  using value_type = T;
  using size_type = size_t;
  using iterator = Position<Reader, T>;

  /// A copy of an item, which assignment writes to the list.
  class Reference : public Copy {
   public:
    Reference(Contents* contents, size_t index)
        : Copy(Copy{Reader::at(contents, index)}), list_(contents), index_(index) {}
    Reference(const Reference&) = default;

    T get() const { return Reader::at(list_, index_); }
    void operator=(const T& item) && {
      list_->change([&](Items& items) { items.at(index_) = IValue(item); });
    }
    void operator=(const Reference& other) && { std::move(*this) = other.get(); }

   private:
    Contents* list_;
    size_t index_;
  };

  List() : List(std::vector<T>()) {}
  List(std::initializer_list<T> items) : List(std::vector<T>(items)) {}
  explicit List(ArrayRef<T> items) : List(items.vec()) {}
  explicit List(const std::vector<T>& items)
      : contents_(std::make_shared<Contents>(Items(items.begin(), items.end()))) {
    if (!annotation_of<T>().empty()) contents_->type_name = "List[" + annotation_of<T>() + "]";
  }
  explicit List(const TypePtr& element) : List() {
    contents_->type_name = "List[" + element->annotation_str() + "]";
  }
  explicit List(SharedContents contents) : contents_(std::move(contents)) {}

  size_t size() const { return contents_->items().size(); }
  bool empty() const { return size() == 0; }
  iterator begin() const { return {contents_.get(), 0}; }
  iterator end() const { return {contents_.get(), size()}; }
  decltype(auto) get(size_t index) const& { return Reader::at(contents_.get(), index); }
  T get(size_t index) && { return Reader::at(contents_.get(), index); }
  Reference operator[](size_t index) const { return {contents_.get(), index}; }
  std::vector<T> vec() const { return std::vector<T>(begin(), end()); }
  List copy() const { return List(vec()); }
  bool is(const List& other) const { return contents_ == other.contents_; }
  TypePtr elementType() const { return IValue(*this).type()->getElementType(); }
  friend bool operator==(const List& a, const List& b) { return IValue(a) == IValue(b); }
  friend bool operator!=(const List& a, const List& b) { return !(a == b); }

  void set(size_t index, const T& item) const { (*this)[index] = item; }
  void push_back(const T& item) const { insert(end(), item); }
  template <typename... Parts>
  void emplace_back(Parts&&... parts) const {
    push_back(T(std::forward<Parts>(parts)...));
  }
  iterator insert(iterator place, const T& item) const {
    IValue added(item);
    contents_->change(
        [&](Items& items) { items.insert(items.begin() + (place - begin()), std::move(added)); });
    return place;
  }
  iterator erase(iterator place) const {
    TORCH_CHECK(place.index() < size(), "the list has no such item");
    contents_->change([&](Items& items) { items.erase(items.begin() + (place - begin())); });
    return place;
  }
  void append(const List& more) const {
    const Items added = more.contents_->items();
    contents_->change([&](Items& items) { items.insert(items.end(), added.begin(), added.end()); });
  }
  void resize(size_t count, const T& item = T()) const {
    contents_->change([&](Items& items) { items.resize(count, IValue(item)); });
  }
  T extract(size_t index) const { return Reader::at(contents_.get(), index); }
  void pop_back() const { erase(end() - 1); }
  void clear() const {
    contents_->change([](Items& items) { items.clear(); });
  }
  void reserve(size_t count) const { contents_->items().reserve(count); }

 private:
  friend IValue;

  SharedContents contents_;
};

/// In order of insertion, and searched from end to end.
template <typename Key, typename Item>
class Dict {
  using Items = std::vector<IValue>;

 public:
  class Entry {
   public:
    Entry(Contents* contents, size_t index) : dict_(contents), slot_(2 * index) {}
    static const Entry at(Contents* contents, size_t index) { return {contents, index}; }

    decltype(auto) key() const { return item_as<Key>(dict_->items().at(slot_)); }
    decltype(auto) value() const { return item_as<Item>(dict_->items().at(slot_ + 1)); }
    void setValue(const Item& item) const {
      dict_->change([&](Items& items) { items.at(slot_ + 1) = IValue(item); });
    }

   private:
    Contents* dict_;
    size_t slot_;
  };
  using key_type = Key;
  using mapped_type = Item;
  using iterator = Position<Entry, Entry>;

  Dict() : Dict(std::make_shared<Contents>()) {
    if (annotation_of<Key>().empty() || annotation_of<Item>().empty()) return;
    contents_->type_name = "Dict[" + annotation_of<Key>() + ", " + annotation_of<Item>() + "]";
  }
  Dict(const TypePtr& key, const TypePtr& item) : Dict() {
    contents_->type_name = DictType::create(key, item)->annotation_str();
  }
  explicit Dict(SharedContents contents) : contents_(std::move(contents)) {}

  size_t size() const { return contents_->items().size() / 2; }
  bool empty() const { return size() == 0; }
  iterator begin() const { return {contents_.get(), 0}; }
  iterator end() const { return {contents_.get(), size()}; }
  iterator find(const Key& key) const {
    const IValue wanted(key);
    const Items& items = contents_->items();
    size_t index = 0;
    while (2 * index < items.size() && !wanted.is_same_key(items[2 * index])) ++index;
    return {contents_.get(), index};
  }
  bool contains(const Key& key) const { return find(key) != end(); }
  Item at(const Key& key) const {
    const iterator found = find(key);
    TORCH_CHECK(found != end(), "the dict has no key ", IValue(key));
    return found->value();
  }
  Dict copy() const { return Dict(std::make_shared<Contents>(contents_->items())); }
  bool is(const Dict& other) const { return contents_ == other.contents_; }
  TypePtr keyType() const { return IValue(*this).type()->getKeyType(); }
  TypePtr valueType() const { return IValue(*this).type()->getValueType(); }

  template <typename GivenKey>
  std::pair<iterator, bool> insert(const GivenKey& given, const Item& item) const {
    const Key key(given);
    const iterator place = find(key);
    if (place != end()) return {place, false};
    contents_->change([&](Items& items) {
      items.insert(items.end(), {IValue(key), IValue(item)});
    });
    return {place, true};
  }
  template <typename GivenKey>
  std::pair<iterator, bool> insert_or_assign(const GivenKey& key, const Item& item) const {
    const std::pair<iterator, bool> outcome = insert(key, item);
    if (!outcome.second) outcome.first->setValue(item);
    return outcome;
  }
  void erase(iterator place) const { erase(Key(place->key())); }
  size_t erase(const Key& key) const {
    if (!contains(key)) return 0;
    const ptrdiff_t slot = 2 * (find(key) - begin());
    contents_->change(
        [&](Items& items) { items.erase(items.begin() + slot, items.begin() + slot + 2); });
    return 1;
  }
  void clear() const {
    contents_->change([](Items& items) { items.clear(); });
  }
  void reserve(size_t count) const { contents_->items().reserve(2 * count); }

 private:
  friend IValue;

  SharedContents contents_;
};

namespace impl {
using GenericList = List<IValue>;
using GenericDict = Dict<IValue, IValue>;

template <typename T>
List<T> toTypedList(const GenericList& list) {
  return IValue(list).to<List<T>>();
}
template <typename Key, typename Item>
Dict<Key, Item> toTypedDict(const GenericDict& dict) {
  return IValue(dict).to<Dict<Key, Item>>();
}
template <typename T>
GenericList toList(const List<T>& list) {
  return IValue(list).toList();
}
template <typename Key, typename Item>
GenericDict toGenericDict(const Dict<Key, Item>& dict) {
  return IValue(dict).toGenericDict();
}
}  // namespace impl

inline bool IValue::equals(const IValue& other) const {
  if (kind_ != other.kind_) return false;
  if (isTensor()) return tensor_.eq(other.tensor_).is_nonzero();
  if (isDouble()) return toDouble() == other.toDouble();
  if (!contents_) return mirrors(other.leaf_);
  const auto is_like = [](const IValue& a, const IValue& b) {
    return a.isSameIdentity(b) || a == b;
  };
  const std::vector<IValue>& items = contents()->items();
  const std::vector<IValue>& theirs = other.contents()->items();
  if (items.size() != theirs.size()) return false;
  if (!isGenericDict()) return std::equal(items.begin(), items.end(), theirs.begin(), is_like);
  const impl::GenericDict table = other.toGenericDict();
  for (size_t i = 0; i < items.size(); i += 2) {
    if (!table.contains(items[i]) || !is_like(items[i + 1], table.at(items[i]))) return false;
  }
  return true;
}

inline IValue IValue::deepcopy() const {
  if (isTensor()) return tensor_.clone();
  TORCH_CHECK(!isObject(), "an object cannot be copied: clone its module");
  if (!contents_) return *this;
  IValue copy(kind_, {});
  copy.contents_->type_name = type_name();
  for (const IValue& item : contents()->items())
    copy.contents_->own_items().push_back(item.deepcopy());
  return copy;
}

inline intrusive_ptr<ivalue::Tuple> ivalue::Tuple::create(std::vector<IValue> elements) {
  const auto contents = std::make_shared<Contents>(std::move(elements));
  return {contents, &contents->as_tuple};
}
inline const ivalue::TupleElements& ivalue::Tuple::elements() const { return contents_->items(); }
inline size_t ivalue::Tuple::size() const { return elements().size(); }

inline IValue::IValue(const intrusive_ptr<ivalue::Tuple>& tuple)
    : kind_(Kind::kTuple), contents_(tuple, tuple->contents_) {}
inline const ivalue::Tuple& IValue::toTupleRef() const { return *toTuple(); }
inline intrusive_ptr<ivalue::Tuple> IValue::toTuple() const {
  return {contents_, &expect(Kind::kTuple, "a tuple").contents_->as_tuple};
}
inline List<IValue> IValue::toList() const { return to<List<IValue>>(); }
inline List<Tensor> IValue::toTensorList() const { return to<List<Tensor>>(); }
inline List<int64_t> IValue::toIntList() const { return to<List<int64_t>>(); }
inline List<double> IValue::toDoubleList() const { return to<List<double>>(); }
inline List<bool> IValue::toBoolList() const { return to<List<bool>>(); }
inline Dict<IValue, IValue> IValue::toGenericDict() const { return to<Dict<IValue, IValue>>(); }

}  // namespace rushlight::libtorch
