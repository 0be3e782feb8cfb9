#include "keys.cuh"
// One pass of a radix sort of long rows, by one byte. A block takes a tile of a row, first to count
// its digits, and then, once the counts have been summed, to move its elements in their order.

constexpr unsigned kDigits = 256;
constexpr unsigned kWarps = kBlock / kWarp;
constexpr unsigned kRounds = kTile / kBlock;
static_assert(kDigits == kBlock);

struct Arguments {
  /// [row, digit, tile]. When elements move, these are the running sums along each row.
  Word* counts;
  const Element* keys;
  /// Null in the first pass.
  const Word* positions;
  Element* sorted_keys;
  Word* sorted_positions;
  Word length;
  Word tiles;
  Word shift;
  Word descending;
};

/// The lanes that are present and have the same digit.
inline unsigned peers_of(unsigned digit, bool is_present) {
  unsigned peers = __ballot_sync(kAllLanes, is_present);
#pragma unroll
  for (unsigned bit = 1; bit < kDigits; bit *= 2) {
    const unsigned set = __ballot_sync(kAllLanes, (digit & bit) != 0);
    peers &= (digit & bit) != 0 ? set : ~set;
  }
  return peers;
}

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_radix(const Arguments a) {
  __shared__ unsigned seen[kWarps][kDigits];
  __shared__ Index starts[kDigits];
  const Index row = blockIdx.x / Index(a.tiles);
  const Index tile = blockIdx.x % Index(a.tiles);
  const Index first = row * Index(a.length);
  const unsigned warp = threadIdx.x / kWarp;
  const unsigned lane = threadIdx.x % kWarp;
  const auto place = [&](unsigned round) {
    return tile * kTile + (warp * kRounds + round) * kWarp + lane;
  };
  const auto digit_at = [&](Index i) {
    return unsigned(key_of(a.keys[first + i], a.descending) >> a.shift) % kDigits;
  };
  Word* const count = a.counts + (row * kDigits + threadIdx.x) * Index(a.tiles) + tile;
  for (unsigned each = 0; each < kWarps; ++each) seen[each][threadIdx.x] = 0;
  __syncthreads();

  // How many of its warp's elements before it have the same digit.
  unsigned ranks[kRounds];
#pragma unroll
  for (unsigned round = 0; round < kRounds; ++round) {
    const bool is_present = place(round) < a.length;
    const unsigned digit = is_present ? digit_at(place(round)) : 0;
    if constexpr (kMoves) {
      const unsigned peers = peers_of(digit, is_present);
      ranks[round] = seen[warp][digit] + __popc(peers & ((1U << lane) - 1));
      __syncwarp();
      if (peers >> lane == 1) seen[warp][digit] = ranks[round] + 1;
      __syncwarp();
    } else if (is_present) {
      atomicAdd(&seen[warp][digit], 1U);
    }
  }
  __syncthreads();

  unsigned total = 0;
  for (unsigned each = 0; each < kWarps; ++each) {
    const unsigned own = seen[each][threadIdx.x];
    seen[each][threadIdx.x] = total;
    total += own;
  }
  if constexpr (kMoves) {
    starts[threadIdx.x] = first + Index(*count) - total;
    __syncthreads();
#pragma unroll
    for (unsigned round = 0; round < kRounds; ++round) {
      const Index from = place(round);
      if (from >= a.length) continue;
      const unsigned digit = digit_at(from);
      const Index to = starts[digit] + seen[warp][digit] + ranks[round];
      a.sorted_keys[to] = a.keys[first + from];
      a.sorted_positions[to] = a.positions == nullptr ? Word(from) : a.positions[first + from];
    }
  } else {
    *count = total;
  }
}
