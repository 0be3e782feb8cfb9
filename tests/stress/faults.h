#pragma once

#include <cstdint>

namespace rushlight::stress {

enum class Resource : uint8_t { kMemory, kDisk };

/// While it lives, this thread's request number `number` for the resource fails.
class Fault {
 public:
  Fault(Resource resource, int64_t number);
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault();

  bool has_struck() const { return left_ < 0; }
  /// Counts a request, and says whether it fails.
  static bool strikes(Resource resource);

 private:
  Resource resource_;
  int64_t left_;
};

/// How often this thread has gone to the heap or taken a lock.
int64_t heap_calls_and_locks();

}  // namespace rushlight::stress
