#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "values/containers.h"

// What the operators on ranges, lists and strings share.
namespace rl::ops::builtin {

/// `len(range(start, stop, step))`
int64_t range_length(int64_t start, int64_t stop, int64_t step);

/// The position that `index`, which may count from the end, names in a "list" or a "string".
inline size_t checked_position(int64_t index, size_t size, std::string_view kind) {
  const uint64_t position = index < 0 ? uint64_t{size} + index : index;
  RL_CHECK(position < size, "IndexError: {} index out of range: {}, with a length of {}", kind,
           index, size);
  return position;
}

/// The positions that `[start:stop:step]` picks from a sequence.
class Slice {
 public:
  Slice(int64_t size, std::optional<int64_t> start, std::optional<int64_t> stop, int64_t step);

  int64_t count() const { return count_; }
  int64_t operator[](int64_t i) const { return start_ + i * step_; }

 private:
  int64_t start_;
  int64_t step_;
  int64_t count_;
};

Ref<List> make_string_list();

/// Appends, within the memory limit.
void append(std::string& text, std::string_view more, int64_t times = 1);

}  // namespace rl::ops::builtin
