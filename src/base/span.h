#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace rl {

/// A read-only view of an array, for parameters. Unlike std::span it accepts `{1, 2}` and compares
/// by content. One made from braces dies at the end of its statement.
template <typename T>
class Span {
 public:
  constexpr Span() = default;
  // A template, so that `{0, 1}` is never a null pointer and a size.
  template <std::same_as<T> U>
  constexpr Span(const U* data, size_t size) : data_(data), size_(size) {}
  constexpr Span(const std::initializer_list<T>& items) : size_(items.size()) {
    data_ = items.begin();
  }
  template <typename Container>
  requires requires(const Container& c) {
    { c.data() } -> std::convertible_to<const T*>;
  }
  constexpr Span(const Container& items) : data_(items.data()), size_(items.size()) {}

  constexpr const T* data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* begin() const { return data_; }
  constexpr const T* end() const { return data_ + size_; }
  constexpr const T& operator[](size_t i) const { return data_[i]; }
  constexpr const T& front() const { return data_[0]; }
  constexpr const T& back() const { return data_[size_ - 1]; }
  constexpr Span first(size_t count) const { return Span(data_, count); }
  constexpr Span last(size_t count) const { return Span(end() - count, count); }
  constexpr Span drop_front(size_t count) const { return last(size_ - count); }
  constexpr Span drop_back(size_t count) const { return first(size_ - count); }

  friend constexpr bool operator==(Span a, Span b) {
    if (a.size_ != b.size_) return false;
    for (size_t i = 0; i < a.size_; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }

 private:
  const T* data_ = nullptr;
  size_t size_ = 0;
};

using Ints = Span<int64_t>;

}  // namespace rl
