#pragma once

#include <map>

#include "formats/pickle/pickle_writer.h"
#include "values/containers.h"

namespace rl::formats {

/// All that goes into a file of torch.jit.save.
struct ArchiveContents {
  struct CodeFile {
    /// "code/__torch__.py"
    std::string name;
    std::string text;
    /// May be empty.
    std::string debug_record = {};
  };

  int64_t version;
  std::vector<CodeFile> code = {};
  Values constants;
  Value module;
  std::map<std::string, std::string_view> extra_files = {};
};

void write_archive(const ArchiveContents& contents, ArchiveSaver& saver, OutputFile& file);

}  // namespace rl::formats
