#pragma once

#include <cstdint>

namespace rl::prims {

/// The state of the Mersenne Twister MT19937. The CPU backend advances it.
struct Twister {
  static constexpr int64_t kWords = 624;

  explicit Twister(uint32_t seed) {
    words[0] = seed;
    for (uint32_t i = 1; i < kWords; ++i)
      words[i] = 1812433253U * (words[i - 1] ^ words[i - 1] >> 30) + i;
  }

  uint32_t words[kWords];
  /// How many of them have been drawn.
  uint32_t used = kWords;
};

/// Normal samples are made in blocks: the first half of the draws gives radii, the second angles.
inline constexpr int64_t kNormalBlock = 16;

}  // namespace rl::prims
