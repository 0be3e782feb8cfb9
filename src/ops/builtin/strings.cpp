#include <algorithm>
#include <bitset>

#include "ops/builtin/families.h"
#include "ops/builtin/sequences.h"
#include "values/format.h"
#include "values/string.h"

// As in PyTorch, positions and widths count bytes, and only ASCII has case and classes.
namespace rl::ops::builtin {
namespace {

using Text = std::string_view;

std::string character_at(Text text, int64_t index) {
  return {text[checked_position(index, text.size(), "string")]};
}

std::string slice_string(Text text, std::optional<int64_t> start, std::optional<int64_t> end,
                         int64_t step) {
  const Slice picked(static_cast<int64_t>(text.size()), start, end, step);
  if (step == 1) return std::string(text.substr(picked[0], picked.count()));
  std::string result;
  for (int64_t i = 0; i < picked.count(); ++i) result += text[picked[i]];
  return result;
}

std::string join_strings(Text separator, const List& parts) {
  std::string result;
  for (const Value& part : parts.items) {
    if (&part != parts.items.begin()) append(result, separator);
    append(result, part.as_string());
  }
  return result;
}

void declare_sequence(Registry& registry) {
  registry.add("aten::len.str(str s) -> int", [](const String& string) { return string.length(); });
  registry.add("aten::__getitem__.str(str s, int index) -> str", character_at);
  registry.add("prim::StringIndex(str string, int index) -> str", character_at);
  registry.add("aten::slice.str(str string, int? start=None, int? end=None, int step=1) -> str",
               slice_string);
  registry.add("aten::list(str t) -> str[]", [](Text text) {
    Ref<List> list = make_string_list();
    for (const char each : text) list->items.push_back(std::string{each});
    return list;
  });
  registry.add("aten::add.str(str a, str b) -> str", String::joined);
  registry.add("aten::join(str self, str[] values) -> str", join_strings);
}

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_lower(c) || is_upper(c); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter_or_digit(char c) { return is_letter(c) || is_digit(c); }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_printable(char c) { return c >= ' ' && c <= '~'; }

/// Whether there are characters, and all pass.
template <bool (*kTest)(char)>
bool consists_of(Text text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), kTest);
}

// Which letters a change of case makes capitals.
using CaseRule = bool (*)(Text text, size_t i);
bool every_letter(Text /*text*/, size_t /*i*/) { return true; }
bool no_letter(Text /*text*/, size_t /*i*/) { return false; }
bool first_letter(Text /*text*/, size_t i) { return i == 0; }
bool first_of_word(Text text, size_t i) { return i == 0 || !is_letter(text[i - 1]); }
bool small_letter(Text text, size_t i) { return is_lower(text[i]); }

template <CaseRule kIsCapital>
std::string with_case(Text text) {
  constexpr char kSmallBit = 'a' ^ 'A';
  std::string result(text);
  for (size_t i = 0; i < text.size(); ++i) {
    if (is_letter(text[i]) && kIsCapital(text, i) != is_upper(text[i])) result[i] ^= kSmallBit;
  }
  return result;
}

template <CaseRule kIsCapital>
bool has_case(Text text) {
  return std::any_of(text.begin(), text.end(), is_letter) && with_case<kIsCapital>(text) == text;
}

bool is_identifier(Text text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), [](char c) {
    return c == '_' || is_letter_or_digit(c);
  });
}

void declare_classes(Registry& registry) {
  registry.add("aten::upper(str self) -> str", with_case<every_letter>);
  registry.add("aten::lower(str self) -> str", with_case<no_letter>);
  registry.add("aten::capitalize(str self) -> str", with_case<first_letter>);
  registry.add("aten::title(str self) -> str", with_case<first_of_word>);
  registry.add("aten::swapcase(str self) -> str", with_case<small_letter>);
  registry.add("aten::isupper(str self) -> bool", has_case<every_letter>);
  registry.add("aten::islower(str self) -> bool", has_case<no_letter>);
  registry.add("aten::istitle(str self) -> bool", has_case<first_of_word>);
  registry.add("aten::isalpha(str self) -> bool", consists_of<is_letter>);
  registry.add("aten::isalnum(str self) -> bool", consists_of<is_letter_or_digit>);
  registry.add("aten::isdigit(str self) -> bool", consists_of<is_digit>);
  registry.add("aten::isdecimal(str self) -> bool", consists_of<is_digit>);
  registry.add("aten::isnumeric(str self) -> bool", consists_of<is_digit>);
  registry.add("aten::isspace(str self) -> bool", consists_of<is_space>);
  registry.add("aten::isidentifier(str self) -> bool", is_identifier);
  registry.add("aten::isprintable(str self) -> bool",
               [](Text text) { return text.empty() || consists_of<is_printable>(text); });
}

template <bool kLeft, bool kRight>
std::string strip(Text text, Text unwanted) {
  std::bitset<256> is_unwanted;
  for (const unsigned char each : unwanted) is_unwanted.set(each);
  const auto goes = [&](unsigned char each) { return is_unwanted[each]; };
  while (kLeft && !text.empty() && goes(text.front())) text.remove_prefix(1);
  while (kRight && !text.empty() && goes(text.back())) text.remove_suffix(1);
  return std::string(text);
}

enum class Alignment { kLeft, kRight, kCenter };

template <Alignment kAligned>
std::string pad(const String& string, int64_t width, Text fill) {
  RL_CHECK(fill.size() == 1, "TypeError: the fill must be one character, but is {}", quoted(fill));
  const int64_t margin = std::max(width, string.length()) - string.length();
  int64_t before = kAligned == Alignment::kLeft ? 0 : margin;
  if (kAligned == Alignment::kCenter) before = margin / 2 + (margin & width & 1);
  std::string result;
  append(result, fill, before);
  append(result, string.text());
  append(result, fill, margin - before);
  return result;
}

std::string expand_tabs(Text text, int64_t tab_size) {
  std::string result;
  int64_t column = 0;
  for (const char character : text) {
    if (character != '\t') {
      append(result, {&character, 1});
      column = character == '\n' || character == '\r' ? 0 : column + 1;
    } else if (tab_size > 0) {
      append(result, " ", tab_size - column % tab_size);
      column = 0;
    }
  }
  return result;
}

void declare_margins(Registry& registry) {
  registry.add("aten::strip(str self, str chars=' \n\t\f\v') -> str", strip<true, true>);
  registry.add("aten::lstrip(str self, str chars=' \n\t\f\v') -> str", strip<true, false>);
  registry.add("aten::rstrip(str self, str chars=' \n\t\f\v') -> str", strip<false, true>);
  registry.add("aten::ljust(str self, int width, str fillchar=' ') -> str", pad<Alignment::kLeft>);
  registry.add("aten::rjust(str self, int width, str fillchar=' ') -> str", pad<Alignment::kRight>);
  registry.add("aten::center(str self, int width, str fillchar=' ') -> str",
               pad<Alignment::kCenter>);
  registry.add("aten::zfill(str self, int width) -> str", [](const String& string, int64_t width) {
    return pad<Alignment::kRight>(string, width, "0");
  });
  registry.add("aten::expandtabs(str self, int tabsize=8) -> str", expand_tabs);
}

}  // namespace

void declare_strings(Registry& registry) {
  declare_sequence(registry);
  declare_classes(registry);
  declare_margins(registry);
}

}  // namespace rl::ops::builtin
