#pragma once

#include <cstdint>

#include "base/error.h"

namespace rl {

inline int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  RL_CHECK(!__builtin_add_overflow(a, b, &sum), "size overflows 64 bits: {} + {}", a, b);
  return sum;
}

inline int64_t checked_mul(int64_t a, int64_t b) {
  int64_t product = 0;
  RL_CHECK(!__builtin_mul_overflow(a, b, &product), "size overflows 64 bits: {} * {}", a, b);
  return product;
}

/// For a bound, which past that is as good as none.
constexpr size_t at_most_size_max(uint64_t bound) { return bound < SIZE_MAX ? bound : SIZE_MAX; }

/// For a >= 0 and b > 0.
constexpr int64_t ceil_div(int64_t a, int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }
constexpr int64_t round_up(int64_t a, int64_t multiple) { return ceil_div(a, multiple) * multiple; }

}  // namespace rl
