#include <malloc.h>

#include "base/error.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

namespace rl::platform {
namespace {

struct Excursion {
  FunctionRef<void()> work;
  void* host;
};

void WINAPI enter(void* argument) {
  const Excursion& excursion = *static_cast<const Excursion*>(argument);
  excursion.work();
  SwitchToFiber(excursion.host);
}

}  // namespace

size_t page_size() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;
}

uint64_t machine_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

void* allocate_aligned(size_t bytes, size_t alignment) { return _aligned_malloc(bytes, alignment); }

void free_aligned(void* block) { _aligned_free(block); }

// A fiber, since the system must know a stack's bounds to grow it and to unwind it.
void switch_to_large_stack(FunctionRef<void()> work) {
  const bool was_fiber = IsThreadAFiber();
  Excursion excursion{work, was_fiber ? GetCurrentFiber()
                                      : ConvertThreadToFiberEx(nullptr, FIBER_FLAG_FLOAT_SWITCH)};
  void* const guest =
      excursion.host == nullptr
          ? nullptr
          : CreateFiberEx(0, kLargeStackBytes, FIBER_FLAG_FLOAT_SWITCH, enter, &excursion);
  if (guest != nullptr) {
    SwitchToFiber(guest);
    DeleteFiber(guest);
  }
  if (!was_fiber) ConvertFiberToThread();
  if (guest == nullptr) throw LimitError("out of memory: no room for the compiler's stack");
}

}  // namespace rl::platform
