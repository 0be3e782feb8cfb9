#pragma once

#include <vector>

#include "base/memory_charge.h"
#include "values/value.h"

namespace rl {

/// The bytes of the first character of UTF-8 text. Damaged text still falls into characters.
std::string_view first_character(std::string_view text);
int64_t count_characters(std::string_view text);

/// Immutable UTF-8 text, which finds any of its characters in constant time.
class String final : public RefCounted {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kString;

  explicit String(std::string text);

  const std::string& text() const { return text_; }
  /// In characters, as are the positions below.
  int64_t length() const { return length_; }
  /// Where a character starts, for 0 <= position <= length().
  size_t byte_offset(int64_t position) const;
  /// For 0 <= begin <= end <= length().
  std::string_view slice(int64_t begin, int64_t end) const;

 private:
  static constexpr int64_t kLandmarkSpacing = 32;

  const std::string text_;
  const MemoryCharge charge_;
  const int64_t length_;
  /// The offsets of evenly spaced characters after the first, unless each is one byte.
  std::vector<size_t> landmarks_;
};

}  // namespace rl
