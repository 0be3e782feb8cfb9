// Sort keys: making, counting and ranking them.

/// The two zeros get one key, and every NaN the largest.
template <typename Key, typename T>
RL_VECTOR_INLINE Key key_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr Key kLargest = std::numeric_limits<Key>::max();
    constexpr Key kInfinite = __builtin_bit_cast(Key, std::numeric_limits<T>::infinity());
    const Key bits = __builtin_bit_cast(Key, value);
    const Key size = bits & kLargest;
    const Key signed_size = bits < 0 ? -size : size;
    return size > kInfinite ? kLargest : signed_size;
  } else if constexpr (sizeof(T) == 1) {
    return value != 0 ? 1 : 0;
  } else {
    return value;
  }
}

template <typename T, typename Key>
void make_keys(const T* __restrict values, int64_t count, bool descending, Key* __restrict keys) {
  const Key flip = descending ? -1 : 0;
  for (int64_t i = 0; i < count; ++i) keys[i] = key_of<Key>(values[i]) ^ flip;
}

/// For each lane, the sum of `test(key)`, which is -1 where it holds.
template <typename Key, typename Test>
RL_VECTOR_INLINE Vector<Key> tally(const Key* key, const Key* end, const Test& test) {
  Vector<Key> even{};
  Vector<Key> odd{};
  for (; end - key >= 2; key += 2) {
    even += test(Lanes<Key>::all(key[0]));
    odd += test(Lanes<Key>::all(key[1]));
  }
  if (key != end) even += test(Lanes<Key>::all(key[0]));
  return even + odd;
}

/// A key's rank is the number of smaller ones, and of equal ones before it.
template <typename Key>
void order_few(const Key* keys, int64_t count, int64_t* order) {
  using L = Lanes<Key>;
  using V = Vector<Key>;
  V lanes{};
  for (int lane = 0; lane < L::kWidth; ++lane) lanes[lane] = lane;
  for (int64_t start = 0; start < count; start += L::kWidth) {
    const int64_t end = std::min(start + L::kWidth, count);
    const V own = L::read(keys + start);
    V ranks = L::all(static_cast<Key>(start));
    ranks += tally(
        keys, keys + start, [&](V key) __attribute__((always_inline)) { return V(key > own); });
    ranks -= tally(
        keys + end,
        keys + count, [&](V key) __attribute__((always_inline)) { return V(key < own); });
    V place{};
    for (int64_t i = start; i < end; ++i, place += 1) {
      const V key = L::all(keys[i]);
      ranks -= place < lanes ? V(key <= own) : V(key < own);
    }
    Key each[L::kWidth];
    L::write(ranks, each);
    for (int64_t i = start; i < end; ++i) order[each[i - start]] = i;
  }
}

template <typename Key>
int64_t count_less(const Key* keys, int64_t count, Key bound) {
  using L = Lanes<Key>;
  constexpr int64_t kStep = 2 * L::kWidth;
  constexpr int64_t kMostAtOnce = int64_t{1} << 30;
  int64_t total = 0;
  int64_t i = 0;
  while (i + kStep <= count) {
    Vector<Key> even{};
    Vector<Key> odd{};
    for (const int64_t end = std::min(count, i + kMostAtOnce); i + kStep <= end; i += kStep) {
      even -= Vector<Key>(L::read(keys + i) < bound);
      odd -= Vector<Key>(L::read(keys + i + L::kWidth) < bound);
    }
    Key sums[L::kWidth];
    L::write(even + odd, sums);
    Key sum = 0;
    for (const Key each : sums) sum += each;
    total += sum;
  }
  int32_t rest = 0;
  for (; i < count; ++i) rest += keys[i] < bound ? 1 : 0;
  return total + rest;
}

template <typename Key>
void column_minima(const Key* keys, int64_t rows, int64_t columns, Key* minima) {
  using L = Lanes<Key>;
  constexpr int64_t kRowsAtOnce = 8;
  std::copy_n(keys, columns, minima);
  for (int64_t first = 1; first < rows; first += kRowsAtOnce) {
    const int64_t end = std::min(first + kRowsAtOnce, rows);
    for (int64_t column = 0; column < columns; column += L::kWidth) {
      Vector<Key> least = L::read(minima + column);
      for (int64_t row = first; row < end; ++row) {
        const Vector<Key> key = L::read(keys + row * columns + column);
        least = key < least ? key : least;
      }
      L::write(least, minima + column);
    }
  }
}

template <typename Key>
void flag_between(const Key* __restrict keys, int64_t count, Key low, Key high,
                  uint8_t* __restrict flags) {
  using Bits = std::make_unsigned_t<Key>;
  const Bits width = Bits(high) - Bits(low);
  for (int64_t i = 0; i < count; ++i) flags[i] = Bits(keys[i]) - Bits(low) <= width ? 1 : 0;
}

template <typename Key>
KeySpread<Key> spread_of(const Key* keys, int64_t count) {
  const Key first = keys[0];
  Key least = first;
  Key most = first;
  Key differences = 0;
  for (int64_t i = 0; i < count; ++i) {
    const Key key = keys[i];
    least = key < least ? key : least;
    most = key > most ? key : most;
    differences |= key ^ first;
  }
  return {least, most, differences};
}

template <typename Key>
void pack_keys(const Key* __restrict keys, int64_t count, Key least, int dropped, int position_bits,
               uint64_t* __restrict words) {
  using Bits = std::make_unsigned_t<Key>;
  for (int64_t i = 0; i < count; ++i)
    words[i] = uint64_t{(Bits(keys[i]) - Bits(least)) >> dropped} << position_bits | uint64_t(i);
}

template <typename Key>
inline constexpr KeyLoops<Key> kKeyLoops = {
    .few = std::max<int64_t>(24, 10 * Lanes<Key>::kWidth),
    .order_few = order_few<Key>,
    .count_less = count_less<Key>,
    .column_minima = column_minima<Key>,
    .flag_between = flag_between<Key>,
    .spread = spread_of<Key>,
    .pack = pack_keys<Key>,
};
