// Finding positions: of flags, among sorted elements, and from indices.

/// For eight flags as bits: the positions of those that are set, a byte each, and their number.
struct FlagTable {
  constexpr FlagTable() {
    for (int bits = 0; bits < 256; ++bits) {
      for (uint64_t flag = 0; flag < 8; ++flag) {
        if ((bits >> flag & 1) != 0) positions[bits] |= flag << 8 * counts[bits]++;
      }
    }
  }

  uint64_t positions[256] = {};
  uint8_t counts[256] = {};
};
inline constexpr FlagTable kFlagTable;

/// Always writes eight positions, so that no branch depends on the flags.
RL_VECTOR_INLINE int64_t* find_eight_flags(uint64_t bytes, int64_t first, int64_t* positions) {
  using L = Lanes<int64_t>;
  constexpr uint64_t kLowBits = 0x7F7F7F7F7F7F7F7F;
  constexpr int64_t kShifts[] = {0, 8, 16, 24, 32, 40, 48, 56};
  const uint64_t high_bits = (((bytes & kLowBits) + kLowBits) | bytes) & ~kLowBits;
  const uint64_t bits = high_bits * 0x0002040810204081 >> 56;
  const auto found = L::all(static_cast<int64_t>(kFlagTable.positions[bits]));
#pragma GCC unroll 4
  for (int64_t i = 0; i < 8; i += L::kWidth)
    L::write((found >> L::read(kShifts + i) & 7) + first, positions + i);
  return positions + kFlagTable.counts[bits];
}

inline int64_t find_flags(const uint8_t* flags, int64_t count, int64_t first, int64_t* positions) {
  const auto eight_at = [&](int64_t start) __attribute__((always_inline)) {
    uint64_t bytes = 0;
    __builtin_memcpy(&bytes, flags + start, sizeof bytes);
    return bytes;
  };
  int64_t* next = positions;
  int64_t i = 0;
  for (; i + 64 <= count; i += 64) {
    uint64_t any = 0;
    for (int64_t j = 0; j < 64; j += 8) any |= eight_at(i + j);
    if (any == 0) continue;
    for (int64_t j = i; j < i + 64; j += 8) next = find_eight_flags(eight_at(j), first + j, next);
  }
  for (; i + 8 <= count; i += 8) next = find_eight_flags(eight_at(i), first + i, next);
  for (; i < count; ++i) {
    *next = first + i;
    next += flags[i] != 0 ? 1 : 0;
  }
  return next - positions;
}

/// The half keeps the rounded product away from whole numbers.
inline void divide_positions(int64_t* __restrict numbers, int64_t count, int64_t divisor,
                             int64_t* __restrict remainders, int64_t stride) {
  const double inverse = 1 / static_cast<double>(divisor);
  for (int64_t i = 0; i < count; ++i) {
    const auto quotient = static_cast<int64_t>((static_cast<double>(numbers[i]) + 0.5) * inverse);
    remainders[i * stride] = numbers[i] - quotient * divisor;
    numbers[i] = quotient;
  }
}

inline void space_offsets(int64_t first, int64_t step, int64_t count, int64_t* offsets) {
  for (int64_t i = 0; i < count; ++i, first += step) offsets[i] = first;
}

inline bool add_offsets(const IndexRun& given, int64_t count, int64_t* __restrict offsets) {
  const IndexRun index = given;
  const auto last = static_cast<uint64_t>(index.size - 1);
  uint64_t signs = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t value = index.values[i * index.stride];
    const auto position = static_cast<uint64_t>(value + (value >> 63 & index.wrap));
    signs |= position | (last - position);
    offsets[i] = static_cast<int64_t>(uint64_t(offsets[i]) + position * uint64_t(index.step));
  }
  return signs >> 63 == 0;
}

/// Many searches halve their intervals in step. They probe where a plain binary search does, which
/// decides the answer if there is a NaN or the elements are out of order.
template <typename T>
void search_sorted(const T* sorted, int64_t size, const T* values, int64_t count, bool right,
                   int64_t* __restrict places) {
  constexpr int64_t kBatch = 128;
  int64_t lengths[kBatch];
  int64_t middles[kBatch];
  T probes[kBatch];
  for (; count > 0; count -= kBatch, values += kBatch, places += kBatch) {
    const int64_t batch = std::min(count, kBatch);
    for (int64_t i = 0; i < batch; ++i) {
      places[i] = 0;
      lengths[i] = size;
      probes[i] = sorted[size / 2];
    }
    for (int64_t longest = size;;) {
      for (int64_t i = 0; i < batch; ++i) {
        const bool stops = right ? probes[i] > values[i] : probes[i] >= values[i];
        const int64_t goes_on = (stops ? 0 : -1) & (lengths[i] > 0 ? -1 : 0);
        places[i] += goes_on & ((lengths[i] >> 1) + 1);
        lengths[i] = (lengths[i] + goes_on) >> 1;
        const int64_t middle = places[i] + (lengths[i] >> 1);
        middles[i] = middle < size ? middle : 0;
      }
      if ((longest /= 2) == 0) break;
      for (int64_t i = 0; i < batch; ++i) probes[i] = sorted[middles[i]];
    }
  }
}
