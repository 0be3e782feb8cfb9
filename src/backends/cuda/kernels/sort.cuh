#include "keys.cuh"
// A bitonic sort of short rows in shared memory, several to a block. Equal keys are ordered by
// their positions, which makes it stable and leaves the padding last.

struct Arguments {
  const Element* keys;
  Element* sorted_keys;
  Word* sorted_positions;
  Word rows;
  Word length;
  /// The powers of two that a row is padded to, and that a block takes.
  Word padded;
  Word tile;
  Word descending;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_sort(const Arguments a) {
  __shared__ Key keys[kTile];
  __shared__ unsigned short positions[kTile];
  const unsigned padded = a.padded;
  const unsigned tile = a.tile;
  const auto row_of = [&](unsigned i) { return Index(blockIdx.x) * (tile / padded) + i / padded; };
  const auto is_real = [&](unsigned i) { return row_of(i) < a.rows && i % padded < a.length; };
  for (unsigned i = threadIdx.x; i < tile; i += kBlock) {
    positions[i] = i % padded;
    keys[i] = is_real(i) ? key_of(a.keys[row_of(i) * Index(a.length) + i % padded], a.descending)
                         : ~Key(0);
  }
  for (unsigned run = 2; run <= padded; run *= 2) {
    for (unsigned distance = run / 2; distance > 0; distance /= 2) {
      __syncthreads();
      for (unsigned pair = threadIdx.x; pair < tile / 2; pair += kBlock) {
        const unsigned low = 2 * pair - (pair & (distance - 1));
        // The first step mirrors the run, so that every comparison points the same way.
        const unsigned high = low ^ (2 * distance == run ? run - 1 : distance);
        const Key key = keys[low];
        const unsigned short position = positions[low];
        if (key < keys[high] || (key == keys[high] && position < positions[high])) continue;
        keys[low] = keys[high];
        positions[low] = positions[high];
        keys[high] = key;
        positions[high] = position;
      }
    }
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < tile; i += kBlock) {
    if (!is_real(i)) continue;
    const Index first = row_of(i) * Index(a.length);
    a.sorted_keys[first + i % padded] = a.keys[first + positions[i]];
    a.sorted_positions[first + i % padded] = positions[i];
  }
}
