#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/platform/drafts.h"
#include "base/platform/platform.h"

namespace rl::platform {
namespace {

/// macOS refuses more than an int can count.
constexpr size_t kMostAtOnce = size_t{1} << 30;

[[noreturn]] void fail_with_errno() { fail("{}", std::generic_category().message(errno)); }

/// The result of a system call that a signal may interrupt.
template <typename Call>
auto retrying(const Call& call) {
  while (true) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail_with_errno();
  }
}

PathKind kind_of(const struct stat& status) {
  if (S_ISREG(status.st_mode)) return PathKind::kRegular;
  if (S_ISDIR(status.st_mode)) return PathKind::kFolder;
  return S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode) ? PathKind::kDevice : PathKind::kPipe;
}

struct stat status_of(int descriptor) {
  struct stat status {};
  retrying([&] { return fstat(descriptor, &status); });
  return status;
}

}  // namespace

PathKind kind_of_file(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? kind_of(status) : PathKind::kAbsent;
}

bool is_same_file(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

File::File(const std::string& path, Mode mode) : path_(path) {
  if (mode != Mode::kReplace) {
    const int access = mode == Mode::kRead ? O_RDONLY : O_WRONLY;
    handle_ = retrying([&] { return open(path.c_str(), access | O_CLOEXEC); });
    return;
  }
  struct stat status {};
  replaces_ = stat(path.c_str(), &status) == 0;
  if (replaces_) {
    char target[PATH_MAX];
    if (realpath(path.c_str(), target) == nullptr || access(target, W_OK) != 0) fail_with_errno();
    path_ = target;
  }
  const mode_t permissions = replaces_ ? status.st_mode & 0777 : 0666;
  while (handle_ < 0) {
    draft_path_ = draft_path_beside(path_, "/", getpid());
    handle_ = open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    if (handle_ < 0 && errno != EEXIST && errno != EINTR) fail_with_errno();
  }
  if (replaces_) fchmod(handle_, permissions);
}

File::~File() {
  if (handle_ >= 0) close(handle_);
  if (!draft_path_.empty()) unlink(draft_path_.c_str());
}

PathKind File::kind() const { return kind_of(status_of(handle_)); }

uint64_t File::size() const { return status_of(handle_).st_size; }

size_t File::read(void* destination, size_t bytes) const {
  return retrying([&] { return ::read(handle_, destination, std::min(bytes, kMostAtOnce)); });
}

size_t File::read_at(uint64_t offset, void* destination, size_t bytes) const {
  return retrying([&] {
    return pread(handle_, destination, std::min(bytes, kMostAtOnce), static_cast<off_t>(offset));
  });
}

size_t File::write(std::string_view bytes) const {
  return retrying(
      [&] { return ::write(handle_, bytes.data(), std::min(bytes.size(), kMostAtOnce)); });
}

void File::commit() {
  if (draft_path_.empty()) return;
  // The old contents must not be given up for new ones that a power cut could still lose.
  if (replaces_) retrying([&] { return fsync(handle_); });
  if (close(std::exchange(handle_, -1)) != 0 || rename(draft_path_.c_str(), path_.c_str()) != 0) {
    fail_with_errno();
  }
  draft_path_.clear();
}

}  // namespace rl::platform
