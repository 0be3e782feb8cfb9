#include "media/codecs/csv_rows.h"

#include <algorithm>

#include "base/pacer.h"
#include "media/codecs/text.h"

namespace rushlight::media {
namespace {

class RowSplitter {
 public:
  RowSplitter(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  Counted<CsvRow> run() {
    Counted<CsvRow> rows;
    for (; !rest_.empty(); ++line_) {
      pacer_.count();
      skip_padding();
      if (!rest_.starts_with("# ")) {
        if (!at_end_of_line()) rows.push_back(take_row());
      } else if (rows.empty() || rows.back().is_remark) {
        rest_.remove_prefix(2);
        rows.assign(1, take_row());
        rows[0].is_remark = true;
      }
      take_line(rest_);
    }
    return rows;
  }

 private:
  CsvRow take_row() {
    CsvRow row{line_};
    while (true) {
      pacer_.count();
      skip_padding();
      const bool is_quoted = rest_.starts_with('"');
      row.cells.push_back(trimmed(is_quoted ? take_quoted() : take_bare()));
      // pandas writes a missing value that is alone on its line as "".
      row.is_blank &=
          row.cells.back().empty() && !(is_quoted && row.cells.size() == 1 && at_end_of_line());
      skip_padding();
      if (at_end_of_line()) return row;
      if (separator_ == ' ') continue;
      RL_CHECK(rest_[0] == separator_, "line {} goes on after a closing quote", line_);
      rest_.remove_prefix(1);
    }
  }

  std::string_view take_bare() {
    const auto ends = [this](char c) {
      return c == separator_ || c == '\n' || c == '\r' || (separator_ == ' ' && c == '\t');
    };
    const std::string_view cell(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), ends));
    rest_.remove_prefix(cell.size());
    return cell;
  }

  std::string_view take_quoted() {
    size_t end = rest_.find('"', 1);
    while (end != rest_.npos && rest_.substr(end, 2) == "\"\"") end = rest_.find('"', end + 2);
    RL_CHECK(end != rest_.npos, "line {} opens a quote that is never closed", line_);
    const std::string_view cell = rest_.substr(1, end - 1);
    line_ += std::count(cell.begin(), cell.end(), '\n');
    rest_.remove_prefix(end + 1);
    return cell;
  }

  void skip_padding() {
    while (rest_.starts_with(' ') || (rest_.starts_with('\t') && separator_ != '\t')) {
      rest_.remove_prefix(1);
    }
  }

  bool at_end_of_line() const { return rest_.empty() || rest_[0] == '\n' || rest_[0] == '\r'; }

  std::string_view rest_;
  char separator_;
  size_t line_ = 1;
  rl::Pacer pacer_;
};

}  // namespace

char find_separator(std::string_view text) {
  constexpr std::string_view kSeparators = "\t;|, ";
  constexpr int kMostLines = 100;
  int lines = 0;
  int lines_with[kSeparators.size()] = {};
  bool is_quoted = false;
  while (!text.empty() && lines < kMostLines) {
    const std::string_view line = trimmed(take_line(text));
    if (line.empty() || line.starts_with("# ")) continue;
    lines += is_quoted ? 0 : 1;
    bool has[kSeparators.size()] = {};
    for (size_t i = 0; i < line.size(); ++i) {
      // A quote inside a bare cell, as for inches, opens nothing.
      const bool starts_cell =
          i == 0 || line[i - 1] == '"' || kSeparators.find(line[i - 1]) != line.npos;
      if (line[i] == '"') is_quoted = !is_quoted && starts_cell;
      if (const size_t at = kSeparators.find(line[i]); at != line.npos && !is_quoted)
        has[at] = true;
    }
    for (size_t i = 0; i < kSeparators.size(); ++i) lines_with[i] += has[i] ? 1 : 0;
  }
  for (size_t i = 0; i < kSeparators.size(); ++i) {
    if (2 * lines_with[i] > lines) return kSeparators[i];
  }
  return ',';
}

Counted<CsvRow> split_rows(std::string_view text, char separator) {
  return RowSplitter(text, separator).run();
}

std::string cell_text(std::string_view cell) {
  std::string text;
  for (size_t i = 0; i < cell.size(); i += cell.substr(i, 2) == "\"\"" ? 2 : 1) text += cell[i];
  return text;
}

}  // namespace rushlight::media
