#include <algorithm>

#include "base/memory.h"
#include "ops/builtin/families.h"
#include "ops/builtin/sequences.h"
#include "values/format.h"
#include "values/string.h"

// The methods of str that look for a substring.
namespace rl::ops::builtin {
namespace {

using Text = std::string_view;
using Pieces = SmallVector<Text, 8>;
using Search = size_t (*)(Text text, Text part);

constexpr size_t kAbsent = Text::npos;

/// With a longer part, the searches of a string_view could take quadratic time.
constexpr size_t kShortPart = 16;

/// How many bytes are read to the end of the first match, by Knuth, Morris and Pratt's method.
template <typename Bytes>
size_t end_of_match(Bytes text, size_t text_size, Bytes part, size_t part_size) {
  if (part_size > text_size) return kAbsent;
  // For each start of the part, the longest shorter one that ends it too.
  const Scratch<size_t> borders(part_size);
  const auto extended = [&](size_t matched, char next) {
    while (matched > 0 && part[matched] != next) matched = borders[matched - 1];
    return matched + (part[matched] == next ? 1 : 0);
  };
  borders[0] = 0;
  for (size_t i = 1; i < part_size; ++i) borders[i] = extended(borders[i - 1], part[i]);
  for (size_t i = 0, matched = 0; i < text_size;) {
    matched = extended(matched, text[i++]);
    if (matched == part_size) return i;
  }
  return kAbsent;
}

size_t find_first(Text text, Text part) {
  if (part.size() <= kShortPart) return text.find(part);
  const size_t end = end_of_match(text.begin(), text.size(), part.begin(), part.size());
  return end == kAbsent ? kAbsent : end - part.size();
}

size_t find_last(Text text, Text part) {
  if (part.size() <= kShortPart) return text.rfind(part);
  const size_t end = end_of_match(text.rbegin(), text.size(), part.rbegin(), part.size());
  return end == kAbsent ? kAbsent : text.size() - end;
}

/// The bytes that a method's `start` and `end` choose. In TorchScript an `end` of -1 is the
/// end of the string, and -2 is one before it.
struct Window {
  Window(const String& string, int64_t start, int64_t end) {
    const int64_t length = string.length();
    first = start < 0 ? std::max<int64_t>(start + length, 0) : start;
    const int64_t last = std::clamp<int64_t>(end < 0 ? end + length + 1 : end, 0, length);
    if (first <= last) text = Text(string.text()).substr(first, last - first);
  }

  int64_t first;
  /// Absent where the window starts past its end, so that not even "" is found in it.
  std::optional<Text> text;
};

template <Search kSearch>
int64_t find_part(const String& string, Text part, int64_t start, int64_t end) {
  const Window window(string, start, end);
  const size_t found = window.text ? kSearch(*window.text, part) : kAbsent;
  return found == kAbsent ? -1 : window.first + static_cast<int64_t>(found);
}

template <Search kSearch>
int64_t index_of_part(const String& string, Text part, int64_t start, int64_t end) {
  const int64_t found = find_part<kSearch>(string, part, start, end);
  RL_CHECK(found >= 0, "ValueError: substring not found: {}", quoted(part));
  return found;
}

/// The pieces around the first `most` occurrences of `separator`, or around all if that is
/// negative. An empty separator occurs before each byte and at the end.
Pieces cut(Text text, Text separator, int64_t most) {
  Pieces pieces;
  for (int64_t done = 0; done != most; ++done) {
    size_t found = find_first(text, separator);
    if (separator.empty() && done > 0) found = text.empty() ? kAbsent : 1;
    if (found == kAbsent) break;
    pieces.push_back(text.substr(0, found));
    text.remove_prefix(found + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

int64_t count_parts(const String& string, Text part, int64_t start, int64_t end) {
  const Window window(string, start, end);
  return window.text ? static_cast<int64_t>(cut(*window.text, part, -1).size()) - 1 : 0;
}

std::string replace(Text text, Text old_part, Text new_part, int64_t most) {
  const Pieces pieces = cut(text, old_part, most);
  std::string result;
  for (const Text& piece : pieces) {
    if (&piece != pieces.begin()) append(result, new_part);
    append(result, piece);
  }
  return result;
}

void check_separator(Text separator) {
  RL_CHECK(!separator.empty(), "ValueError: empty separator");
}

Ref<List> split_at_blanks(Text text) {
  constexpr Text kBlanks = " \t\n\v\f\r\x1c\x1d\x1e\x1f";
  Ref<List> words = make_string_list();
  for (size_t begin = text.find_first_not_of(kBlanks); begin != kAbsent;) {
    const size_t end = text.find_first_of(kBlanks, begin);
    words->items.push_back(std::string(text.substr(begin, end - begin)));
    begin = text.find_first_not_of(kBlanks, end);
  }
  return words;
}

/// As in PyTorch, `most` counts only with a separator.
Ref<List> split_text(Text text, std::optional<Text> separator, int64_t most) {
  if (!separator) return split_at_blanks(text);
  check_separator(*separator);
  Ref<List> list = make_string_list();
  for (const Text piece : cut(text, *separator, most)) list->items.push_back(std::string(piece));
  return list;
}

std::string reversed(Text text) { return {text.rbegin(), text.rend()}; }

Ref<List> split_from_end(Text text, Text separator, int64_t most) {
  check_separator(separator);
  const std::string backwards = reversed(text);
  Ref<List> list = make_string_list();
  for (const Text piece : cut(backwards, reversed(separator), most)) {
    list->items.push_back(reversed(piece));
  }
  std::reverse(list->items.begin(), list->items.end());
  return list;
}

/// As in PyTorch, each control character is a break, and a kept one is an item of its own.
Ref<List> split_lines(Text text, bool keep_breaks) {
  Ref<List> lines = make_string_list();
  while (!text.empty()) {
    const size_t end = text.find_first_of("\n\r\v\f\x1c\x1d\x1e");
    lines->items.push_back(std::string(text.substr(0, end)));
    if (end == kAbsent) break;
    if (keep_breaks) lines->items.push_back(std::string(1, text[end]));
    text.remove_prefix(end + 1);
  }
  return lines;
}

template <Search kSearch>
std::tuple<std::string, std::string, std::string> partition(Text text, Text separator) {
  check_separator(separator);
  size_t found = kSearch(text, separator);
  if (found == kAbsent) {
    found = kSearch == find_first ? text.size() : 0;
    separator = "";
  }
  return {std::string(text.substr(0, found)), std::string(separator),
          std::string(text.substr(found + separator.size()))};
}

}  // namespace

void declare_string_searches(Registry& registry) {
#define RL_SUBSTRING "(str self, str substr, int start=0, int end=-1)"
  registry.add("aten::find" RL_SUBSTRING " -> int", find_part<find_first>);
  registry.add("aten::rfind" RL_SUBSTRING " -> int", find_part<find_last>);
  registry.add("aten::index.str" RL_SUBSTRING " -> int", index_of_part<find_first>);
  registry.add("aten::rindex" RL_SUBSTRING " -> int", index_of_part<find_last>);
  registry.add("aten::count" RL_SUBSTRING " -> int", count_parts);
  registry.add("aten::startswith" RL_SUBSTRING " -> bool",
               [](const String& string, Text part, int64_t start, int64_t end) {
                 const Window window(string, start, end);
                 return window.text && window.text->starts_with(part);
               });
  registry.add("aten::endswith" RL_SUBSTRING " -> bool",
               [](const String& string, Text part, int64_t start, int64_t end) {
                 const Window window(string, start, end);
                 return window.text && window.text->ends_with(part);
               });
  registry.add("aten::__contains__.substring(str self, str substr) -> bool",
               [](Text text, Text part) { return find_first(text, part) != kAbsent; });
  registry.add("aten::replace(str self, str old, str new, int max=-1) -> str", replace);
  registry.add("aten::split.str(str self, str? separator=None, int max=-1) -> str[]", split_text);
  registry.add("aten::rsplit(str self, str separator=' ', int max=-1) -> str[]", split_from_end);
  registry.add("aten::splitlines(str self, bool keepends=False) -> str[]", split_lines);
  registry.add("aten::partition(str self, str separator) -> (str, str, str)",
               partition<find_first>);
  registry.add("aten::rpartition(str self, str separator) -> (str, str, str)",
               partition<find_last>);
}

}  // namespace rl::ops::builtin
