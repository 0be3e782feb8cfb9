#include <unistd.h>

#include <cstdlib>

#include "base/platform/platform.h"

namespace rl::platform {

size_t page_size() { return sysconf(_SC_PAGESIZE); }

uint64_t machine_memory() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size(); }

void* allocate_aligned(size_t bytes, size_t alignment) {
  void* block = nullptr;
  return posix_memalign(&block, alignment, bytes) == 0 ? block : nullptr;
}

void free_aligned(void* block) { std::free(block); }

}  // namespace rl::platform
