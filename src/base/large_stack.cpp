#include "base/large_stack.h"

#include <exception>

#include "base/override.h"
#include "base/platform/platform.h"

namespace rl {

// The stack is switched, not the thread, so that `work` keeps the caller's thread-local state.
void run_on_large_stack(FunctionRef<void()> work) {
  static constinit thread_local bool is_on_it = false;
  if (is_on_it) return work();
  const Override<bool> nested(is_on_it, true);
  std::exception_ptr failure;
  platform::switch_to_large_stack([&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace rl
