#include "ir/source.h"

#include <algorithm>

namespace rl::ir {
namespace {

/// A longer line is cut down to the part around its mark.
constexpr size_t kWidestLine = 160;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

size_t columns(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

}  // namespace

std::string Excerpt::underlined(size_t indent) const {
  size_t first = std::min(text.find_first_not_of(" \t"), begin);
  if (begin - first > kWidestLine / 2 && text.size() - first > kWidestLine) {
    first = begin - kWidestLine / 2;
  }
  size_t last = std::min(text.size(), first + kWidestLine);
  while (first < begin && continues_character(text[first])) ++first;
  while (last < text.size() && continues_character(text[last])) ++last;

  std::string shown = text.substr(first, last - first);
  // A model's text must not steer the terminal.
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  const std::string_view view = shown;
  const size_t marked = columns(view.substr(begin - first, end - begin));
  const std::string margin(indent, ' ');
  return margin + shown + "\n" + margin + std::string(columns(view.substr(0, begin - first)), ' ') +
         "^" + std::string(std::max<size_t>(marked, 1) - 1, '~') + "\n";
}

Excerpt excerpt_of(std::string file, std::string_view text, size_t begin, size_t end,
                   size_t first_line) {
  begin = std::min(begin, text.size());
  const std::string_view before = text.substr(0, begin);
  const size_t start = before.rfind('\n') + 1;
  const size_t stop = std::min(text.find_first_of("\r\n", begin), text.size());
  return {.file = std::move(file),
          .line = first_line + std::count(before.begin(), before.end(), '\n'),
          .text = std::string(text.substr(start, stop - start)),
          .begin = begin - start,
          .end = std::clamp(end, begin, stop) - start};
}

Excerpt Location::excerpt() const { return excerpt_of(source->name, source->text, begin, end); }

Excerpt Location::original_excerpt() const {
  std::optional<Excerpt> original = source->origin ? source->origin(begin) : std::nullopt;
  return original ? std::move(*original) : excerpt();
}

}  // namespace rl::ir
