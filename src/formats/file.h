#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/deferred_signals.h"
#include "base/function_ref.h"
#include "base/platform/platform.h"

namespace rl::formats {

/// A file that is read at any offset. It is never mapped, so overwriting it cannot crash a reader.
class InputFile {
 public:
  /// A pipe is read to its end at once.
  explicit InputFile(const std::string& path);
  /// Memory that outlives this.
  InputFile(const void* data, size_t size)
      : contents_(static_cast<const char*>(data), size), size_(size) {}

  uint64_t size() const { return size_; }
  /// These throw if the range does not lie inside the file.
  void check_range(uint64_t offset, uint64_t count) const;
  void read_into(void* destination, uint64_t offset, uint64_t count) const;
  std::string read(uint64_t offset, uint64_t count) const;
  /// Up to `count` bytes from the start.
  std::string head(uint64_t count) const { return read(0, count < size_ ? count : size_); }

 private:
  void drain();

  /// Empty if the file is in `contents_`.
  std::optional<platform::File> file_;
  std::string drained_;
  std::string_view contents_;
  uint64_t size_ = 0;
};

/// A file that replaces `path` at `commit`, whole. Until then whatever is there stays as it was.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  /// One in memory, for `take`.
  OutputFile() = default;

  uint64_t position() const { return position_; }
  void write(std::string_view bytes);
  void commit();
  std::string take() { return std::move(pending_); }

 private:
  void flush();
  void write_out(std::string_view bytes);

  /// For as long as there is a temporary file to remove.
  std::optional<DeferredSignals> signals_;
  std::optional<platform::File> file_;
  std::string pending_;
  uint64_t position_ = 0;
};

/// In lower case, with its dot: ".npy".
std::string extension_of(std::string_view path);

/// Runs `work`, and starts any error from it with "cannot `verb` 'path': ".
void with_file_context(std::string_view verb, std::string_view path, FunctionRef<void()> work);

}  // namespace rl::formats
