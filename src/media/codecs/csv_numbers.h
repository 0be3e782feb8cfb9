#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Numbers as spreadsheets and people write them: "-1.5e3", "1.234,5", "1 000", "NaN", "TRUE".
namespace rushlight::media {

struct CellNumber {
  double real;
  /// If it is written as one.
  std::optional<int64_t> integer;
};

/// `decimal` is '.' or ','. The other, a space or an apostrophe may group the thousands.
std::optional<CellNumber> parse_cell(std::string_view cell, char decimal);
/// With either decimal mark.
bool is_number_cell(std::string_view cell);
/// Empty, "NA", "#N/A" and the like.
bool is_missing_cell(std::string_view cell);

}  // namespace rushlight::media
