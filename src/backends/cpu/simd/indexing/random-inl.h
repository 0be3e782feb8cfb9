// The Mersenne Twister, a vector of words at a time, and normal samples from it.

inline constexpr int64_t kDrawsAtOnce = 512;

inline void twist(prims::Twister& twister) {
  using L = Lanes<uint32_t>;
  constexpr int64_t kWords = prims::Twister::kWords;
  constexpr int64_t kMiddle = 397;
  // The new words follow the old, so that no vector wraps round.
  alignas(64) uint32_t words[2 * kWords];
  std::copy_n(twister.words, kWords, words);
  for (int64_t i = 0; i < kWords; i += L::kWidth) {
    const auto joined = (L::read(words + i) & 0x80000000U) | (L::read(words + i + 1) & 0x7FFFFFFFU);
    const auto next = L::read(words + i + kMiddle) ^ joined >> 1 ^ (-(joined & 1) & 0x9908B0DFU);
    L::write(next, words + kWords + i);
    L::write(next, twister.words + i);
  }
  twister.used = 0;
}

template <typename Word>
RL_VECTOR_INLINE void draw_words(prims::Twister& twister, int64_t count, Word* __restrict words) {
  while (count > 0) {
    if (twister.used >= prims::Twister::kWords) twist(twister);
    const int64_t taken = std::min(count, prims::Twister::kWords - twister.used);
    const uint32_t* const untempered = twister.words + twister.used;
    for (int64_t i = 0; i < taken; ++i) {
      uint32_t word = untempered[i];
      word ^= word >> 11;
      word ^= word << 7 & 0x9D2C5680U;
      word ^= word << 15 & 0xEFC60000U;
      words[i] = word ^ word >> 18;
    }
    twister.used += static_cast<uint32_t>(taken);
    words += taken;
    count -= taken;
  }
}

inline void draw_32_bits(prims::Twister& twister, int64_t count, int64_t* values) {
  draw_words(twister, count, values);
}

/// The first of two words is the upper half.
template <typename Value>
void draw_64_bits(prims::Twister& twister, int64_t count, Value* values) {
  uint32_t words[2 * kDrawsAtOnce];
  for (; count > 0; count -= kDrawsAtOnce, values += kDrawsAtOnce) {
    const int64_t taken = std::min(count, kDrawsAtOnce);
    draw_words(twister, 2 * taken, words);
    for (int64_t i = 0; i < taken; ++i) {
      uint64_t pair = 0;
      __builtin_memcpy(&pair, words + 2 * i, sizeof pair);
      values[i] = static_cast<Value>(pair << 32 | pair >> 32);
    }
  }
}

/// In [0, 1), from as many low bits as T has digits.
template <typename T, typename Word>
RL_VECTOR_INLINE Vector<T> unit_at(const Word* words) {
  constexpr Word kEnd = Word{1} << std::numeric_limits<T>::digits;
  const auto digits = Vector<std::make_signed_t<Word>>(Lanes<Word>::read(words) & (kEnd - 1));
  return __builtin_convertvector(digits, Vector<T>) * (1 / static_cast<T>(kEnd));
}

/// For whole vectors. Separate passes keep the chains of dependent steps short.
template <typename T, typename Word>
RL_VECTOR_INLINE void box_muller(const Word* for_radii, const Word* for_angles, int64_t count,
                                 T* cosines, T* sines) {
  using S = Series<T>;
  T* const radii = cosines;
  for (int64_t i = 0; i < count; i += S::kWidth)
    S::write(S::log(1 - unit_at<T>(for_radii + i)) * -2, radii + i);
  for (int64_t i = 0; i < count; ++i) radii[i] = std::sqrt(radii[i]);
  for (int64_t i = 0; i < count; i += S::kWidth) {
    const Vector<T> radius = S::read(radii + i);
    const Vector<T> angle = unit_at<T>(for_angles + i) * static_cast<T>(6.283185307179586);
    S::write(radius * S::template sine<true>(angle), cosines + i);
    S::write(radius * S::template sine<false>(angle), sines + i);
  }
}

/// Each block holds its cosines, and then its sines.
template <typename T>
void draw_normals(prims::Twister& twister, int64_t count, T* samples) {
  using Word = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  constexpr int64_t kHalf = prims::kNormalBlock / 2;
  constexpr int64_t kPairs = kDrawsAtOnce / 2;
  alignas(64) Word words[kDrawsAtOnce];
  alignas(64) Word halves[2][kPairs];
  alignas(64) T waves[2][kPairs];
  for (; count > 0; count -= kDrawsAtOnce, samples += kDrawsAtOnce) {
    const int64_t pairs = std::min(count / 2, kPairs);
    if constexpr (sizeof(T) == 4) {
      draw_words(twister, 2 * pairs, words);
    } else {
      draw_64_bits(twister, 2 * pairs, words);
    }
    const int64_t padding = -pairs & (Lanes<T>::kWidth - 1);
    for (int half = 0; half < 2; ++half) {
      for (int64_t i = 0; i < pairs; i += kHalf)
        __builtin_memcpy(halves[half] + i, words + 2 * i + half * kHalf, kHalf * sizeof(T));
      std::fill_n(halves[half] + pairs, padding, 0);
    }
    box_muller(halves[0], halves[1], pairs + padding, waves[0], waves[1]);
    for (int64_t i = 0; i < pairs; i += kHalf) {
      for (int half = 0; half < 2; ++half)
        __builtin_memcpy(samples + 2 * i + half * kHalf, waves[half] + i, kHalf * sizeof(T));
    }
  }
}
