#pragma once

#include <numeric>

#include "torch/rushlight/arrays.h"

// The small helpers of c10.
namespace rushlight::libtorch {

template <typename T>
using intrusive_ptr = std::shared_ptr<T>;
struct intrusive_ptr_target {
  virtual ~intrusive_ptr_target() = default;
};
template <typename T, typename... Parts>
intrusive_ptr<T> make_intrusive(Parts&&... parts) {
  return std::make_shared<T>(std::forward<Parts>(parts)...);
}

template <typename T, unsigned kInline = 4>
struct SmallVector : std::vector<T> {
  using std::vector<T>::vector;
  SmallVector() = default;
  explicit SmallVector(ArrayRef<T> items) : std::vector<T>(items.vec()) {}
};
using DimVector = SmallVector<int64_t, 5>;

template <typename Items>
std::string Join(const std::string& separator, const Items& items) {
  std::ostringstream text;
  const char* before = "";
  for (const auto& item : items) text << std::exchange(before, separator.c_str()) << item;
  return text.str();
}

template <typename Numbers>
int64_t multiply_integers(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), int64_t{1}, std::multiplies<>());
}

inline int64_t maybe_wrap_dim(int64_t dim, int64_t rank, bool wrap_scalar = true) {
  const int64_t count = rank == 0 && wrap_scalar ? 1 : rank;
  TORCH_CHECK_INDEX(dim >= -count && dim < count, "dimension ", dim,
                    " is out of range for a tensor of ", rank);
  return dim < 0 ? dim + count : dim;
}

/// For `for (const auto i : irange(n))`.
template <typename T>
struct IntegerRange {
  struct iterator {
    T operator*() const { return number; }
    iterator& operator++() { return ++number, *this; }
    bool operator!=(iterator end) const { return number < end.number; }

    T number;
  };
  iterator begin() const { return {first}; }
  iterator end() const { return {past}; }

  T first;
  T past;
};
template <typename T>
IntegerRange<T> irange(T end) {
  return {T(), end};
}
template <typename First, typename T>
IntegerRange<T> irange(First begin, T end) {
  return {static_cast<T>(begin), end};
}

}  // namespace rushlight::libtorch
