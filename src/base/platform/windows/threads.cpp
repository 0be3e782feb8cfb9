#include <algorithm>
#include <atomic>
#include <bit>
#include <system_error>
#include <thread>

#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

namespace rl::platform {

bool start_worker(std::function<void()> work) {
  try {
    std::thread(std::move(work)).detach();
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

int online_cores() { return std::max<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1); }

int allowed_cores(bool afresh) {
  static constinit std::atomic<int> count{0};
  if (afresh || count == 0) {
    DWORD_PTR process = 0;
    DWORD_PTR system = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
    // A process that spans groups of processors has no mask.
    count = process != 0 ? std::popcount(process) : online_cores();
  }
  return count;
}

int64_t data_cache_bytes() {
  DWORD bytes = 0;
  GetLogicalProcessorInformation(nullptr, &bytes);
  std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(
      bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
  if (!GetLogicalProcessorInformation(parts.data(), &bytes)) return 0;
  const auto found = std::find_if(parts.begin(), parts.end(), [](const auto& part) {
    return part.Relationship == RelationCache && part.Cache.Level == 1 &&
           part.Cache.Type == CacheData;
  });
  return found != parts.end() ? found->Cache.Size : 0;
}

bool has_arm_byte_dots() { return false; }

}  // namespace rl::platform
