#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "base/memory.h"
#include "base/span.h"

namespace rl {

/// Memory for many small objects that die together. They lie side by side, in the order made.
class Region {
 public:
  Region() = default;
  /// Starts in the caller's own memory.
  explicit Region(std::span<std::byte> room) : next_(room.data()), room_(room.size()) {}
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() {
    if (chunks_ != nullptr || cleanups_ != nullptr) clear();
  }

  template <typename T, typename... Args>
  T& make(Args&&... arguments) {
    static_assert(alignof(T) <= kGrain);
    if constexpr (std::is_trivially_destructible_v<T>) {
      return *new (take(sizeof(T))) T(std::forward<Args>(arguments)...);
    } else {
      void* const cleanup = take(sizeof(Cleanup));
      T* const object = new (take(sizeof(T))) T(std::forward<Args>(arguments)...);
      cleanups_ =
          new (cleanup) Cleanup{cleanups_, object, [](void* dead) { static_cast<T*>(dead)->~T(); }};
      return *object;
    }
  }

  /// Uninitialized.
  template <typename T>
  std::span<T> array(uint64_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kGrain);
    return {static_cast<T*>(take(addressable(count * sizeof(T[1])))), static_cast<size_t>(count)};
  }

  template <typename T>
  std::span<T> copy(Span<T> items) {
    const std::span<T> copies = array<T>(items.size());
    std::copy(items.begin(), items.end(), copies.data());
    return copies;
  }

  /// Destroys the objects, the last first, and gives back their memory.
  void clear();

 private:
  static constexpr size_t kGrain = 8;

  struct Chunk {
    Chunk* previous;
    size_t bytes;
  };
  struct Cleanup {
    Cleanup* previous;
    void* object;
    void (*destroy)(void*);
  };

  void* take(size_t bytes) {
    bytes = (bytes + kGrain - 1) & -kGrain;
    if (bytes > room_) [[unlikely]] {
      return take_from_new_chunk(bytes);
    }
    room_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }
  void* take_from_new_chunk(size_t bytes);

  std::byte* next_ = nullptr;
  size_t room_ = 0;
  Chunk* chunks_ = nullptr;
  Cleanup* cleanups_ = nullptr;
};

/// A region whose first bytes are on the stack.
class LocalRegion {
 public:
  LocalRegion() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the bytes
  operator Region&() { return region_; }

 private:
  alignas(8) std::byte bytes_[2048];
  Region region_{bytes_};
};

}  // namespace rl
