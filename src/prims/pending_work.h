#pragma once

#include "tensor/tensor.h"

// A GPU works behind the thread that gives it work, and may find an error there.
namespace rl::prims {

class Backend;

struct PendingWork {
  /// Null if this thread has begun nothing since it last finished.
  Backend* backend = nullptr;
  /// Whether some CPU tensor still lacks its values.
  bool has_downloads = false;
};

inline PendingWork& pending_work() {
  static constinit thread_local PendingWork work;
  return work;
}

namespace detail {
void finish_pending_work();
void abandon_pending_work() noexcept;
void await_downloads(Operands tensors);
}  // namespace detail

/// Waits for this thread's work, and throws an error that it met.
inline void finish_pending_work() {
  if (pending_work().backend != nullptr) [[unlikely]] {
    detail::finish_pending_work();
  }
}

/// Gives every CPU tensor its values. Only while there are downloads.
void complete_downloads();

/// To be called before the elements of these tensors are read or written.
inline void await_downloads(Operands tensors) {
  if (pending_work().has_downloads) [[unlikely]] {
    detail::await_downloads(tensors);
  }
}

/// Runs `work`, and leaves nothing pending, whether it fails or not.
template <typename Work>
decltype(auto) finished(const Work& work) {
  struct Finisher {
    ~Finisher() {
      if (pending_work().backend != nullptr) detail::abandon_pending_work();
    }
  } const finisher;
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    finish_pending_work();
  } else {
    decltype(auto) result = work();
    finish_pending_work();
    return result;
  }
}

}  // namespace rl::prims
