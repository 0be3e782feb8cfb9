#pragma once

#include <fmt/core.h>

#include <atomic>
#include <string>

namespace rl::platform {

/// In the same folder, since only there is a rename atomic. Another at each call.
inline std::string draft_path_beside(const std::string& path, const char* separators,
                                     uint64_t process) {
  static std::atomic<unsigned> serial{0};
  return fmt::format("{}.rushlight-{}-{}.tmp", path.substr(0, path.find_last_of(separators) + 1),
                     process, serial++);
}

}  // namespace rl::platform
