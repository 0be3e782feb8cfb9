#pragma once

#include <string>

#include "media/tensors.h"

// Delimited text as rows of cells, with the quoting of RFC 4180.
namespace rushlight::media {

struct CsvRow {
  /// From 1.
  size_t line;
  /// Trimmed and without their quotes, though a quote inside is still doubled.
  Counted<std::string_view> cells;
  /// Whether it has nothing but separators.
  bool is_blank = true;
  /// The last line that starts with "# " above all others, where NumPy names the columns.
  bool is_remark = false;
};

/// The one that most of the first lines have: a tab, ';', '|', ',' or ' ', in that order.
char find_separator(std::string_view text);

/// Passes over empty lines, and others that start with "# ". A separator of ' ' stands for any run
/// of spaces and tabs.
Counted<CsvRow> split_rows(std::string_view text, char separator);

/// With its quotes no longer doubled.
std::string cell_text(std::string_view cell);

}  // namespace rushlight::media
