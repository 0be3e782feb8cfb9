// Memory that JavaScript lends to a call. It reads the memory back afterwards, and the model may
// keep it as state or drop it at once, so each of them holds a count.

#include <cstdlib>
#include <new>

#include "rushlight/c_api.h"

namespace {

struct alignas(16) Header {
  int holders = 1;
};

Header* header_of(void* data) { return static_cast<Header*>(data) - 1; }

}  // namespace

extern "C" {

/// Null if there is no room.
void* rushlight_buffer_new(size_t bytes) {
  void* block = nullptr;
  if (bytes > SIZE_MAX - sizeof(Header) ||
      posix_memalign(&block, alignof(Header), sizeof(Header) + bytes) != 0) {
    return nullptr;
  }
  auto* const header = new (block) Header;
  return header + 1;
}

void rushlight_buffer_release(void* data) {
  if (--header_of(data)->holders == 0) std::free(header_of(data));
}

rushlight_status rushlight_buffer_wrap(void* data, rushlight_dtype dtype, const int64_t* sizes,
                                       size_t rank, rushlight_value** tensor) {
  ++header_of(data)->holders;
  return rushlight_tensor_wrap(data, dtype, sizes, nullptr, rank, nullptr, rushlight_buffer_release,
                               data, tensor);
}

}  // extern "C"
