#pragma once

#include <string>
#include <string_view>

#include "media/tensors.h"

namespace rushlight::media {

/// By its byte-order mark.
bool is_utf16(std::string_view bytes);
/// Without its byte-order mark, and in UTF-8 if that mark says UTF-16.
std::string decode_text(std::string bytes);
/// Throws unless the text is UTF-8.
void check_utf8(std::string_view text);
/// Without the spaces around it, those that do not break included.
std::string_view trimmed(std::string_view text);
/// Removes the first line from `text`, and returns it. A line ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// The shortest text that reads back as the same float, always with a point or an exponent; or
/// "nan", "inf" or "-inf".
std::string float_text(double value);

/// The parts of a dict, a named tuple or an object. Empty for anything else.
std::vector<std::pair<std::string, Value>> named_parts(const Value& value);

/// The elements of a tensor as text, in row-major order. Bools are "true" and "false".
class ElementTexts {
 public:
  explicit ElementTexts(const Tensor& tensor);

  /// A complex tensor has one more, of 2: its real and imaginary parts.
  Span<int64_t> sizes() const { return elements_.sizes(); }
  std::string operator[](int64_t index) const;

 private:
  DType dtype_;
  Tensor elements_;
};

}  // namespace rushlight::media
