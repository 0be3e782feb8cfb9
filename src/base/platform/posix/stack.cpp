#include <sys/mman.h>
#include <ucontext.h>

#include <atomic>

#include "base/error.h"
#include "base/platform/platform.h"

#ifdef RL_SANITIZE
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace rl::platform {
namespace {

constinit thread_local const FunctionRef<void()>* work_on_stack = nullptr;

/// Mapping one and touching its first pages takes longer than much of the work that it is for.
constinit std::atomic<void*> spare_stack = nullptr;

#ifdef MAP_STACK
constexpr int kForAStack = MAP_STACK;
#else
constexpr int kForAStack = 0;
#endif

/// Address space only: pages are touched as the recursion reaches them.
void* take_stack() {
  if (void* const spare = spare_stack.exchange(nullptr)) return spare;
  void* const stack = mmap(nullptr, kLargeStackBytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | kForAStack, -1, 0);
  if (stack == MAP_FAILED) throw LimitError("out of memory: no room for the compiler's stack");
  mprotect(stack, page_size(), PROT_NONE);
  return stack;
}

void give_back_stack(void* stack) {
  constexpr size_t kKeptBytes = size_t{128} << 10;
  madvise(stack, kLargeStackBytes - kKeptBytes, MADV_DONTNEED);
  if (void* const other = spare_stack.exchange(stack)) munmap(other, kLargeStackBytes);
}

void enter() {
#ifdef RL_SANITIZE
  const void* host_stack = nullptr;
  size_t host_bytes = 0;
  __sanitizer_finish_switch_fiber(nullptr, &host_stack, &host_bytes);
#endif
  (*work_on_stack)();
#ifdef RL_SANITIZE
  __sanitizer_start_switch_fiber(nullptr, host_stack, host_bytes);
#endif
}

}  // namespace

void switch_to_large_stack(FunctionRef<void()> work) {
  void* const stack = take_stack();
  ucontext_t host;
  ucontext_t guest;
  getcontext(&guest);
  guest.uc_stack.ss_sp = stack;
  guest.uc_stack.ss_size = kLargeStackBytes;
  guest.uc_link = &host;
  makecontext(&guest, enter, 0);

  work_on_stack = &work;
#ifdef RL_SANITIZE
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack, kLargeStackBytes);
#endif
  swapcontext(&host, &guest);
#ifdef RL_SANITIZE
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
  __asan_unpoison_memory_region(stack, kLargeStackBytes);
#endif
  work_on_stack = nullptr;
  give_back_stack(stack);
}

}  // namespace rl::platform
