#pragma once

#include <new>
#include <utility>

#include "base/memory.h"
#include "base/span.h"

namespace rl {

/// A vector whose first `kInline` elements need no allocation.
template <typename T, size_t kInline>
class SmallVector {
 public:
  using value_type = T;

  SmallVector() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the buffer
  explicit SmallVector(uint64_t count, const T& value = T()) { resize(count, value); }
  SmallVector(std::initializer_list<T> items) { append(items); }
  SmallVector(Span<T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { discard(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      discard();
      take(other);
    }
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t i) { return data_[i]; }
  const T& operator[](size_t i) const { return data_[i]; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void reserve(uint64_t capacity) {
    if (capacity > capacity_) [[unlikely]] {
      grow(capacity);
    }
  }
  void push_back(T value) {
    reserve(size_ + 1);
    new (data_ + size_++) T(std::move(value));
  }
  void pop_back() { data_[--size_].~T(); }
  /// `items` must lie outside this vector.
  void append(Span<T> items) {
    reserve(size_ + items.size());
    T* next = end();
    for (const T& item : items) new (next++) T(item);
    size_ += items.size();
  }
  void resize(uint64_t count, const T& value = T()) {
    reserve(count);
    for (size_t i = count; i < size_; ++i) data_[i].~T();
    for (size_t i = size_; i < count; ++i) new (data_ + i) T(value);
    size_ = count;
  }
  void clear() {
    for (T& item : *this) item.~T();
    size_ = 0;
  }
  void insert_at(size_t position, T value) {
    push_back(std::move(value));
    for (size_t i = size_ - 1; i > position; --i) std::swap(data_[i], data_[i - 1]);
  }
  /// On the heap it moves the nearer end, so a vector serves as a queue too.
  void erase_at(size_t position) {
    if (is_on_heap() && position < size_ / 2) {
      for (size_t i = position; i > 0; --i) data_[i] = std::move(data_[i - 1]);
      (data_++)->~T();
      --size_;
      --capacity_;
      ++skipped_;
      return;
    }
    for (size_t i = position; i + 1 < size_; ++i) data_[i] = std::move(data_[i + 1]);
    pop_back();
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return Span<T>(a) == Span<T>(b);
  }

 private:
  // T may be a pointer.
  static constexpr size_t kItemBytes = sizeof(T[1]);

  T* inline_data() { return reinterpret_cast<T*>(inline_); }
  bool is_on_heap() { return data_ != inline_data(); }

  [[gnu::noinline]] void grow(uint64_t least) {
    const uint64_t capacity = least > 2 * capacity_ ? least : 2 * capacity_;
    const size_t count = size_;
    T* larger = static_cast<T*>(allocate_array(capacity, kItemBytes));
    for (size_t i = 0; i < count; ++i) new (larger + i) T(std::move(data_[i]));
    discard();
    data_ = larger;
    size_ = count;
    capacity_ = capacity;
    skipped_ = 0;
  }
  void discard() {
    clear();
    if (is_on_heap()) deallocate(data_ - skipped_, (skipped_ + capacity_) * kItemBytes);
  }
  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = std::exchange(other.capacity_, kInline);
    if (other.is_on_heap()) {
      skipped_ = other.skipped_;
      data_ = std::exchange(other.data_, other.inline_data());
      other.size_ = 0;
    } else {
      data_ = inline_data();
      for (size_t i = 0; i < size_; ++i) new (data_ + i) T(std::move(other.data_[i]));
      other.clear();
    }
  }

  T* data_ = inline_data();
  size_t size_ = 0;
  size_t capacity_ = kInline;
  union {
    alignas(T) std::byte inline_[kInline * kItemBytes];
    /// On the heap: the places of the block that lie before `data_`.
    size_t skipped_;
  };
};

/// Sizes or strides.
using Dims = SmallVector<int64_t, 6>;

}  // namespace rl
