#include "media/codecs/csv_numbers.h"
#include "base/numerals.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace rushlight::media {
namespace {

bool spells(std::string_view cell, std::string_view lower_case) {
  return std::equal(cell.begin(), cell.end(), lower_case.begin(), lower_case.end(),
                    [](unsigned char a, char b) { return std::tolower(a) == b; });
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const std::string_view digits(text.begin(), std::find_if_not(text.begin(), text.end(), is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

/// Moves the digits before the decimal mark to `plain`. False if they are not grouped in threes.
bool take_whole_part(std::string_view& cell, char decimal, std::string& plain) {
  const std::string_view first = take_digits(cell);
  plain += first;
  if (first.empty() || first.size() > 3 || first[0] == '0') return true;
  for (const std::string_view mark :
       {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"}) {
    if (!cell.starts_with(mark)) continue;
    while (take_prefix(cell, mark)) {
      const std::string_view group = take_digits(cell);
      if (group.size() != 3) return false;
      plain += group;
    }
    break;
  }
  return true;
}

template <typename Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number = 0;
  return rl::is_number(text, number) ? std::optional(number) : std::nullopt;
}

std::optional<CellNumber> parse_plain(std::string_view text) {
  const std::optional<double> real = parse_whole_text<double>(text);
  if (!real) return std::nullopt;
  return CellNumber{*real, parse_whole_text<int64_t>(text)};
}

}  // namespace

std::optional<CellNumber> parse_cell(std::string_view cell, char decimal) {
  if (decimal == '.') {
    if (const std::optional<CellNumber> number = parse_plain(cell)) return number;
  }
  if (spells(cell, "true")) return CellNumber{1, 1};
  if (spells(cell, "false")) return CellNumber{0, 0};
  std::string plain;
  if (take_prefix(cell, "-") || take_prefix(cell, "\u2212")) {
    plain = "-";
  } else {
    take_prefix(cell, "+");
  }
  if (cell.starts_with('-') || !take_whole_part(cell, decimal, plain)) return std::nullopt;
  if (take_prefix(cell, {&decimal, 1})) plain += '.';
  if (cell.find_first_of(".,") != cell.npos) return std::nullopt;
  return parse_plain(plain.append(cell));
}

bool is_number_cell(std::string_view cell) {
  return parse_cell(cell, '.') || parse_cell(cell, ',');
}

bool is_missing_cell(std::string_view cell) {
  constexpr std::string_view kMarks[] = {"", "na", "n/a", "#n/a", "null", "none", "-", "?"};
  return std::any_of(std::begin(kMarks), std::end(kMarks),
                     [&](std::string_view mark) { return spells(cell, mark); });
}

}  // namespace rushlight::media
