#include "base/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "base/error.h"
#include "base/memory_charge.h"

namespace rl {
namespace {

// A recycled block would hide a use after free from AddressSanitizer, and a rounded one an overrun.
#ifdef RL_SANITIZE
constexpr bool kRecycle = false;
#else
constexpr bool kRecycle = true;
#endif

constexpr size_t kSmallBytes = 1024;
constexpr size_t kLargestRecycled = size_t{64} << 20;
constexpr size_t kCacheBytes = size_t{256} << 20;
constexpr size_t kHugePage = size_t{2} << 20;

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

/// Trivial, so that reaching it needs no guard. It has no room until a CacheLease gives it some.
struct Cache {
  FreeBlock* lists[kClasses];
  size_t bytes;
  size_t capacity;
};

constinit thread_local Cache cache{};
constinit thread_local size_t largest_block = SIZE_MAX;
std::atomic<size_t> held_bytes{0};
std::atomic<size_t> limit_bytes{0};

void return_to_system(void* block, size_t bytes) {
  held_bytes.fetch_sub(bytes, std::memory_order_relaxed);
  std::free(block);
}

void empty_cache() {
  for (FreeBlock*& list : cache.lists) {
    while (FreeBlock* block = list) {
      list = block->next;
      return_to_system(block, block->bytes);
    }
  }
  cache.bytes = 0;
}

struct CacheLease {
  CacheLease() { cache.capacity = kCacheBytes; }
  ~CacheLease() {
    cache.capacity = 0;
    empty_cache();
  }
};

size_t limit() {
  static const size_t machine = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  const size_t chosen = limit_bytes.load(std::memory_order_relaxed);
  return chosen != 0 ? chosen : machine;
}

bool fits(size_t bytes) {
  return bytes <= limit() && held_bytes.load(std::memory_order_relaxed) <= limit() - bytes;
}

[[gnu::noinline]] void* take_from_system(size_t bytes) {
  thread_local const CacheLease lease;
  check_memory(bytes);
  // Huge pages spare large weights their page faults at load and their TLB misses later.
  const bool huge = bytes >= kHugePage;
  void* block = nullptr;
  if (posix_memalign(&block, huge ? kHugePage : kAlignment, bytes) != 0) {
    throw LimitError(fmt::format("out of memory: the system refused {} bytes", bytes));
  }
  if (huge) madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  held_bytes.fetch_add(bytes, std::memory_order_relaxed);
  return block;
}

}  // namespace

void set_memory_limit(size_t bytes) { limit_bytes.store(bytes, std::memory_order_relaxed); }

BlockLimit::BlockLimit(size_t bytes) : outer_(std::exchange(largest_block, bytes)) {}

BlockLimit::~BlockLimit() { largest_block = outer_; }

void check_block_limit(size_t bytes) {
  if (bytes > largest_block) throw LimitError(fmt::format("{} bytes are too many here", bytes));
}

void check_memory(size_t bytes) {
  check_block_limit(bytes);
  if (fits(bytes)) return;
  empty_cache();
  if (fits(bytes)) return;
  throw LimitError(fmt::format("out of memory: {} more bytes would pass the memory limit of {}",
                               bytes, limit()));
}

void MemoryCharge::take(size_t bytes) {
  check_memory(bytes);
  held_bytes.fetch_add(bytes, std::memory_order_relaxed);
}

void MemoryCharge::give_back(size_t bytes) {
  held_bytes.fetch_sub(bytes, std::memory_order_relaxed);
}

void* allocate(size_t bytes) {
  if (!kRecycle || bytes > kLargestRecycled) return take_from_system(bytes);
  const SizeClass size = size_class(bytes);
  FreeBlock* block = cache.lists[size.index];
  if (block == nullptr) return take_from_system(size.bytes);
  cache.lists[size.index] = block->next;
  cache.bytes -= size.bytes;
  return block;
}

void* allocate_array(size_t count, size_t item_bytes) {
  size_t bytes = 0;
  return allocate(__builtin_mul_overflow(count, item_bytes, &bytes) ? SIZE_MAX : bytes);
}

void deallocate(void* block, size_t bytes) noexcept {
  if (!kRecycle || bytes > kLargestRecycled) return return_to_system(block, bytes);
  const SizeClass size = size_class(bytes);
  if (cache.bytes + size.bytes > cache.capacity) [[unlikely]] {
    // Starting afresh lets the cache follow a change of shapes.
    empty_cache();
    return return_to_system(block, size.bytes);
  }
  cache.lists[size.index] = new (block) FreeBlock{cache.lists[size.index], size.bytes};
  cache.bytes += size.bytes;
}

}  // namespace rl
