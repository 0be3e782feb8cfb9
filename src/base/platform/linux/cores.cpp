#include <sched.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/platform/linux/linux.h"

namespace rl::platform {
namespace {

/// A thread whose process seems to be short of cores looks at its own mask once in so many calls.
constexpr uint32_t kCallsBetweenLooks = 1024;

/// The union of the masks that this process's threads have been seen with.
class AllowedCores {
 public:
  int count(bool afresh) {
    static constinit thread_local uint32_t calls = 0;
    if (most_ == 0) survey();
    if (count_ < most_ && (afresh || calls++ % kCallsBetweenLooks == 0)) add_mask_of(0);
    return std::clamp<int>(count_, 1, most_);
  }

  void apply() const {
    static constinit thread_local int applied = 0;
    const int count = count_.load(std::memory_order_relaxed);
    if (std::exchange(applied, count) == count) return;
    Words words;
    std::copy(words_.begin(), words_.end(), words.begin());
    const auto mask = std::bit_cast<cpu_set_t>(words);
    sched_setaffinity(0, sizeof mask, &mask);
  }

  /// A child is often pinned to cores of its own.
  void forget() {
    std::fill(words_.begin(), words_.end(), 0);
    count_ = most_ = 0;
  }

 private:
  using Words = std::array<uint64_t, sizeof(cpu_set_t) / sizeof(uint64_t)>;

  void add_mask_of(pid_t thread) {
    cpu_set_t mask;
    if (sched_getaffinity(thread, sizeof mask, &mask) != 0) return;
    const auto words = std::bit_cast<Words>(mask);
    for (size_t i = 0; i < words.size(); ++i) {
      if (words[i] != 0) count_ += std::popcount(words[i] & ~words_[i].fetch_or(words[i]));
    }
  }

  void survey() {
    const int online = online_cores();
    add_mask_of(0);
    std::error_code error;
    for (std::filesystem::directory_iterator task("/proc/self/task", error), end;
         count_ < online && task != end; task.increment(error)) {
      add_mask_of(std::atoi(task->path().filename().c_str()));
    }
    const int64_t quota = cgroup_cores();
    most_ = static_cast<int>(quota > 0 ? std::min<int64_t>(quota, online) : online);
  }

  std::array<std::atomic<uint64_t>, std::tuple_size_v<Words>> words_{};
  std::atomic<int> count_{0};
  /// Zero before the survey.
  std::atomic<int> most_{0};
};

constinit AllowedCores cores_allowed;

[[maybe_unused]] const bool is_told_of_forks =
    (on_fork(nullptr, nullptr, [] { cores_allowed.forget(); }), true);

}  // namespace

int allowed_cores(bool afresh) { return cores_allowed.count(afresh); }

void run_on_any_allowed_core() { cores_allowed.apply(); }

int current_core() { return sched_getcpu(); }

void move_off_core(int core) {
  cpu_set_t allowed;
  if (core < 0 || current_core() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

int64_t data_cache_bytes() { return std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0L); }

bool has_arm_byte_dots() {
#ifdef __aarch64__
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

}  // namespace rl::platform
