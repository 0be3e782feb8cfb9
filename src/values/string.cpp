#include "values/string.h"

#include <algorithm>
#include <cstring>

namespace rl {
namespace {

/// What std::string holds without the heap.
constexpr size_t kInlineBytes = 15;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

bool is_ascii(std::string_view text) {
  uint64_t seen = 0;
  for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char byte : text) seen |= static_cast<unsigned char>(byte);
  return (seen & 0x8080808080808080) == 0;
}

size_t skip_characters(std::string_view text, size_t offset, int64_t count) {
  for (int64_t i = 0; i < count; ++i) offset += first_character(text.substr(offset)).size();
  return offset;
}

}  // namespace

std::string_view first_character(std::string_view text) {
  size_t size = 1;
  while (size < text.size() && is_continuation(text[size])) ++size;
  return text.substr(0, size);
}

int64_t count_characters(std::string_view text) {
  const auto size = static_cast<int64_t>(text.size());
  if (is_ascii(text)) return size;
  return size - std::count_if(text.begin() + 1, text.end(), is_continuation);
}

String::String(std::string text)
    : text_(std::move(text)),
      charge_(text_.capacity() > kInlineBytes ? text_.capacity() : 0),
      length_(count_characters(text_)) {
  if (static_cast<size_t>(length_) == text_.size()) return;
  size_t offset = 0;
  for (int64_t i = 0; i < length_ / kLandmarkSpacing; ++i) {
    offset = skip_characters(text_, offset, kLandmarkSpacing);
    landmarks_.push_back(offset);
  }
}

size_t String::byte_offset(int64_t position) const {
  if (static_cast<size_t>(length_) == text_.size()) return position;
  const size_t start =
      position < kLandmarkSpacing ? 0 : landmarks_[position / kLandmarkSpacing - 1];
  return skip_characters(text_, start, position % kLandmarkSpacing);
}

std::string_view String::slice(int64_t begin, int64_t end) const {
  const size_t offset = byte_offset(begin);
  return std::string_view(text_).substr(offset, byte_offset(end) - offset);
}

}  // namespace rl
