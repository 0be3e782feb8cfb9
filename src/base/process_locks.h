#pragma once

#include <cstdint>
#include <mutex>

#include "base/function_ref.h"

// What all threads share, even outside a call, and so must be made whole for a forked child.
namespace rl {

/// In the order in which they may be nested.
enum class Shared : uint8_t { kCycles, kWeights, kRosters, kCount };

/// Held only for a moment. A fork takes them all, so a child finds them free.
std::mutex& mutex_of(Shared what);

/// A list of objects that enter and leave it themselves. Its lock is `Shared::kRosters`.
class Roster {
 public:
  struct Entry {
    Entry* next = nullptr;
    Entry* previous = nullptr;
  };

  void add(Entry& entry);
  void remove(Entry& entry);
  void for_each(FunctionRef<void(Entry&)> visit) const;
  /// For a forked child, in which the entries of other threads are gone. `entry` may be null.
  void keep_only(Entry* entry);

 private:
  Entry* first_ = nullptr;
};

}  // namespace rl
