#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace rl::ir {

/// A line of text that a person wrote or can look up, with a part of it marked.
struct Excerpt {
  std::string file;
  /// From 1.
  size_t line = 0;
  std::string text;
  /// The marked bytes of `text`.
  size_t begin = 0;
  size_t end = 0;

  /// The line and a caret line under it, each indented by `indent` spaces and ending in a newline.
  std::string underlined(size_t indent) const;
};

/// One file of code. It outlives every graph compiled from it.
struct Source {
  std::string name;
  std::string text;
  /// For saved code: the Python that an offset was generated from, if the archive records it.
  std::function<std::optional<Excerpt>(size_t offset)> origin = nullptr;
};

/// Bytes of a Source. The source is null where there is none.
struct Location {
  /// The first line of the range.
  Excerpt excerpt() const;
  /// The original Python if it is known, and excerpt() otherwise.
  Excerpt original_excerpt() const;

  const Source* source = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;
};

/// The line of `text` that holds `begin`, where the text starts at `first_line` of `file`.
Excerpt excerpt_of(std::string file, std::string_view text, size_t begin, size_t end,
                   size_t first_line = 1);

}  // namespace rl::ir
