#pragma once

#include <cstddef>
#include <cstdint>

// What is asked for is counted in 64 bits, so that too much is refused where size_t would wrap.
namespace rl {

inline constexpr size_t kAlignment = 64;

/// Memory aligned to kAlignment. Freed blocks are kept, up to a bound, so a warm call does not
/// reach malloc. Throws a LimitError past the memory limit.
void* allocate(uint64_t bytes);
void* allocate_array(uint64_t count, size_t item_bytes);
/// `bytes` is what was asked for. Any thread may free a block.
void deallocate(void* block, size_t bytes) noexcept;

/// The same for a block whose size will not be asked for again, which is therefore not kept.
void release(void* block, size_t bytes) noexcept;

/// While it lives, a block that this thread has not at hand comes from a fixed reserve as long as
/// that lasts, and not from malloc. So a warm call stays off the heap at a size that is new to it.
class WarmScope {
 public:
  explicit WarmScope(bool is_warm);
  WarmScope(const WarmScope&) = delete;
  WarmScope& operator=(const WarmScope&) = delete;
  ~WarmScope();

 private:
  bool outer_;
};

/// Bounds what `allocate` holds across the process. Zero means the machine's memory.
void set_memory_limit(size_t bytes);
/// Throws the error of `allocate` if `bytes` more cannot be had. For memory taken by other means.
void check_memory(uint64_t bytes);
[[noreturn]] void refuse_memory(uint64_t bytes);
/// For a size that is added up, or given to the standard library, before its memory is asked for.
inline size_t addressable(uint64_t bytes) {
  if (bytes > PTRDIFF_MAX) refuse_memory(bytes);
  return bytes;
}

/// All that counts against the limit, give or take a few megabytes for each other thread.
size_t memory_in_use();
/// For a forked child.
void forget_caches_of_other_threads();

/// While it lives, this thread is refused any one block of more than `bytes` from the system.
class BlockLimit {
 public:
  explicit BlockLimit(size_t bytes);
  BlockLimit(const BlockLimit&) = delete;
  BlockLimit& operator=(const BlockLimit&) = delete;
  ~BlockLimit();

 private:
  uint64_t outer_;
};

/// Uninitialized working memory for the length of a scope.
template <typename T>
class Scratch {
 public:
  explicit Scratch(uint64_t count)
      : data_(count == 0 ? nullptr : static_cast<T*>(allocate_array(count, sizeof(T)))),
        count_(count) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (count_ != 0) deallocate(data_, count_ * sizeof(T));
  }

  T* data() const { return data_; }
  T& operator[](size_t i) const { return data_[i]; }

 private:
  T* data_;
  size_t count_;
};

}  // namespace rl
