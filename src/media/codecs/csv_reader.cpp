#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "base/pacer.h"
#include "media/codecs/csv.h"
#include "media/codecs/csv_numbers.h"
#include "media/codecs/csv_rows.h"
#include "media/codecs/text.h"

namespace rushlight::media {
namespace {

bool is_name_cell(std::string_view cell) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c > 127; };
  // "$5" and "€5" are values, however they are written.
  const bool is_amount = cell.starts_with('$') || cell.starts_with("€") || cell.starts_with("£");
  return std::any_of(cell.begin(), cell.end(), is_letter) && !is_amount &&
         std::isdigit(static_cast<unsigned char>(cell[0])) == 0 && !is_number_cell(cell) &&
         !is_missing_cell(cell);
}

bool has_number(const CsvRow& row) {
  return std::any_of(row.cells.begin(), row.cells.end(), is_number_cell);
}

bool is_header_row(const CsvRow& row) {
  return !has_number(row) && std::any_of(row.cells.begin(), row.cells.end(), is_name_cell);
}

size_t filled_cells(const CsvRow& row) {
  return row.cells.size() - std::count(row.cells.begin(), row.cells.end(), "");
}

/// A row may leave out the empty cells at its end.
std::string_view cell_at(const CsvRow& row, size_t column) {
  return column < row.cells.size() ? row.cells[column] : "";
}

/// "0,1,2" or ",0,1,2", which is how pandas heads columns that have no names.
bool counts_columns(const CsvRow& row) {
  const size_t first = row.cells[0].empty() ? 1 : 0;
  for (size_t i = first; i < row.cells.size(); ++i) {
    if (row.cells[i] != std::to_string(i - first)) return false;
  }
  return row.cells.size() > 1;
}

/// The rows of values in a file, and the columns of them that are wanted.
class CsvTable {
 public:
  CsvTable(std::string_view text, const CsvOptions& options) : options_(options) {
    // Excel's way to name the separator.
    std::string_view rest = text;
    const std::string_view first = take_line(rest);
    const bool is_named = first.size() == 5 && first.starts_with("sep=");
    separator_ = options.separator.value_or(is_named ? first[4] : find_separator(text));
    all_rows_ = split_rows(text.substr(is_named ? first.size() : 0), separator_);
    rows_ = all_rows_;
    skip_margins();
    skip_titles();
    if (options.header ? *options.header : starts_with_header()) {
      header_ = &rows_[0];
      rows_ = rows_.subspan(1);
      skip_blank_rows();
      RL_CHECK(!rows_.empty(), "it has no numbers: line {} is text, and no row follows it",
               header_->line);
    }
    choose_columns();
  }

  Tensor numbers(DType dtype) const {
    const bool wants_integers = !is_float(dtype) && !is_complex(dtype);
    const Tensor tensor =
        uninitialized(wants_integers ? DType::kInt64 : DType::kFloat64,
                      {static_cast<int64_t>(rows_.size()), static_cast<int64_t>(columns_.size())});
    void* elements = tensor.mutable_data();
    const char decimal = options_.decimal ? *options_.decimal : find_decimal();
    size_t next = 0;
    for_each_cell([&](const CsvRow& row, size_t column) {
      const CellNumber number = number_at(row, column, decimal);
      if (wants_integers) {
        static_cast<int64_t*>(elements)[next++] = as_integer(number, row, column);
      } else {
        static_cast<double*>(elements)[next++] = number.real;
      }
    });
    return convert(tensor, dtype);
  }

  Value texts() const {
    Counted<Value> rows;
    Counted<Value> cells;
    for_each_cell([&](const CsvRow& row, size_t column) {
      check_utf8(cell_at(row, column));
      cells.emplace_back(cell_text(cell_at(row, column)));
      if (cells.size() == columns_.size()) rows.push_back(Value::list(std::exchange(cells, {})));
    });
    return Value::list(rows);
  }

 private:
  template <typename Visit>
  void for_each_cell(const Visit& visit) const {
    rl::Pacer pacer;
    for (const CsvRow& row : rows_) {
      for (const size_t column : columns_) {
        pacer.count();
        visit(row, column);
      }
    }
  }

  /// Between values, such a row may be one whose values are all missing.
  void skip_blank_rows() {
    while (!rows_.empty() && rows_[0].is_blank) rows_ = rows_.subspan(1);
    while (!rows_.empty() && rows_.back().is_blank) rows_ = rows_.first(rows_.size() - 1);
  }

  void skip_margins() {
    if (!rows_.empty() && rows_[0].is_remark) {
      const bool is_header = rows_.size() > 1 && options_.header != false &&
                             is_header_row(rows_[0]) && has_number(rows_[1]) &&
                             rows_[0].cells.size() == rows_[1].cells.size();
      if (!is_header) rows_ = rows_.subspan(1);
    }
    skip_blank_rows();
    RL_CHECK(!rows_.empty(), "it has no rows");
  }

  /// Lines of one cell of text, above a header of several.
  void skip_titles() {
    const auto is_title = [](const CsvRow& row) {
      return row.is_blank || (filled_cells(row) == 1 && is_header_row(row));
    };
    const CsvRow* next = std::find_if_not(rows_.begin(), rows_.end(), is_title);
    if (next != rows_.end() && filled_cells(*next) > 1 &&
        (is_header_row(*next) || options_.header == false)) {
      rows_ = {next, rows_.end()};
    }
  }

  bool starts_with_header() const {
    const CsvRow& first = rows_[0];
    if (is_header_row(first)) return true;
    if (rows_.size() == 1) return false;
    const bool counts = counts_columns(first);
    if (counts && first.cells[0].empty()) return true;
    for (size_t i = 0; i < first.cells.size(); ++i) {
      const std::string_view below = cell_at(rows_[1], i);
      const bool differs = counts ? below.find_first_not_of("-0123456789") != below.npos
                                  : is_name_cell(first.cells[i]) && is_number_cell(below);
      RL_CHECK(!differs,
               "line {} may be a header or values: it has '{:.40}' above '{:.40}'\nSay which, with "
               "`| csv(header=True)` or `| csv(header=False)`.",
               first.line, first.cells[i], below);
    }
    return false;
  }

  void choose_columns() {
    std::vector<bool> is_used = filled_columns();
    if (labels_its_rows()) is_used[0] = false;
    std::vector<size_t> used;
    for (size_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i]) used.push_back(i);
    }
    RL_CHECK(!used.empty(), "it has no values");
    if (header_ == nullptr) {
      // Only a header shows that an empty column between others is no column of missing values.
      used.resize(used.back() - used.front() + 1);
      std::iota(used.begin(), used.end(), size_t{used.front()});
    }
    if (options_.columns.empty()) columns_ = used;
    for (const Value& column : options_.columns) columns_.push_back(find_column(column, used));
  }

  /// Which have a name or a value.
  std::vector<bool> filled_columns() const {
    const CsvRow& first = header_ != nullptr ? *header_ : rows_[0];
    std::vector<bool> is_filled;
    for (const std::string_view cell : first.cells) is_filled.push_back(!cell.empty());
    for (const CsvRow& row : rows_) {
      for (size_t i = 0; i < row.cells.size(); ++i) {
        if (row.cells[i].empty()) continue;
        RL_CHECK(i < is_filled.size(),
                 "line {} has {} cells, but line {} has {}\nThey were split at '{}'. To change "
                 "that, add `| csv(separator=';')` or the like.",
                 row.line, row.cells.size(), first.line, first.cells.size(), separator_);
        is_filled[i] = true;
      }
    }
    return is_filled;
  }

  /// As pandas and R do, in a first column that has no name.
  bool labels_its_rows() const { return header_ != nullptr && header_->cells[0].empty(); }

  size_t find_column(const Value& column, const std::vector<size_t>& used) const {
    if (column.kind() == Value::Kind::kInt) {
      const auto count = static_cast<int64_t>(used.size());
      const int64_t position = column.as_int();
      RL_CHECK(position >= -count && position < count, "it has {} columns, and so none at {}",
               count, position);
      return used[(position + count) % count];
    }
    const std::string& name = column.as_string();
    RL_CHECK(header_ != nullptr, "it has no header to find the column '{}' in", name);
    const auto is_named = [&](std::string_view cell) { return cell_text(cell) == name; };
    const Counted<std::string_view>& names = header_->cells;
    const auto count = std::count_if(names.begin(), names.end(), is_named);
    RL_CHECK(count == 1, "it has {} column '{}'. Its header is: {:.400}",
             count == 0 ? "no" : "more than one", name, fmt::to_string(fmt::join(names, ", ")));
    return std::find_if(names.begin(), names.end(), is_named) - names.begin();
  }

  /// The mark of the first cell that can be read in only one way.
  char find_decimal() const {
    std::optional<std::string> doubt;
    for (const CsvRow& row : rows_) {
      for (const size_t column : columns_) {
        const std::string_view cell = cell_at(row, column);
        if (cell.find_first_of(".,") == cell.npos) continue;
        const bool has_point = parse_cell(cell, '.').has_value();
        if (has_point != parse_cell(cell, ',').has_value()) return has_point ? '.' : ',';
        // Where semicolons separate, a point often groups thousands.
        const bool is_doubtful = has_point && (separator_ == ';' || cell.find(',') != cell.npos);
        if (is_doubtful && !doubt) doubt = describe(row, column);
      }
    }
    RL_CHECK(!doubt,
             "{}, whose mark may be a decimal one or group thousands\nSay which is the decimal "
             "mark, with `| csv(decimal='.')` or `| csv(decimal=',')`.",
             *doubt);
    return '.';
  }

  CellNumber number_at(const CsvRow& row, size_t column, char decimal) const {
    const std::string_view cell = cell_at(row, column);
    if (const std::optional<CellNumber> number = parse_cell(cell, decimal)) return *number;
    if (is_missing_cell(cell)) {
      RL_CHECK(options_.missing,
               "{}, which is no value\nFill it in, or give a number for such cells, as in "
               "`| csv(missing=nan)`.",
               describe(row, column));
      return {*options_.missing};
    }
    RL_CHECK(!is_number_cell(cell), "{}, but the decimal mark is '{}'", describe(row, column),
             decimal);
    rl::fail(
        "{}, which is not a number\nTo leave a column out, list the others, as in "
        "`| columns(0, 1)` or `| columns('width', 'height')`.",
        describe(row, column));
  }

  int64_t as_integer(const CellNumber& number, const CsvRow& row, size_t column) const {
    if (number.integer) return *number.integer;
    RL_CHECK(number.real == std::floor(number.real) && std::abs(number.real) < 0x1p53,
             "{}, which is not exactly an integer of 64 bits", describe(row, column));
    return static_cast<int64_t>(number.real);
  }

  std::string describe(const CsvRow& row, size_t column) const {
    const std::string_view name = header_ != nullptr ? header_->cells[column] : "";
    return fmt::format("line {} has '{:.40}' in {}", row.line, cell_at(row, column),
                       name.empty() ? fmt::format("cell {}", column + 1)
                                    : fmt::format("the column '{:.40}'", name));
  }

  const CsvOptions& options_;
  char separator_;
  Counted<CsvRow> all_rows_;
  const CsvRow* header_ = nullptr;
  Span<CsvRow> rows_;
  std::vector<size_t> columns_;
};

}  // namespace

Tensor read_csv(std::string_view text, const CsvOptions& options, DType dtype) {
  return CsvTable(text, options).numbers(dtype);
}

Value read_csv_cells(std::string_view text, const CsvOptions& options) {
  return CsvTable(text, options).texts();
}

}  // namespace rushlight::media
