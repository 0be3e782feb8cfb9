#include "base/memory.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>

#include "base/activity.h"
#include "base/checked.h"
#include "base/error.h"
#include "base/memory_charge.h"
#include "base/platform/platform.h"
#include "base/platform/sanitizers.h"
#include "base/process_locks.h"

namespace rl {
namespace {

// A recycled block would hide a use after free from AddressSanitizer, and a rounded one an overrun.
constexpr bool kRecycle = !platform::kChecksAddresses;

constexpr size_t kSmallBytes = 1024;
constexpr size_t kLargestRecycled = size_t{64} << 20;
/// A thread keeps little, so that idle ones hold little. The rest goes to a cache that all share.
constexpr size_t kThreadCacheBytes = size_t{3} << 20;
/// Larger blocks leave a part of that free, so that small ones seldom need the shared cache.
constexpr size_t kLargestFrequent = size_t{32} << 10;
constexpr size_t kRoomForFrequent = size_t{1} << 20;
/// Bounds on the shared cache: the least, and the most for each call in progress.
constexpr size_t kLeastSharedBytes = size_t{32} << 20;
constexpr size_t kSharedBytesForEachCall = size_t{256} << 20;

struct SizeClass {
  size_t index;
  size_t bytes;
};

/// Multiples of the alignment up to kSmallBytes, then four classes to each doubling.
constexpr SizeClass size_class(size_t bytes) {
  const size_t last = bytes == 0 ? 0 : bytes - 1;
  if (last < kSmallBytes) return {last / kAlignment, (last / kAlignment + 1) * kAlignment};
  const size_t shift = std::bit_width(last) - 3;
  const size_t quarters = last >> shift;
  return {kSmallBytes / kAlignment + 4 * (shift - 8) + quarters - 4, (quarters + 1) << shift};
}

constexpr size_t kClasses = size_class(kLargestRecycled).index + 1;

struct FreeBlock {
  FreeBlock* next;
  size_t bytes;
};

/// Trivial, so that reaching a thread's needs no guard.
struct Cache : Roster::Entry {
  size_t bytes() const { return held.load(std::memory_order_relaxed); }

  void put(void* block, SizeClass size) {
    lists[size.index] = new (block) FreeBlock{lists[size.index], size.bytes};
    held.store(bytes() + size.bytes, std::memory_order_relaxed);
  }
  /// Null if there is none.
  FreeBlock* take(size_t index) {
    FreeBlock* const block = lists[index];
    if (block == nullptr) return nullptr;
    lists[index] = block->next;
    held.store(bytes() - block->bytes, std::memory_order_relaxed);
    return block;
  }
  void drain(void (*receiver)(void* block, size_t bytes)) {
    for (size_t index = 0; index < kClasses; ++index) {
      while (FreeBlock* block = take(index)) receiver(block, block->bytes);
    }
  }

  FreeBlock* lists[kClasses] = {};
  /// Written by one thread at a time, and read by any.
  std::atomic<size_t> held{0};
  /// A thread's has no room until a CacheLease gives it some.
  size_t capacity = 0;
};

/// Free blocks that any thread puts and takes, without a lock.
class SharedLists {
 public:
  size_t bytes() const { return held_.load(std::memory_order_relaxed); }

  void put(void* block, SizeClass size) {
    held_.fetch_add(size.bytes, std::memory_order_relaxed);
    auto* const entry = new (block) FreeBlock{nullptr, size.bytes};
    push(lists_[size.index], entry, entry);
  }

  /// Null if there is none. It takes the whole list and returns the rest, since a lone block's
  /// link could change between reading it and using it.
  FreeBlock* take(size_t index) {
    std::atomic<FreeBlock*>& list = lists_[index];
    FreeBlock* const block = list.load() != nullptr ? list.exchange(nullptr) : nullptr;
    if (block == nullptr) return nullptr;
    held_.fetch_sub(block->bytes, std::memory_order_relaxed);
    FreeBlock* none = nullptr;
    if (block->next != nullptr && !list.compare_exchange_strong(none, block->next)) {
      FreeBlock* last = block->next;
      while (last->next != nullptr) last = last->next;
      push(list, block->next, last);
    }
    return block;
  }

 private:
  static void push(std::atomic<FreeBlock*>& list, FreeBlock* first, FreeBlock* last) {
    last->next = list.load();
    while (!list.compare_exchange_weak(last->next, first)) {
    }
  }

  std::atomic<FreeBlock*> lists_[kClasses] = {};
  std::atomic<size_t> held_{0};
};

/// Address space of the program itself, which gets pages as warm calls come to need them.
class Reserve {
 public:
  bool holds(const void* block) const {
    return reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(bytes_) < kBytes;
  }

  /// Null if it is too large, or there is no more.
  void* take(SizeClass size) {
    if (size.bytes > kBytes / 16) return nullptr;
    if (void* block = returned_.take(size.index)) return block;
    for (size_t used = used_.load(); used + size.bytes <= kBytes;) {
      if (used_.compare_exchange_weak(used, used + size.bytes)) return bytes_ + used;
    }
    return nullptr;
  }

  void give_back(void* block, size_t bytes) { returned_.put(block, size_class(bytes)); }

 private:
  static constexpr size_t kBytes = size_t{16} << 20;

  SharedLists returned_;
  std::atomic<size_t> used_{0};
  alignas(kAlignment) static inline std::byte bytes_[kBytes];
};

constinit Reserve reserve;
constinit thread_local bool is_in_warm_call = false;
constinit thread_local Cache cache;
constinit SharedLists shared_cache;
constinit Roster thread_caches;
constinit thread_local uint64_t largest_block = UINT64_MAX;
/// Cached blocks included.
std::atomic<size_t> held_bytes{0};
std::atomic<size_t> peak_bytes_in_use{0};
std::atomic<size_t> limit_bytes{0};

/// Huge pages spare large blocks their page faults and TLB misses. They are kept from malloc, which
/// would go on to put small blocks on them, in an arena for each thread.
bool is_mapped(size_t bytes) { return kRecycle && bytes >= platform::kHugePage; }

void return_to_system(void* block, size_t bytes) {
  held_bytes.fetch_sub(bytes, std::memory_order_relaxed);
  if (is_mapped(bytes)) return platform::unmap_huge_pages(block, bytes);
  // Otherwise malloc keeps its pages, in an arena that only this thread may use.
  if (bytes > kLargestFrequent) platform::discard_pages(block, bytes);
  reserve.holds(block) ? reserve.give_back(block, bytes) : platform::free_aligned(block);
}

void empty_shared_cache() {
  for (size_t index = 0; index < kClasses; ++index) {
    while (FreeBlock* block = shared_cache.take(index)) return_to_system(block, block->bytes);
  }
}

/// Blocks of many sizes add up to several times what is ever in use at once.
bool shared_cache_may_hold(size_t bytes) {
  if (bytes <= kLeastSharedBytes) return true;
  if (bytes / 4 > peak_bytes_in_use.load(std::memory_order_relaxed)) return false;
  return bytes <= kSharedBytesForEachCall || bytes <= kSharedBytesForEachCall * calls_in_progress();
}

void share(void* block, size_t bytes) {
  // Starting afresh lets the cache follow a change of shapes.
  if (!shared_cache_may_hold(shared_cache.bytes() + bytes)) empty_shared_cache();
  shared_cache.put(block, size_class(bytes));
}

struct CacheLease {
  CacheLease() {
    thread_caches.add(cache);
    cache.capacity = kThreadCacheBytes;
  }
  ~CacheLease() {
    cache.capacity = 0;
    cache.drain(return_to_system);
    thread_caches.remove(cache);
  }
};

size_t limit() {
  static const size_t machine = at_most_size_max(platform::machine_memory());
  const size_t chosen = limit_bytes.load(std::memory_order_relaxed);
  return chosen != 0 ? chosen : machine;
}

bool fits(uint64_t bytes, size_t not_counted = 0) {
  const size_t held = held_bytes.load(std::memory_order_relaxed);
  return bytes <= limit() && held - std::min(held, not_counted) <= limit() - bytes;
}

[[gnu::noinline]] void* take_from_system(uint64_t bytes) {
  check_memory(bytes);
  void* const block = is_mapped(bytes) ? platform::map_huge_pages(bytes)
                                       : platform::allocate_aligned(bytes, kAlignment);
  if (block == nullptr) refuse_memory(bytes);
  held_bytes.fetch_add(bytes, std::memory_order_relaxed);
  if (const size_t in_use = memory_in_use(); in_use > peak_bytes_in_use) peak_bytes_in_use = in_use;
  return block;
}

[[gnu::noinline]] void* take_from_others(SizeClass size) {
  thread_local const CacheLease lease;
  if (void* block = shared_cache.take(size.index)) return block;
  if (is_in_warm_call) {
    check_memory(size.bytes);
    if (void* block = reserve.take(size)) {
      held_bytes.fetch_add(size.bytes, std::memory_order_relaxed);
      return block;
    }
  }
  return take_from_system(size.bytes);
}

}  // namespace

size_t memory_in_use() {
  const size_t held = held_bytes.load(std::memory_order_relaxed);
  return held - std::min(held, shared_cache.bytes() + cache.bytes());
}

void forget_caches_of_other_threads() {
  thread_caches.keep_only(cache.capacity != 0 ? &cache : nullptr);
}

void set_memory_limit(size_t bytes) { limit_bytes.store(bytes, std::memory_order_relaxed); }

WarmScope::WarmScope(bool is_warm) : outer_(std::exchange(is_in_warm_call, is_warm)) {}

WarmScope::~WarmScope() { is_in_warm_call = outer_; }

BlockLimit::BlockLimit(size_t bytes) : outer_(std::exchange(largest_block, bytes)) {}

BlockLimit::~BlockLimit() { largest_block = outer_; }

void check_block_limit(uint64_t bytes) {
  if (bytes > largest_block) throw LimitError(fmt::format("{} bytes are too many here", bytes));
}

void check_memory(uint64_t bytes) {
  check_block_limit(bytes);
  if (fits(bytes)) return;
  cache.drain(return_to_system);
  empty_shared_cache();
  // What idle threads have kept cannot be taken from them, and is not in use either.
  size_t idle = 0;
  thread_caches.for_each([&](Roster::Entry& each) { idle += static_cast<Cache&>(each).bytes(); });
  if (fits(bytes, idle)) return;
  throw LimitError(fmt::format("out of memory: {} more bytes would pass the memory limit of {}",
                               bytes, limit()));
}

void refuse_memory(uint64_t bytes) {
  throw LimitError(fmt::format("out of memory: the system refused {} bytes", bytes));
}

void MemoryCharge::take(uint64_t bytes) {
  check_memory(bytes);
  held_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

void MemoryCharge::give_back(size_t bytes) {
  held_bytes.fetch_sub(bytes, std::memory_order_relaxed);
}

void* allocate(uint64_t bytes) {
  if (!kRecycle || bytes > kLargestRecycled) return take_from_system(bytes);
  const SizeClass size = size_class(bytes);
  void* const block = cache.take(size.index);
  return block != nullptr ? block : take_from_others(size);
}

void* allocate_array(uint64_t count, size_t item_bytes) {
  uint64_t bytes = 0;
  return allocate(__builtin_mul_overflow(count, item_bytes, &bytes) ? UINT64_MAX : bytes);
}

void release(void* block, size_t bytes) noexcept {
  return_to_system(block, !kRecycle || bytes > kLargestRecycled ? bytes : size_class(bytes).bytes);
}

void deallocate(void* block, size_t bytes) noexcept {
  if (!kRecycle || bytes > kLargestRecycled) return return_to_system(block, bytes);
  const SizeClass size = size_class(bytes);
  const bool is_frequent = size.bytes <= kLargestFrequent;
  if (cache.bytes() + size.bytes + (is_frequent ? 0 : kRoomForFrequent) <= cache.capacity)
      [[likely]] {
    return cache.put(block, size);
  }
  if (is_frequent) cache.drain(share);
  share(block, size.bytes);
}

}  // namespace rl
