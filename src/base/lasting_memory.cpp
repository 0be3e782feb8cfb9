#include "base/lasting_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "base/checked.h"

namespace rl {
namespace {

constexpr size_t kRegionAlignment = size_t{2} << 20;
constexpr size_t kRegionBytes = size_t{16} << 20;

bool goes_in_a_region([[maybe_unused]] size_t bytes) {
#ifdef RL_SANITIZE
  return false;
#else
  // A model of smaller blocks alone should not pay for a huge page.
  return bytes >= size_t{32} << 10;
#endif
}

/// Address space, which gets pages as it is written.
class HugeRegion final : public RefCounted {
 public:
  explicit HugeRegion(size_t bytes)
      : mapped_bytes_(bytes + kRegionAlignment),
        mapping_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                      -1, 0)),
        next_(mapping_),
        room_(mapped_bytes_) {
    if (mapping_ == MAP_FAILED) {
      throw LimitError(fmt::format("out of memory: the system refused {} bytes", bytes));
    }
    madvise(mapping_, mapped_bytes_, MADV_HUGEPAGE);
    std::align(kRegionAlignment, bytes, next_, room_);
  }
  ~HugeRegion() override { munmap(mapping_, mapped_bytes_); }

  bool has_room(size_t bytes) const { return bytes <= room_; }
  void* take(size_t bytes) {
    room_ -= bytes;
    return std::exchange(next_, static_cast<char*>(next_) + bytes);
  }

 private:
  size_t mapped_bytes_;
  void* mapping_;
  void* next_;
  size_t room_;
};

size_t in_whole_pages(size_t bytes) { return round_up(static_cast<int64_t>(bytes), getpagesize()); }

}  // namespace

LastingMemory::LastingMemory(size_t bytes)
    : bytes_(bytes), charge_(goes_in_a_region(bytes) ? bytes : 0) {
  if (!goes_in_a_region(bytes)) {
    data_ = allocate(bytes);
    return;
  }
  thread_local Ref<HugeRegion> current;
  const size_t size = in_whole_pages(bytes);
  if (!current || !current->has_room(size))
    current = make_ref<HugeRegion>(std::max(size, kRegionBytes));
  data_ = current->take(size);
  region_ = current;
}

LastingMemory::~LastingMemory() {
  if (region_) {
    madvise(data_, in_whole_pages(bytes_), MADV_DONTNEED);
  } else {
    deallocate(data_, bytes_);
  }
}

}  // namespace rl
