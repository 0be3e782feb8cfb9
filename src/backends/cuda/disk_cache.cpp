#include "backends/cuda/disk_cache.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "base/platform/linux/linux.h"

namespace rl::cuda::disk_cache {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestLength = 16;
constexpr uintmax_t kLargestEntry = uintmax_t{64} << 20;

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

/// Empty if the user has no cache folder.
fs::path path_of(std::string_view key) {
  const char* caches = platform::trusted_setting("XDG_CACHE_HOME");
  const char* home = platform::trusted_setting("HOME");
  fs::path root = caches != nullptr ? caches : "";
  if (!root.is_absolute() && home != nullptr) root = fs::path(home) / ".cache";
  return root.is_absolute() ? root / "rushlight" / "kernels" / digest(key) : fs::path();
}

}  // namespace

std::optional<std::string> find(std::string_view key) {
  const fs::path path = path_of(key);
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error || size < kDigestLength + key.size() + 1 || size > kLargestEntry) return std::nullopt;
  std::string entry(size, '\0');
  std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
  const std::string_view contents = std::string_view(entry).substr(kDigestLength);
  if (!entry.starts_with(digest(contents)) || !contents.starts_with(key) ||
      contents[key.size()] != '\0') {
    return std::nullopt;
  }
  return std::string(contents.substr(key.size() + 1));
}

void keep(std::string_view key, std::string_view value) {
  const fs::path path = path_of(key);
  if (path.empty()) return;
  std::error_code error;
  // The entries are code that will be run, so they are the user's alone.
  if (fs::create_directories(path.parent_path(), error)) {
    fs::permissions(path.parent_path(), fs::perms::owner_all, error);
  }
  const std::string entry = fmt::format("{}{}{}", key, '\0', value);
  platform::try_to_write_private_file(path, digest(entry) + entry);
}

}  // namespace rl::cuda::disk_cache
