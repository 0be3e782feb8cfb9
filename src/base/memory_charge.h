#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace rl {

/// Throws if a BlockLimit forbids a block of this size. For memory on another device.
void check_block_limit(uint64_t bytes);

/// Counts memory that did not come from `allocate` against the limit, while the object lives.
class MemoryCharge {
 public:
  explicit MemoryCharge(uint64_t bytes) : bytes_(bytes) {
    if (bytes != 0) take(bytes);
  }
  MemoryCharge(const MemoryCharge&) = delete;
  MemoryCharge& operator=(const MemoryCharge&) = delete;
  ~MemoryCharge() {
    if (bytes_ != 0) give_back(bytes_);
  }

  void swap(MemoryCharge& other) { std::swap(bytes_, other.bytes_); }

 private:
  static void take(uint64_t bytes);
  static void give_back(size_t bytes);

  size_t bytes_;
};

}  // namespace rl
