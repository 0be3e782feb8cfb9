#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <memory>

#include "base/checked.h"
#include "base/platform/platform.h"
#include "base/platform/sanitizers.h"

namespace rl::platform {

bool has_huge_pages() { return true; }

void* map_huge_pages(size_t bytes) {
  size_t room = bytes + kHugePage;
  void* const mapping =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  void* block = mapping;
  std::align(kHugePage, bytes, block, room);
  const size_t used = round_up(static_cast<int64_t>(bytes), static_cast<int64_t>(page_size()));
  if (block != mapping) munmap(mapping, bytes + kHugePage - room);
  if (room > used) munmap(static_cast<std::byte*>(block) + used, room - used);
  madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

void unmap_huge_pages(void* block, size_t bytes) { munmap(block, bytes); }

void discard_pages(void* first, size_t bytes) {
  const size_t page = page_size();
  if (std::align(page, page, first, bytes)) madvise(first, bytes / page * page, MADV_DONTNEED);
}

void start_heap_on_huge_pages() {
#ifdef __GLIBC__
  if (kChecksAddresses) return;
  constexpr size_t kBytes = 8 * kHugePage;
  // The block below must come from the heap, and must stay there when it is freed.
  mallopt(M_MMAP_THRESHOLD, 2 * kBytes);
  mallopt(M_TRIM_THRESHOLD, 4 * kBytes);
  auto* block = static_cast<char*>(std::malloc(kBytes));
  if (block == nullptr) return;
  const size_t unaligned = kHugePage - reinterpret_cast<uintptr_t>(block) % kHugePage;
  madvise(block + unaligned, kBytes - kHugePage, MADV_HUGEPAGE);
  // The part before the first huge page is kept, so that nothing else is put there.
  [[maybe_unused]] static void* volatile kept = std::realloc(block, unaligned);
#endif
}

}  // namespace rl::platform
