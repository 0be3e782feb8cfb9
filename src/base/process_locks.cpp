#include "base/process_locks.h"

#include <utility>

namespace rl {

std::mutex& mutex_of(Shared what) {
  static std::mutex mutexes[static_cast<int>(Shared::kCount)];
  return mutexes[static_cast<int>(what)];
}

void Roster::add(Entry& entry) {
  const std::lock_guard lock(mutex_of(Shared::kRosters));
  entry = {std::exchange(first_, &entry), nullptr};
  if (entry.next != nullptr) entry.next->previous = &entry;
}

void Roster::remove(Entry& entry) {
  const std::lock_guard lock(mutex_of(Shared::kRosters));
  (entry.previous != nullptr ? entry.previous->next : first_) = entry.next;
  if (entry.next != nullptr) entry.next->previous = entry.previous;
}

void Roster::for_each(FunctionRef<void(Entry&)> visit) const {
  const std::lock_guard lock(mutex_of(Shared::kRosters));
  for (Entry* entry = first_; entry != nullptr; entry = entry->next) visit(*entry);
}

void Roster::keep_only(Entry* entry) {
  first_ = entry;
  if (entry != nullptr) *entry = {};
}

}  // namespace rl
