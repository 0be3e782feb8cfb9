#include "base/region.h"

#include "base/memory.h"

namespace rl {

void* Region::take_from_new_chunk(size_t bytes) {
  constexpr size_t kChunkBytes = 8192;
  // A large object gets a chunk to itself, and the current one stays in use.
  const bool is_large = bytes > kChunkBytes / 4;
  const size_t size = is_large ? sizeof(Chunk) + bytes : kChunkBytes;
  chunks_ = new (allocate(size)) Chunk{chunks_, size};
  auto* const first = reinterpret_cast<std::byte*>(chunks_ + 1);
  if (!is_large) {
    next_ = first + bytes;
    room_ = size - sizeof(Chunk) - bytes;
  }
  return first;
}

void Region::clear() {
  for (; cleanups_ != nullptr; cleanups_ = cleanups_->previous)
    cleanups_->destroy(cleanups_->object);
  while (Chunk* const chunk = chunks_) {
    chunks_ = chunk->previous;
    deallocate(chunk, chunk->bytes);
  }
  next_ = nullptr;
  room_ = 0;
}

}  // namespace rl
