#pragma once

#include <algorithm>
#include <array>

#include "torch/rushlight/errors.h"

namespace rushlight::libtorch {

template <typename T>
class ArrayRef : public Span<T> {
 public:
  ArrayRef() = default;
  ArrayRef(const T& item) : Span<T>(&item, size_t{1}) {}
  ArrayRef(const T* data, size_t size) : Span<T>(data, size) {}
  template <typename U, If<std::is_same_v<U, T>> = 0>
  ArrayRef(const T* first, const U* end) : Span<T>(first, end) {}
  template <typename Items,
            If<std::is_convertible_v<decltype(std::declval<const Items&>().data()), const T*>> = 0>
  ArrayRef(const Items& items) : Span<T>(items.data(), items.size()) {}
  template <size_t kSize>
  ArrayRef(const T (&items)[kSize]) : Span<T>(&items[0], kSize) {}
  ArrayRef(const std::initializer_list<T>& items) : Span<T>(items) {}

  std::vector<T> vec() const { return std::vector<T>(this->begin(), this->end()); }
  auto rbegin() const { return std::make_reverse_iterator(this->end()); }
  auto rend() const { return std::make_reverse_iterator(this->begin()); }
  const T& at(size_t index) const { return slice(index, 1).front(); }
  ArrayRef slice(size_t start, size_t count) const {
    TORCH_CHECK(start <= this->size() && count <= this->size() - start,
                "the index is past the end of the array");
    return this->subspan(start, count);
  }
  ArrayRef slice(size_t start) const { return slice(start, this->size() - start); }
  bool equals(ArrayRef other) const {
    return std::equal(this->begin(), this->end(), other.begin(), other.end());
  }
  friend bool operator==(ArrayRef a, ArrayRef b) { return a.equals(b); }
  friend bool operator!=(ArrayRef a, ArrayRef b) { return !a.equals(b); }
  friend std::ostream& operator<<(std::ostream& stream, ArrayRef items) {
    stream << '[';
    for (const T& item : items) stream << (&item == items.data() ? "" : ", ") << item;
    return stream << ']';
  }
};
using IntArrayRef = ArrayRef<int64_t>;
/// No size is symbolic here.
using SymInt = int64_t;
using SymIntArrayRef = IntArrayRef;

template <typename T>
class OptionalArrayRef : public optional<ArrayRef<T>> {
  using Base = optional<ArrayRef<T>>;

 public:
  OptionalArrayRef() = default;
  OptionalArrayRef(nullopt_t) {}
  OptionalArrayRef(const Base& items) : Base(items) {}
  OptionalArrayRef(const optional<std::vector<T>>& items) : Base(items) {}
  OptionalArrayRef(const T& item) : Base(ArrayRef<T>(item)) {}
  OptionalArrayRef(const std::initializer_list<T>& items) : Base(ArrayRef<T>(items)) {}
  template <typename Items, If<std::is_convertible_v<const Items&, Span<T>>> = 0>
  OptionalArrayRef(const Items& items) : Base(ArrayRef<T>(items)) {}
};
using OptionalIntArrayRef = OptionalArrayRef<int64_t>;

}  // namespace rushlight::libtorch
