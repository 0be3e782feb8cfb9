#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/platform/drafts.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

namespace rl::platform {
namespace {

// NOLINTNEXTLINE(performance-no-int-to-ptr)
HANDLE as_handle(intptr_t number) { return reinterpret_cast<HANDLE>(number); }

DWORD at_once(size_t bytes) { return static_cast<DWORD>(std::min(bytes, size_t{1} << 30)); }

/// Others may go on to write or replace the file, and a folder opens too. -1 if it fails.
intptr_t open_shared(const std::wstring& path, DWORD access, DWORD disposition = OPEN_EXISTING) {
  return reinterpret_cast<intptr_t>(
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

BY_HANDLE_FILE_INFORMATION facts_of(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!GetFileInformationByHandle(file, &facts)) fail_with_code();
  return facts;
}

/// With links followed. Throws if the file may not be written.
std::string writable_target(const std::string& path) {
  const intptr_t file = open_shared(native_path(path), GENERIC_WRITE);
  if (file == -1) fail_with_code();
  std::wstring target(GetFinalPathNameByHandleW(as_handle(file), nullptr, 0, 0), 0);
  target.resize(GetFinalPathNameByHandleW(as_handle(file), target.data(),
                                          static_cast<DWORD>(target.size()), 0));
  CloseHandle(as_handle(file));
  // Some drivers cannot tell, and have no links either.
  return target.empty() ? path : to_utf8(target);
}

/// The system removes a doomed file when it is closed, even by the death of the process.
bool set_doomed(HANDLE file, bool is_doomed) {
  FILE_DISPOSITION_INFO disposition{is_doomed};
  return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition);
}

size_t read_from(HANDLE file, void* destination, size_t bytes, OVERLAPPED* place) {
  DWORD count = 0;
  if (!ReadFile(file, destination, at_once(bytes), &count, place) &&
      GetLastError() != ERROR_HANDLE_EOF && GetLastError() != ERROR_BROKEN_PIPE) {
    fail_with_code();
  }
  return count;
}

}  // namespace

// A pipe is told by its name, since opening it would use it up.
PathKind kind_of_file(const std::string& path) {
  const std::wstring native = native_path(path);
  if (_wcsnicmp(native.c_str(), LR"(\\.\pipe\)", 9) == 0) return PathKind::kPipe;
  if (native.starts_with(LR"(\\.\)")) return PathKind::kDevice;
  const DWORD attributes = GetFileAttributesW(native.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return PathKind::kAbsent;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::kFolder : PathKind::kRegular;
}

bool is_same_file(const std::string& a, const std::string& b) {
  const auto identity = [](const std::string& path) {
    const bool is_regular = kind_of_file(path) == PathKind::kRegular;
    const intptr_t file = is_regular ? open_shared(native_path(path), 0) : -1;
    BY_HANDLE_FILE_INFORMATION facts{};
    const bool is_known = file != -1 && GetFileInformationByHandle(as_handle(file), &facts);
    if (file != -1) CloseHandle(as_handle(file));
    const std::tuple numbers(facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow);
    return is_known ? std::optional(numbers) : std::nullopt;
  };
  const auto first = identity(a);
  return first && first == identity(b);
}

File::File(const std::string& path, Mode mode) : path_(path) {
  if (mode != Mode::kReplace) {
    RL_CHECK(mode == Mode::kRead || kind_of_file(path) != PathKind::kFolder,
             "it is a directory, not a file");
    handle_ = open_shared(native_path(path), mode == Mode::kRead ? GENERIC_READ : GENERIC_WRITE);
    if (handle_ == -1) fail_with_code();
    return;
  }
  replaces_ = kind_of_file(path) != PathKind::kAbsent;
  if (replaces_) path_ = writable_target(path);
  while (handle_ == -1) {
    draft_path_ = draft_path_beside(path_, "/\\:", GetCurrentProcessId());
    const std::wstring draft = native_path(draft_path_);
    handle_ = open_shared(draft, GENERIC_WRITE | DELETE, CREATE_NEW);
    if (handle_ == -1 && GetLastError() != ERROR_FILE_EXISTS) fail_with_code();
  }
  set_doomed(as_handle(handle_), true);
}

File::~File() {
  if (handle_ != -1) CloseHandle(as_handle(handle_));
  if (!draft_path_.empty()) DeleteFileW(native_path(draft_path_).c_str());
}

PathKind File::kind() const {
  const DWORD type = GetFileType(as_handle(handle_));
  if (type != FILE_TYPE_DISK) return type == FILE_TYPE_PIPE ? PathKind::kPipe : PathKind::kDevice;
  const DWORD attributes = facts_of(as_handle(handle_)).dwFileAttributes;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? PathKind::kFolder : PathKind::kRegular;
}

uint64_t File::size() const {
  const BY_HANDLE_FILE_INFORMATION facts = facts_of(as_handle(handle_));
  return uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
}

size_t File::read(void* destination, size_t bytes) const {
  return read_from(as_handle(handle_), destination, bytes, nullptr);
}

size_t File::read_at(uint64_t offset, void* destination, size_t bytes) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return read_from(as_handle(handle_), destination, bytes, &place);
}

size_t File::write(std::string_view bytes) const {
  DWORD count = 0;
  if (!WriteFile(as_handle(handle_), bytes.data(), at_once(bytes.size()), &count, nullptr)) {
    fail_with_code();
  }
  return count;
}

void File::commit() {
  if (draft_path_.empty()) return;
  const std::wstring draft = native_path(draft_path_);
  const std::wstring target = native_path(path_);
  // The old contents must not be given up for new ones that a power cut could still lose.
  if (replaces_ && !FlushFileBuffers(as_handle(handle_))) fail_with_code();
  set_doomed(as_handle(handle_), false);
  if (!CloseHandle(as_handle(std::exchange(handle_, -1)))) fail_with_code();
  // The first keeps the old file's permissions. Where it fails, the draft still has its name.
  if (!(replaces_ && ReplaceFileW(target.c_str(), draft.c_str(), nullptr,
                                  REPLACEFILE_IGNORE_MERGE_ERRORS, nullptr, nullptr)) &&
      !MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING)) {
    const DWORD code = GetLastError();
    // If the old file has gone, the draft is all that there is.
    if (replaces_ && kind_of_file(path_) == PathKind::kAbsent) draft_path_.clear();
    fail_with_code(code);
  }
  draft_path_.clear();
}

}  // namespace rl::platform
