#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/checked.h"
#include "base/platform/linux/linux.h"

namespace rl::platform {
namespace {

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

}  // namespace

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

}  // namespace rl::platform
