// Sums and maxima of rows of a table.

/// `count` elements of a table, up to a vector of them.
template <typename T, typename Stored>
RL_VECTOR_INLINE Vector<T> read_entries(const Stored* from, int64_t count) {
  if (count == Lanes<T>::kWidth) return read_whole(from);
  if constexpr (std::is_same_v<T, Stored>) {
    return Lanes<T>::read_part(from, count);
  } else {
    Stored narrow[kLanes] = {};
    std::copy_n(from, count, narrow);
    return read_whole(narrow);
  }
}

template <typename T, typename Stored, bool kTakesMaxima>
class BagFiller {
 public:
  RL_VECTOR_INLINE explicit BagFiller(const Bagging<T>& bagging) : job_(bagging) {}

  RL_VECTOR_INLINE const int64_t* fill() {
    if constexpr (kIsCommon) {
      if (is_narrow_product()) {
        using HalfRow = typename VectorOf<T, kWidth / 2>::Type;
        if (job_.width == 1) return fill_narrow_product<T>();
        return job_.width <= kWidth / 2 ? fill_narrow_product<HalfRow>()
                                        : fill_narrow_product<Vector<T>>();
      }
    }
    for (int64_t bag = job_.begin; bag < job_.end; ++bag) {
      first_ = job_.offsets[bag];
      end_ = bag + 1 < job_.offset_count ? job_.offsets[bag + 1] : job_.index_count;
      out_ = job_.out + bag * job_.width;
      if (!fill_bag()) return job_.indices + first_;
    }
    return nullptr;
  }

 private:
  static constexpr int64_t kWidth = Lanes<T>::kWidth;
  static constexpr int64_t kLineBytes = 64;
  static constexpr bool kIsCommon = std::is_same_v<Stored, float> && !kTakesMaxima;

  RL_VECTOR_INLINE const Stored* table() const { return static_cast<const Stored*>(job_.table); }

  /// As a sparse matrix times a few columns that stay in cache, where each instruction counts.
  RL_VECTOR_INLINE bool is_narrow_product() const {
    constexpr int64_t kCachedElements = 1 << 18;
    return job_.width <= kWidth && job_.weights != nullptr && job_.bags.skipped < 0 &&
           job_.bags.mode == prims::mixing::Bags::kSum && job_.end < job_.offset_count &&
           job_.row_stride > 0 && job_.entries * job_.row_stride <= kCachedElements;
  }

  /// A row is read and written with whatever follows it, since a masked move costs a whole vector.
  template <typename Row>
  RL_VECTOR_INLINE const int64_t* fill_narrow_product() const {
    constexpr int64_t kMoved = sizeof(Row) / sizeof(T[1]);
    const int64_t width = job_.width;
    const int64_t whole_rows = std::max<int64_t>(job_.entries - (kMoved - width), 0);
    int64_t position = job_.offsets[job_.begin];
    for (int64_t bag = job_.begin; bag < job_.end; ++bag) {
      Row total = {};
      for (const int64_t end = job_.offsets[bag + 1]; position < end; ++position) {
        const int64_t index = job_.indices[position];
        Row row;
        if (is_inside(index, whole_rows)) [[likely]] {
          __builtin_memcpy(&row, table() + index * job_.row_stride, sizeof row);
        } else if (is_inside(index, job_.entries)) {
          const Vector<T> last = Lanes<T>::read_part(table() + index * job_.row_stride, width);
          __builtin_memcpy(&row, &last, sizeof row);
        } else {
          return job_.indices + position;
        }
        total += row * job_.weights[position];
      }
      if ((job_.end - bag) * width >= kMoved) [[likely]] {
        __builtin_memcpy(job_.out + bag * width, &total, sizeof total);
      } else {
        Vector<T> last = {};
        __builtin_memcpy(&last, &total, sizeof total);
        Lanes<T>::write_part(last, job_.out + bag * width, width);
      }
    }
    return nullptr;
  }

  RL_VECTOR_INLINE bool fill_bag() {
    const int64_t width = job_.width;
    if (width < kWidth) return fill_columns<1>(width, 0);
    bool is_valid = true;
    int64_t column = 0;
    while (is_valid && column < width) {
      // The last columns may overlap those before them.
      const auto take = [&](auto vectors) __attribute__((always_inline)) {
        is_valid = fill_columns<vectors>(kWidth, std::min(column, width - vectors * kWidth));
        column += vectors * kWidth;
      };
      const auto fits = [&](int64_t vectors) {
        return width >= vectors * kWidth && 2 * (width - column) > vectors * kWidth;
      };
      if (kIsCommon && fits(8)) {
        take(std::integral_constant<int, 8>());
      } else if (fits(4)) {
        take(std::integral_constant<int, 4>());
      } else if (kIsCommon && fits(2)) {
        take(std::integral_constant<int, 2>());
      } else {
        take(std::integral_constant<int, 1>());
      }
    }
    return is_valid;
  }

  template <int kBytes>
  RL_VECTOR_INLINE void fetch_ahead(int64_t position, int64_t column) const {
    constexpr int64_t kAhead = std::clamp<int64_t>(4096 / kBytes, 8, 32);
    const auto index = uint64_t(job_.indices[std::min(position + kAhead, job_.index_count - 1)]);
    for (int64_t at = 0; at < kBytes; at += kLineBytes)
      prefetch_at(table(), index * job_.row_stride + column + at / sizeof(Stored));
  }

  /// At a bad index it moves `first_` there, and returns false.
  template <int kVectors>
  RL_VECTOR_INLINE bool fill_columns(int64_t lanes, int64_t column) {
    Vector<T> totals[kVectors] = {};
    int64_t size = 0;
    for (int64_t position = first_; position < end_; ++position) {
      fetch_ahead<kVectors * kWidth * sizeof(Stored)>(position, column);
      const int64_t index = job_.indices[position];
      if (!is_inside(index, job_.entries)) [[unlikely]] {
        first_ = position;
        return false;
      }
      if (index == job_.bags.skipped) continue;
      const Stored* const row = table() + index * job_.row_stride + column;
      const Vector<T> weight = Lanes<T>::all(job_.weights != nullptr ? job_.weights[position] : 1);
      for (int i = 0; i < kVectors; ++i) {
        const Vector<T> x = read_entries<T>(row + i * kWidth, lanes);
        if constexpr (kTakesMaxima) {
          totals[i] = size == 0 ? x : (x > totals[i] ? x : totals[i]);
        } else {
          totals[i] = Lanes<T>::fused(x, weight, totals[i]);
        }
      }
      ++size;
    }
    const bool divides = job_.bags.mode == prims::mixing::Bags::kMean && size > 0;
    for (int i = 0; i < kVectors; ++i) {
      const Vector<T> value = divides ? totals[i] / T(size) : totals[i];
      T* const out = out_ + column + i * kWidth;
      lanes == kWidth ? Lanes<T>::write(value, out) : Lanes<T>::write_part(value, out, lanes);
    }
    return true;
  }

  const Bagging<T> job_;
  int64_t first_ = 0;
  int64_t end_ = 0;
  T* out_ = nullptr;
};

template <typename T, typename Stored>
const int64_t* fill_bags(const Bagging<T>& bagging) {
  return bagging.bags.mode == prims::mixing::Bags::kMax
             ? BagFiller<T, Stored, true>(bagging).fill()
             : BagFiller<T, Stored, false>(bagging).fill();
}
