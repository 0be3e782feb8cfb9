#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "machine.h"

// Device memory, pinned memory, and copies.
namespace stand_in {
namespace {

constexpr size_t kAllocationAlignment = 256;
const auto kPage = static_cast<size_t>(sysconf(_SC_PAGESIZE));

std::map<Address, size_t>& pinned_blocks() {
  static auto* const blocks = new std::map<Address, size_t>;
  return *blocks;
}

size_t capacity() { return setting("MEMORY", 16LL << 30); }
size_t rounded(size_t bytes, size_t step) { return (bytes + step - 1) / step * step; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
char* pointer(Address address) { return reinterpret_cast<char*>(address); }
char* first_page(Address address) { return pointer(address / kPage * kPage); }

bool lies_within(const std::map<Address, size_t>& blocks, const void* first, size_t bytes) {
  const auto address = reinterpret_cast<Address>(first);
  auto block = blocks.upper_bound(address);
  if (block == blocks.begin()) return false;
  --block;
  return address + bytes <= block->first + block->second;
}

void protect(const Gpu& gpu, int access) {
  for (const auto& [address, bytes] : gpu.blocks) {
    mprotect(first_page(address), rounded(bytes, kPage), access);
  }
}

}  // namespace

bool holds(const Gpu& gpu, const void* first, size_t bytes) {
  return lies_within(gpu.blocks, first, bytes);
}

bool is_pinned(const void* first, size_t bytes) {
  return lies_within(pinned_blocks(), first, bytes);
}

bool points_elsewhere(const Gpu& gpu, Address word) {
  // Linux puts heaps and mappings above this. Below are sizes and strides, and ASan's own tables.
  if (word >> 45 == 0 || word >> 48 != 0) return false;
  unsigned char resident = 0;
  return !holds(gpu, pointer(word), 1) && !is_pinned(pointer(word), 1) &&
         mincore(first_page(word), 1, &resident) == 0;
}

Access::Access(Gpu& gpu) : gpu_(gpu) {
  if (gpu_.accesses++ == 0) protect(gpu_, PROT_READ | PROT_WRITE);
}

Access::~Access() {
  if (--gpu_.accesses == 0) protect(gpu_, PROT_NONE);
}

extern "C" {

Status cuMemAlloc_v2(Address* address, size_t bytes) {
  const auto lock = enter();
  require_no_capture();
  require(bytes > 0, "an allocation cannot be empty");
  Gpu& gpu = current_gpu();
  if (bytes > capacity() - gpu.used_bytes) return cu::kOutOfMemory;
  // The block ends at a page that is never readable, and begins as NaNs.
  const size_t span = rounded(bytes, kPage);
  void* pages = mmap(nullptr, span + kPage, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return cu::kOutOfMemory;
  std::memset(pages, 0xFF, std::min<size_t>(span, 1 << 20));
  mprotect(pages, span + kPage, PROT_NONE);
  *address = reinterpret_cast<Address>(pages) + span - rounded(bytes, kAllocationAlignment);
  gpu.blocks[*address] = bytes;
  gpu.used_bytes += bytes;
  log_event("allocate");
  return 0;
}

// It waits for nothing, so work that is still queued on the block will crash.
Status cuMemFree_v2(Address address) {
  const auto lock = enter();
  require_no_capture();
  Gpu& gpu = current_gpu();
  const auto block = gpu.blocks.extract(address);
  require(!block.empty(), "only a block of the current context can be freed");
  gpu.used_bytes -= block.mapped();
  madvise(first_page(address), rounded(block.mapped(), kPage), MADV_DONTNEED);
  log_event("free");
  return 0;
}

Status cuMemGetInfo_v2(size_t* free, size_t* total) {
  const auto lock = enter();
  *total = capacity();
  *free = *total - current_gpu().used_bytes;
  return 0;
}

Status cuMemHostAlloc(void** memory, size_t bytes, unsigned) {
  const auto lock = enter();
  require_no_capture();
  current_gpu();
  *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (*memory == MAP_FAILED) return cu::kOutOfMemory;
  pinned_blocks()[reinterpret_cast<Address>(*memory)] = bytes;
  return 0;
}

Status cuMemcpyHtoDAsync_v2(Address to, const void* from, size_t bytes, Handle stream) {
  const auto lock = enter();
  require(holds(current_gpu(), pointer(to), bytes), "an upload must go to one block of this GPU");
  require(is_pinned(from, bytes), "an upload from pageable memory is not asynchronous");
  enqueue(stream, [=] { std::memcpy(pointer(to), from, bytes); });
  return 0;
}

Status cuMemcpyDtoHAsync_v2(void* to, Address from, size_t bytes, Handle stream) {
  const auto lock = enter();
  require(holds(current_gpu(), pointer(from), bytes), "a download must come from one block");
  require(is_pinned(to, bytes), "a download to pageable memory is not asynchronous");
  enqueue(stream, [=] { std::memcpy(to, pointer(from), bytes); });
  return 0;
}

Status cuMemcpyPeerAsync(Address to, Handle to_context, Address from, Handle from_context,
                         size_t bytes, Handle stream) {
  const auto lock = enter();
  require_no_capture();
  Gpu* const source = static_cast<Gpu*>(from_context);
  require(to_context == &current_gpu() && source != to_context, "only pulling is modelled");
  require(holds(current_gpu(), pointer(to), bytes) && holds(*source, pointer(from), bytes),
          "each side of a copy must be one block of its context");
  enqueue(stream, [=] {
    const Access access(*source);
    std::memcpy(pointer(to), pointer(from), bytes);
  });
  return 0;
}

}  // extern "C"

}  // namespace stand_in
