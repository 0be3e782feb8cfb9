#pragma once

#include <cstdint>

#include "base/pooled.h"

namespace rl {

/// Numbers by address. Clearing it costs nothing and keeps its memory, so a call can fill one.
class AddressMap {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  uint32_t find(const void* address) const {
    if (count_ == 0) return kAbsent;
    const Entry& entry = entries_[place_of(address)];
    return entry.round == round_ ? entry.number : kAbsent;
  }

  /// Returns the number that the address has: this one, unless it had another.
  uint32_t add(const void* address, uint32_t number) {
    if (2 * count_ >= entries_.size()) [[unlikely]] {
      grow();
    }
    Entry& entry = entries_[place_of(address)];
    if (entry.round == round_) return entry.number;
    entry = {address, round_, number};
    ++count_;
    return number;
  }

  void clear() {
    ++round_;
    count_ = 0;
  }

 private:
  struct Entry {
    const void* address = nullptr;
    uint64_t round = 0;
    uint32_t number = 0;
  };

  size_t place_of(const void* address) const {
    constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
    size_t place = reinterpret_cast<uintptr_t>(address) * kGolden >> 32;
    for (;; ++place) {
      place &= mask_;
      if (entries_[place].round != round_ || entries_[place].address == address) return place;
    }
  }

  [[gnu::noinline]] void grow() {
    PooledVector<Entry> old(entries_.empty() ? 32 : 2 * entries_.size());
    old.swap(entries_);
    mask_ = entries_.size() - 1;
    for (const Entry& entry : old) {
      if (entry.round == round_) entries_[place_of(entry.address)] = entry;
    }
  }

  PooledVector<Entry> entries_;
  size_t mask_ = 0;
  size_t count_ = 0;
  uint64_t round_ = 1;
};

}  // namespace rl
