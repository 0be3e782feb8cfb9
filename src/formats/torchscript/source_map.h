#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "formats/zip/zip_reader.h"
#include "ir/source.h"

namespace rl::formats {

/// A .debug_pkl record: the Python that each stretch of a file of saved code came from. It is
/// unpacked at the first question, which is usually never asked.
class SourceMap {
 public:
  explicit SourceMap(PackedRecord record);
  ~SourceMap();

  /// Empty if the record is silent or damaged, since the program does not depend on it.
  std::optional<ir::Excerpt> origin(std::string_view saved_code, size_t offset) const;
  const PackedRecord& record() const { return record_; }

 private:
  struct Table;

  PackedRecord record_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Table> table_;
};

}  // namespace rl::formats
