#include "formats/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "base/error.h"
#include "base/memory.h"

namespace rl::formats {
namespace {

constexpr size_t kBufferBytes = size_t{64} << 10;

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

/// In the same folder, since only there is a rename atomic.
std::string temporary_path_beside(const std::string& path) {
  static std::atomic<unsigned> serial{0};
  return fmt::format("{}.rushlight-{}-{}.tmp", path.substr(0, path.rfind('/') + 1), getpid(),
                     serial++);
}

}  // namespace

bool Descriptor::reset(int number) {
  const int old = std::exchange(number_, number);
  return old < 0 || close(old) == 0;
}

InputFile::InputFile(const std::string& path)
    : descriptor_(retrying([&] { return open(path.c_str(), O_RDONLY | O_CLOEXEC); })) {
  struct stat status {};
  retrying([&] { return fstat(descriptor_.get(), &status); });
  RL_CHECK(!S_ISDIR(status.st_mode), "it is a directory, not a file");
  RL_CHECK(!S_ISCHR(status.st_mode) && !S_ISBLK(status.st_mode), "it is a device, not a file");
  size_ = static_cast<uint64_t>(status.st_size);
  if (!S_ISREG(status.st_mode)) drain();
}

void InputFile::drain() {
  size_ = 0;
  for (ssize_t count = 1; count > 0; size_ += count) {
    check_memory(2 * size_);
    drained_.resize(size_ + kBufferBytes);
    count = retrying([&] { return ::read(descriptor_.get(), &drained_[size_], kBufferBytes); });
  }
  contents_ = drained_;
  descriptor_.reset();
}

void InputFile::check_range(uint64_t offset, uint64_t count) const {
  RL_CHECK(offset <= size_ && count <= size_ - offset,
           "the file is truncated or damaged: it has {} bytes, but claims {} at offset {}", size_,
           count, offset);
}

void InputFile::read_into(void* destination, uint64_t offset, uint64_t count) const {
  check_range(offset, count);
  auto* bytes = static_cast<char*>(destination);
  if (descriptor_.get() < 0) {
    contents_.copy(bytes, count, offset);
    return;
  }
  for (uint64_t done = 0; done < count;) {
    const ssize_t step = retrying([&] {
      return pread(descriptor_.get(), bytes + done, count - done,
                   static_cast<off_t>(offset + done));
    });
    RL_CHECK(step > 0, "the file was truncated while it was being read");
    done += step;
  }
}

std::string InputFile::read(uint64_t offset, uint64_t count) const {
  check_range(offset, count);
  check_memory(count);
  std::string bytes(count, '\0');
  read_into(bytes.data(), offset, count);
  return bytes;
}

OutputFile::OutputFile(const std::string& path) : path_(path) {
  struct stat status {};
  replaces_ = stat(path.c_str(), &status) == 0;
  if (replaces_ && !S_ISREG(status.st_mode)) {
    descriptor_.reset(retrying([&] { return open(path.c_str(), O_WRONLY | O_CLOEXEC); }));
    return;
  }
  if (replaces_) {
    // As with a plain write, a link is followed and a read-only file is refused.
    char target[PATH_MAX];
    if (realpath(path.c_str(), target) == nullptr || access(target, W_OK) != 0) fail_with_errno();
    path_ = target;
  }
  signals_.emplace();
  const mode_t mode = replaces_ ? status.st_mode & 0777 : 0666;
  while (descriptor_.get() < 0) {
    temporary_path_ = temporary_path_beside(path_);
    descriptor_.reset(open(temporary_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (descriptor_.get() < 0 && errno != EEXIST && errno != EINTR) fail_with_errno();
  }
  if (replaces_) fchmod(descriptor_.get(), mode);
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  position_ += bytes.size();
  if (descriptor_.get() < 0) {
    check_memory(position_);
    pending_ += bytes;
    return;
  }
  if (pending_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) {
    write_out(bytes);
  } else {
    pending_ += bytes;
  }
}

void OutputFile::write_out(std::string_view bytes) {
  constexpr size_t kBetweenChecks = size_t{8} << 20;
  while (!bytes.empty()) {
    if (signals_ && (*signals_)()) throw LimitError("the save was interrupted");
    const size_t count = std::min(bytes.size(), kBetweenChecks);
    bytes.remove_prefix(retrying([&] { return ::write(descriptor_.get(), bytes.data(), count); }));
  }
}

void OutputFile::flush() {
  write_out(pending_);
  pending_.clear();
}

void OutputFile::commit() {
  flush();
  if (temporary_path_.empty()) return;
  // The old contents must not be given up for new ones that a power cut could still lose.
  if (replaces_) retrying([&] { return fdatasync(descriptor_.get()); });
  if (!descriptor_.reset() || rename(temporary_path_.c_str(), path_.c_str()) != 0) {
    fail_with_errno();
  }
  temporary_path_.clear();
}

std::string extension_of(std::string_view path) {
  std::string extension(path.substr(std::min(path.rfind('.'), path.size())));
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

void with_file_context(std::string_view verb, std::string_view path, FunctionRef<void()> work) {
  try {
    work();
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("cannot {} '{}': {}", verb, path, error.what()));
  } catch (const Error& error) {
    fail("cannot {} '{}': {}", verb, path, error.what());
  }
}

}  // namespace rl::formats
