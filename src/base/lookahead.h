#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/small_vector.h"

namespace rl {

/// Memory that this thread will soon use. A kernel that is bound by arithmetic fetches some of it
/// meanwhile, which then costs nothing.
class Lookahead {
 public:
  struct Range {
    const std::byte* begin = nullptr;
    const std::byte* end = nullptr;
  };

  Lookahead() : outer_(std::exchange(current_, this)) {}
  Lookahead(const Lookahead&) = delete;
  Lookahead& operator=(const Lookahead&) = delete;
  ~Lookahead() { current_ = outer_; }

  /// Null if nothing is waiting to be fetched.
  static Lookahead* current() {
    return current_ != nullptr && !current_->ranges_.empty() ? current_ : nullptr;
  }

  bool has_more() const { return !ranges_.empty(); }
  void clear() { ranges_.clear(); }
  void add(const std::byte* begin, size_t bytes) { ranges_.push_back({begin, begin + bytes}); }

  /// The caller is to fetch these. Empty if nothing is left.
  Range take(ptrdiff_t most_bytes) {
    if (ranges_.empty()) return {};
    Range& last = ranges_.back();
    const Range taken{last.begin, last.begin + std::min(most_bytes, last.end - last.begin)};
    last.begin = taken.end;
    if (last.begin == last.end) ranges_.pop_back();
    return taken;
  }

 private:
  static inline constinit thread_local Lookahead* current_ = nullptr;

  Lookahead* outer_;
  SmallVector<Range, 16> ranges_;
};

}  // namespace rl
