// Loads and stores at the end of a row, and the last step of a sum.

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

/// Calls `body(start)` for whole vectors that cover at least kLanes floats. The last may overlap
/// the one before it, so `body` must not read what it writes.
template <typename Body>
RL_VECTOR_INLINE void for_each_vector(int64_t count, const Body& body) {
  for (int64_t start = 0; start < count; start += kLanes) body(std::min(start, count - kLanes));
}

/// A Finish for one vector of columns.
class VectorFinish {
 public:
  // Adding -0 changes no number, not even a zero's sign.
  RL_VECTOR_INLINE VectorFinish(const Finish& finish, int64_t column)
      : scale_(finish.scale != nullptr ? load(finish.scale + column) : splat(1)),
        bias_(finish.bias != nullptr ? load(finish.bias + column) : splat(-0.F)),
        finish_(finish) {}

  /// For the vector that lies `offset` into the output.
  RL_VECTOR_INLINE Vec operator()(Vec sum, int64_t offset) const {
    sum = sum * scale_ + bias_;
    if (finish_.residual != nullptr) sum = sum + load(finish_.residual + offset);
    return at_most(at_least(sum, splat(finish_.lowest)), splat(finish_.highest));
  }

 private:
  Vec scale_;
  Vec bias_;
  const Finish& finish_;
};

RL_VECTOR_INLINE bool is_inside(int64_t position, int64_t size) {
  return static_cast<uint64_t>(position) < static_cast<uint64_t>(size);
}
