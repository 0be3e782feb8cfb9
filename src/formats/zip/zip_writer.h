#pragma once

#include <string>
#include <string_view>

#include "formats/file.h"

namespace rl::formats {

/// Writes stored records, each aligned so that PyTorch can map it. It never seeks.
class ZipWriter {
 public:
  explicit ZipWriter(OutputFile& file) : file_(file) {}

  void add(std::string_view name, std::string_view contents);
  /// Writes the directory.
  void finish();

 private:
  OutputFile& file_;
  std::string directory_;
  uint64_t count_ = 0;
};

}  // namespace rl::formats
