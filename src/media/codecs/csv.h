#pragma once

#include "formats/file.h"
#include "media/tensors.h"

namespace rushlight::media {

/// What is left out is found from the text, unless that is ambiguous.
struct CsvOptions {
  std::optional<char> separator;
  std::optional<char> decimal;
  std::optional<bool> header;
  /// For cells that have no value. Without it they are errors.
  std::optional<double> missing;
  /// Names or positions. Empty for all of them.
  std::vector<Value> columns;
};

/// [rows, columns]
Tensor read_csv(std::string_view text, const CsvOptions& options, DType dtype);
/// A list of strings for each row.
Value read_csv_cells(std::string_view text, const CsvOptions& options);

void write_csv(const Value& value, char separator, rl::formats::OutputFile& file);

}  // namespace rushlight::media
