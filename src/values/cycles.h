#pragma once

#include <atomic>

#include "values/type.h"
#include "values/value.h"

// Frees lists, dicts and objects that only hold each other. Few types allow that, and programs
// without them pay nothing.
namespace rl {

/// The last member of a container, which has it watched for as long as it is whole.
class CycleWatch {
 public:
  CycleWatch(const RefCounted& container, Value::Tag tag, const Type& type) {
    if (type.is_open()) [[unlikely]] {
      begin(container, tag);
    }
  }
  CycleWatch(const CycleWatch&) = delete;
  CycleWatch& operator=(const CycleWatch&) = delete;
  ~CycleWatch() {
    if (container_ != nullptr) [[unlikely]] {
      end();
    }
  }

 private:
  void begin(const RefCounted& container, Value::Tag tag);
  void end();

  const RefCounted* container_ = nullptr;
};

namespace detail {
/// How many more containers are watched than the last collection left.
inline constinit std::atomic<size_t> new_suspects{0};
void consider_collecting_cycles() noexcept;
}  // namespace detail

/// Collects once enough containers or memory have built up. For between the steps of a program.
inline void collect_cycles_if_due() noexcept {
  if (detail::new_suspects.load(std::memory_order_relaxed) != 0) [[unlikely]] {
    detail::consider_collecting_cycles();
  }
}

}  // namespace rl
