#include "base/cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/activity.h"
#include "base/checked.h"

namespace rl {
namespace {

/// A thread whose process seems to be short of cores looks at its own mask once in so many calls.
constexpr uint32_t kCallsBetweenLooks = 1024;

bool has_word(const std::string& list, const std::string& word) {
  return ("," + list + ",").find("," + word + ",") != std::string::npos;
}

/// This process's cgroup in the hierarchy of the CPU controller. Empty if there is none.
std::string own_cgroup(const std::string& root, bool is_unified) {
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (is_unified ? id == "0" : has_word(controllers, "cpu")) return path;
  }
  return {};
}

/// Zero if the folder sets no quota.
int64_t quota_in(const std::string& folder, bool is_unified) {
  int64_t quota = 0;
  int64_t period = 0;
  if (is_unified) {
    std::ifstream(folder + "/cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? ceil_div(quota, period) : 0;
}

/// Zero if the environment asks for nothing. OpenMP's may be a list, whose first number counts.
int requested_threads() {
  for (const char* name : {"MKL_NUM_THREADS", "OMP_NUM_THREADS"}) {
    const char* setting = std::getenv(name);
    const long count = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    if (count > 0) return static_cast<int>(std::min<long>(count, CPU_SETSIZE));
  }
  return 0;
}

/// The union of the masks that this process's threads have been seen with.
class AllowedCores : ForkAware {
 public:
  AllowedCores() : ForkAware([](ForkAware& self) { static_cast<AllowedCores&>(self).forget(); }) {}

  int thread_count(bool afresh) {
    static constinit thread_local uint32_t calls = 0;
    if (most_ == 0) survey();
    if (count_ < most_ && (afresh || calls++ % kCallsBetweenLooks == 0)) add_mask_of(0);
    return is_requested_ ? most_.load() : std::clamp<int>(count_, 1, most_);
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
    const auto online = static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
    add_mask_of(0);
    std::error_code error;
    for (std::filesystem::directory_iterator task("/proc/self/task", error), end;
         count_ < online && task != end; task.increment(error)) {
      add_mask_of(std::atoi(task->path().filename().c_str()));
    }
    const int requested = requested_threads();
    const int64_t quota = requested != 0 ? requested : cgroup_cores();
    is_requested_ = requested != 0;
    most_ = static_cast<int>(quota > 0 ? std::min<int64_t>(quota, online) : online);
  }

  /// A child is often pinned, or given an environment, of its own.
  void forget() {
    std::fill(words_.begin(), words_.end(), 0);
    count_ = most_ = 0;
  }

  std::array<std::atomic<uint64_t>, std::tuple_size_v<Words>> words_{};
  std::atomic<int> count_{0};
  /// Zero before the survey.
  std::atomic<int> most_{0};
  std::atomic<bool> is_requested_{false};
};

AllowedCores& allowed_cores() {
  // Never destroyed, since workers outlive main.
  static auto* const instance = new AllowedCores;
  return *instance;
}

}  // namespace

int default_thread_count(bool afresh) { return allowed_cores().thread_count(afresh); }

void run_on_any_allowed_core() { allowed_cores().apply(); }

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

int64_t cgroup_cores(const std::string& root) {
  int64_t cores = 0;
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const size_t dash = line.find(" - cgroup");
    if (dash == std::string::npos) continue;
    std::string skipped, top, mount_point, type, options;
    std::istringstream(line) >> skipped >> skipped >> skipped >> top >> mount_point;
    std::istringstream(line.substr(dash + 3)) >> type >> skipped >> options;
    const bool is_unified = type == "cgroup2";
    if (!is_unified && !has_word(options, "cpu")) continue;
    // In a container, what is mounted is a part of the hierarchy.
    std::string path = own_cgroup(root, is_unified);
    if (top != "/") path = path.starts_with(top + "/") ? path.substr(top.size()) : "";
    for (;; path.erase(std::min(path.rfind('/'), path.size() - 1))) {
      const int64_t quota = quota_in(root + mount_point + path, is_unified);
      if (quota > 0 && (cores == 0 || quota < cores)) cores = quota;
      if (path.empty()) break;
    }
  }
  return cores;
}

}  // namespace rl
