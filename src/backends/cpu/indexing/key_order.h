#pragma once

#include <cstdint>

// Stable sorting and selection for int32 and int64 keys. Each array of keys is followed by kOverrun
// more that may be read.
namespace rl::cpu {

/// The positions that sort the keys. It may share the work among `threads`.
template <typename Key>
void order_keys(const Key* keys, int64_t count, int64_t* order, int threads = 1);

/// The ranks from `first` to `end`, which are not the same.
struct Ranks {
  int64_t size() const { return end - first; }

  int64_t first;
  int64_t end;
};

/// That part of the order.
template <typename Key>
void select_keys(const Key* keys, int64_t count, Ranks ranks, int64_t* order);

}  // namespace rl::cpu
