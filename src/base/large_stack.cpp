#include "base/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <exception>

#include "base/error.h"

#ifdef RL_SANITIZE
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace rl {
namespace {

// Address space only: pages are touched as the recursion reaches them.
constexpr size_t kStackBytes = size_t{64} << 20;

/// The stack is switched, not the thread, so that `work` keeps the caller's thread-local state.
struct Excursion {
  FunctionRef<void()> work;
  std::exception_ptr failure = nullptr;
};

constinit thread_local Excursion* current_excursion = nullptr;

/// Mapping one and touching its first pages takes longer than much of the work that it is for.
constinit std::atomic<void*> spare_stack = nullptr;

void* take_stack() {
  if (void* const spare = spare_stack.exchange(nullptr)) return spare;
  void* const stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) throw LimitError("out of memory: no room for the compiler's stack");
  mprotect(stack, getpagesize(), PROT_NONE);
  return stack;
}

void give_back_stack(void* stack) {
  constexpr size_t kKeptBytes = size_t{128} << 10;
  madvise(stack, kStackBytes - kKeptBytes, MADV_DONTNEED);
  if (void* const other = spare_stack.exchange(stack)) munmap(other, kStackBytes);
}

void enter() {
#ifdef RL_SANITIZE
  const void* host_stack = nullptr;
  size_t host_bytes = 0;
  __sanitizer_finish_switch_fiber(nullptr, &host_stack, &host_bytes);
#endif
  try {
    current_excursion->work();
  } catch (...) {
    current_excursion->failure = std::current_exception();
  }
#ifdef RL_SANITIZE
  __sanitizer_start_switch_fiber(nullptr, host_stack, host_bytes);
#endif
}

}  // namespace

void run_on_large_stack(FunctionRef<void()> work) {
  if (current_excursion != nullptr) return work();
  void* const stack = take_stack();

  ucontext_t host;
  ucontext_t guest;
  getcontext(&guest);
  guest.uc_stack.ss_sp = stack;
  guest.uc_stack.ss_size = kStackBytes;
  guest.uc_link = &host;
  makecontext(&guest, enter, 0);

  Excursion excursion{work};
  current_excursion = &excursion;
#ifdef RL_SANITIZE
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack, kStackBytes);
#endif
  swapcontext(&host, &guest);
#ifdef RL_SANITIZE
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
  __asan_unpoison_memory_region(stack, kStackBytes);
#endif
  current_excursion = nullptr;
  give_back_stack(stack);
  if (excursion.failure) std::rethrow_exception(excursion.failure);
}

}  // namespace rl
