#include "formats/file.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/memory.h"

namespace rl::formats {
namespace {

using platform::PathKind;
using Mode = platform::File::Mode;

constexpr size_t kBufferBytes = size_t{64} << 10;

}  // namespace

InputFile::InputFile(const std::string& path) : file_(std::in_place, path, Mode::kRead) {
  switch (file_->kind()) {
    case PathKind::kFolder: fail("it is a directory, not a file");
    case PathKind::kDevice: fail("it is a device, not a file");
    case PathKind::kPipe: drain(); break;
    default: size_ = file_->size();
  }
}

void InputFile::drain() {
  for (size_t count = 1; count > 0; size_ += count) {
    check_memory(2 * size_);
    drained_.resize(size_ + kBufferBytes);
    count = file_->read(&drained_[size_], kBufferBytes);
  }
  contents_ = drained_;
  file_.reset();
}

void InputFile::check_range(uint64_t offset, uint64_t count) const {
  RL_CHECK(offset <= size_ && count <= size_ - offset,
           "the file is truncated or damaged: it has {} bytes, but claims {} at offset {}", size_,
           count, offset);
}

void InputFile::read_into(void* destination, uint64_t offset, uint64_t count) const {
  check_range(offset, count);
  auto* bytes = static_cast<char*>(destination);
  if (!file_) {
    contents_.copy(bytes, count, offset);
    return;
  }
  for (uint64_t done = 0; done < count;) {
    const size_t step = file_->read_at(offset + done, bytes + done, count - done);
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

OutputFile::OutputFile(const std::string& path) {
  const PathKind kind = platform::kind_of_file(path);
  const bool needs_draft = kind == PathKind::kAbsent || kind == PathKind::kRegular;
  if (needs_draft) signals_.emplace();
  file_.emplace(path, needs_draft ? Mode::kReplace : Mode::kWriteInPlace);
}

void OutputFile::write(std::string_view bytes) {
  position_ += bytes.size();
  if (!file_) {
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
    bytes.remove_prefix(file_->write(bytes.substr(0, kBetweenChecks)));
  }
}

void OutputFile::flush() {
  write_out(pending_);
  pending_.clear();
}

void OutputFile::commit() {
  flush();
  if (file_) file_->commit();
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
