#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#if __cplusplus >= 202002L
#include <span>
#endif

namespace rushlight {

/// A read-only view of items that lie in a row. It converts from and to a std::span, and as an
/// argument it can be written in braces: `{1, 512}`.
template <typename T>
class Span {
  template <typename Pointer>
  using IfItems =
      std::enable_if_t<std::is_same_v<Pointer, T*> || std::is_same_v<Pointer, const T*>>;
  template <typename Iterator>
  using IfPosition = IfItems<decltype(&*std::declval<Iterator>())>;

 public:
  using value_type = T;
  using size_type = size_t;
  using iterator = const T*;
  using const_iterator = const T*;

  constexpr Span() = default;
  // Templates, so that `{0, 1}` is never a null pointer and a size.
  template <typename Iterator, typename = IfPosition<Iterator>>
  constexpr Span(Iterator first, size_t size) : data_(address_of(first)), size_(size) {}
  template <typename Iterator, typename = IfPosition<Iterator>>
  constexpr Span(Iterator first, Iterator end) : Span(first, static_cast<size_t>(end - first)) {}
  template <typename Items, typename = IfItems<decltype(std::data(std::declval<const Items&>()))>>
  constexpr Span(const Items& items) : data_(std::data(items)), size_(std::size(items)) {}
  constexpr Span(const std::initializer_list<T>& items) : Span(items.begin(), items.size()) {}

  constexpr const T* data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr size_t size_bytes() const { return size_ * sizeof(T); }
  constexpr bool empty() const { return size_ == 0; }
  constexpr iterator begin() const { return data_; }
  constexpr iterator end() const { return data_ + size_; }
  constexpr auto rbegin() const { return std::make_reverse_iterator(end()); }
  constexpr auto rend() const { return std::make_reverse_iterator(begin()); }
  constexpr const T& operator[](size_t index) const { return data_[index]; }
  constexpr const T& front() const { return data_[0]; }
  constexpr const T& back() const { return data_[size_ - 1]; }
  constexpr Span first(size_t count) const { return subspan(0, count); }
  constexpr Span last(size_t count) const { return subspan(size_ - count); }
  constexpr Span subspan(size_t start) const { return subspan(start, size_ - start); }
  constexpr Span subspan(size_t start, size_t count) const { return Span(data_ + start, count); }

 private:
  template <typename Iterator>
  static constexpr const T* address_of(Iterator position) {
    if constexpr (std::is_pointer_v<Iterator>) {
      return position;
    } else {
      return position.operator->();
    }
  }

  const T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace rushlight

#if __cplusplus >= 202002L
template <typename T>
inline constexpr bool std::ranges::enable_borrowed_range<rushlight::Span<T>> = true;
#endif
