#include "base/memory.h"
#include "base/platform/platform.h"

// For systems that give a program no huge pages unless it has special rights.
namespace rl::platform {

bool has_huge_pages() { return false; }

void* map_huge_pages(size_t bytes) { return allocate_aligned(bytes, kAlignment); }

void unmap_huge_pages(void* block, size_t) { free_aligned(block); }

void discard_pages(void*, size_t) {}

void start_heap_on_huge_pages() {}

}  // namespace rl::platform
