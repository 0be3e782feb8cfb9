#pragma once

#include <cstddef>

#include "base/memory_charge.h"
#include "base/ref.h"

namespace rl {

/// Uninitialized memory that will be read very many times, such as packed weights. Blocks lie side
/// by side in huge pages, so that even small ones spread evenly over a cache and seldom miss the
/// TLB.
class LastingMemory {
 public:
  explicit LastingMemory(uint64_t bytes);
  LastingMemory(const LastingMemory&) = delete;
  LastingMemory& operator=(const LastingMemory&) = delete;
  ~LastingMemory();

  void* data() const { return data_; }

 private:
  size_t bytes_;
  MemoryCharge charge_;
  /// Null for a block that came from `allocate`.
  Ref<RefCounted> region_;
  void* data_ = nullptr;
};

}  // namespace rl
