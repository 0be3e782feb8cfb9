// Loads and stores at the end of a row.

/// A stretch of at most one vector. With kWhole it is known to be a whole one.
template <bool kWhole>
struct Stretch {
  RL_VECTOR_INLINE Vec read(const float* row, float rest = 0) const {
    return kWhole ? load(row + start) : load_part(row + start, count, rest);
  }
  RL_VECTOR_INLINE void write(Vec value, float* row) const {
    kWhole ? store(value, row + start) : store_part(value, row + start, count);
  }

  int64_t start;
  int64_t count;
};

/// Calls `body(stretch)` along a row of `count` floats.
template <int kUnrolling = 1, typename Body>
RL_VECTOR_INLINE void for_each_stretch(int64_t count, const Body& body) {
  int64_t start = 0;
  for (; kUnrolling > 1 && start + kUnrolling * kLanes <= count; start += kUnrolling * kLanes) {
#pragma GCC unroll 4
    for (int i = 0; i < kUnrolling; ++i) body(Stretch<true>{start + i * kLanes, kLanes});
  }
  for (; start + kLanes <= count; start += kLanes) body(Stretch<true>{start, kLanes});
  if (start < count) body(Stretch<false>{start, count - start});
}

/// Calls `body(start)` for whole vectors that cover at least kWidth elements. The last may overlap
/// the one before it, so `body` must not read what it writes.
template <int64_t kWidth = kLanes, typename Body>
RL_VECTOR_INLINE void for_each_vector(int64_t count, const Body& body) {
  for (int64_t start = 0; start < count; start += kWidth) body(std::min(start, count - kWidth));
}

RL_VECTOR_INLINE bool is_inside(int64_t position, int64_t size) {
  return static_cast<uint64_t>(position) < static_cast<uint64_t>(size);
}
