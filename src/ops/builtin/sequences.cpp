#include "ops/builtin/sequences.h"

#include <algorithm>

namespace rl::ops::builtin {

int64_t range_length(int64_t start, int64_t stop, int64_t step) {
  RL_CHECK(step != 0, "ValueError: the step of range() must not be zero");
  if (step > 0 ? start >= stop : start <= stop) return 0;
  const uint64_t distance = static_cast<uint64_t>(std::max(start, stop)) - std::min(start, stop);
  const uint64_t stride = step > 0 ? step : -static_cast<uint64_t>(step);
  return static_cast<int64_t>(std::min<uint64_t>((distance - 1) / stride + 1, INT64_MAX));
}

Slice::Slice(int64_t size, std::optional<int64_t> start, std::optional<int64_t> stop, int64_t step)
    : step_(step) {
  RL_CHECK(step != 0, "ValueError: slice step cannot be zero");
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = low + size;
  const auto bound = [&](std::optional<int64_t> given, int64_t otherwise) {
    // Old archives write an absent bound as the largest int, whichever way the slice runs.
    if (!given || (*given == INT64_MAX && step < 0)) return otherwise;
    return std::clamp(*given < 0 ? *given + size : *given, low, high);
  };
  start_ = bound(start, step > 0 ? low : high);
  count_ = range_length(start_, bound(stop, step > 0 ? high : low), step);
}

Ref<List> make_string_list() {
  static const TypePtr type = Type::list(string_type());
  return make_ref<List>(type);
}

void append(std::string& text, std::string_view more, int64_t times) {
  if (times <= 0 || more.empty()) return;
  size_t size = 0;
  if (__builtin_mul_overflow(more.size(), times, &size) ||
      __builtin_add_overflow(size, text.size(), &size)) {
    size = SIZE_MAX;
  }
  if (size > text.capacity()) {
    size = std::max(size, 2 * text.capacity());
    check_memory(size);
    text.reserve(size);
  }
  for (int64_t i = 0; i < times; ++i) text += more;
}

}  // namespace rl::ops::builtin
