#include "base/lasting_memory.h"

#include <algorithm>

#include "base/checked.h"
#include "base/platform/platform.h"
#include "base/platform/sanitizers.h"

namespace rl {
namespace {

constexpr size_t kRegionBytes = size_t{16} << 20;

bool goes_in_a_region(uint64_t bytes) {
  // A model of smaller blocks alone should not pay for a huge page.
  return !platform::kChecksAddresses && platform::has_huge_pages() && bytes >= size_t{32} << 10;
}

/// Address space, which gets pages as it is written.
class HugeRegion final : public RefCounted {
 public:
  explicit HugeRegion(size_t bytes)
      : mapped_bytes_(round_up(static_cast<int64_t>(bytes), platform::kHugePage)),
        mapping_(platform::map_huge_pages(mapped_bytes_)),
        next_(mapping_),
        room_(mapped_bytes_) {
    if (mapping_ == nullptr) refuse_memory(bytes);
  }
  ~HugeRegion() override { platform::unmap_huge_pages(mapping_, mapped_bytes_); }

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

size_t in_whole_pages(size_t bytes) {
  return round_up(static_cast<int64_t>(bytes), static_cast<int64_t>(platform::page_size()));
}

}  // namespace

LastingMemory::LastingMemory(uint64_t bytes)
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
    platform::discard_pages(data_, in_whole_pages(bytes_));
  } else {
    deallocate(data_, bytes_);
  }
}

}  // namespace rl
