#pragma once

#include <map>
#include <memory>

#include "formats/torchscript/source_map.h"
#include "formats/zip/torch_zip.h"

// The files of torch.jit.save.
namespace rl::formats {

/// Of the format, and of the meanings of operators.
inline constexpr int64_t kNewestVersion = 10;

/// The saved code of an archive, kept packed in memory: it is compiled on demand, perhaps long
/// after the file has been replaced.
class SavedCode {
 public:
  explicit SavedCode(const TorchZip& archive);
  /// From texts, by their names in an archive: "code/__torch__.py".
  explicit SavedCode(const std::map<std::string, std::string>& texts);

  /// Dotted, such as "__torch__.torch.nn.functional", and sorted.
  std::vector<std::string> prefixes() const;
  /// Null if there is no such file. The source must not outlive this.
  std::unique_ptr<ir::Source> load(std::string_view prefix) const;
  /// The file's .debug_pkl record. Empty if it has none, or one that is damaged.
  std::string debug_record(std::string_view prefix) const;

 private:
  struct File {
    std::string name;
    PackedRecord code;
    std::unique_ptr<SourceMap> map;
  };

  std::map<std::string, File, std::less<>> files_;
};

/// The oldest operator set that the archive needs. Throws if it is newer than ours.
int64_t read_version(const TorchFolder& archive);
/// The files of `_extra_files`, by name.
std::map<std::string, Ref<Storage>> read_extra_files(const TorchFolder& archive);
/// The values of `CONSTANTS.c0`, `CONSTANTS.c1`, ...
Values read_constants(TorchZip& archive, ClassResolver& classes);
Value read_module(TorchZip& archive, ClassResolver& classes);

}  // namespace rl::formats
