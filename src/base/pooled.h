#pragma once

#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/memory.h"

// The standard containers over `allocate`, for what a call makes and drops.
namespace rl {

template <typename T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <typename U>
  PoolAllocator(const PoolAllocator<U>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_array(count, sizeof(T[1]))); }
  void deallocate(T* block, size_t count) { rl::deallocate(block, count * sizeof(T[1])); }
  bool operator==(const PoolAllocator&) const = default;
};

template <typename T>
using PooledVector = std::vector<T, PoolAllocator<T>>;

template <typename Key>
using PooledSet = std::unordered_set<Key, std::hash<Key>, std::equal_to<>, PoolAllocator<Key>>;

template <typename Key, typename T>
using PooledMap = std::unordered_map<Key, T, std::hash<Key>, std::equal_to<>,
                                     PoolAllocator<std::pair<const Key, T>>>;

/// The base of a class whose `new` goes there too.
struct Pooled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): its match is the sized form below
  static void* operator new(size_t bytes) { return allocate(bytes); }
  static void operator delete(void* block, size_t bytes) { deallocate(block, bytes); }
};

}  // namespace rl
