#include "media/codecs/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include "base/memory.h"

namespace rushlight::media {
namespace {

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  RL_CHECK(bytes.size() % 2 == 0, "its UTF-16 text ends too soon: the file is truncated");
  rl::check_memory(3 * bytes.size());
  std::u16string units(bytes.size() / 2, u'\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    units[i / 2] |= static_cast<uint8_t>(bytes[i]) << ((i % 2 == 0) == is_big_endian ? 8 : 0);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    rl::fail("its text is not valid UTF-16. Save it as UTF-8");
  }
}

std::string with_point(const std::string& text) {
  return text.find_first_of(".en") == text.npos ? text + ".0" : text == "-nan" ? "nan" : text;
}

/// Each element fits the dtype that this chooses.
Tensor widened_elements(const Tensor& tensor) {
  Tensor elements = plain_elements(tensor);
  if (is_complex(elements.dtype())) {
    elements = aten("view_as_real", {aten("resolve_conj", {elements})});
  }
  const DType dtype = elements.dtype();
  const DType wide = dtype == DType::kFloat64 ? dtype
                     : is_float(dtype)        ? DType::kFloat32
                                              : DType::kInt64;
  return aten("resolve_neg", {elements.to(wide)}).contiguous();
}

}  // namespace

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decode_text(std::string bytes) {
  if (is_utf16(bytes)) bytes = from_utf16(bytes, bytes[0] == '\xFE');
  if (utf8::starts_with_bom(bytes.begin(), bytes.end())) bytes.erase(0, sizeof(utf8::bom));
  RL_CHECK(bytes.find('\0') == bytes.npos,
           "it is binary, or text in an encoding that is not read. Save it as UTF-8");
  return bytes;
}

void check_utf8(std::string_view text) {
  if (utf8::is_valid(text.begin(), text.end())) return;
  const std::string_view start(text.begin(), utf8::find_invalid(text.begin(), text.end()));
  rl::fail("the text that starts with '{:.40}' is not UTF-8", start);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces[] = {" ", "\t", "\r", "\n", "\u00A0", "\u202F"};
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (!text.empty() && is_visible(text.front()) && is_visible(text.back())) return text;
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

std::string float_text(double value) { return with_point(fmt::to_string(value)); }

std::vector<std::pair<std::string, Value>> named_parts(const Value& value) {
  std::vector<std::pair<std::string, Value>> parts;
  for (const std::string& name : value.field_names()) parts.emplace_back(name, value.at(name));
  if (value.kind() != Value::Kind::kDict) return parts;
  for (const auto& [key, item] : value.entries()) {
    RL_CHECK(!key.is_tensor(), "a tensor cannot be a name. Write a .pt file");
    parts.emplace_back(key.kind() == Value::Kind::kString ? key.as_string() : key.to_string(),
                       item);
  }
  return parts;
}

ElementTexts::ElementTexts(const Tensor& tensor)
    : dtype_(tensor.dtype()), elements_(widened_elements(tensor)) {}

std::string ElementTexts::operator[](int64_t index) const {
  const void* data = elements_.data();
  if (elements_.dtype() == DType::kFloat32) {
    return with_point(fmt::to_string(static_cast<const float*>(data)[index]));
  }
  if (elements_.dtype() == DType::kFloat64) {
    return float_text(static_cast<const double*>(data)[index]);
  }
  const int64_t integer = static_cast<const int64_t*>(data)[index];
  if (dtype_ == DType::kBool) return integer != 0 ? "true" : "false";
  return to_string(dtype_).starts_with("uint") ? fmt::to_string(static_cast<uint64_t>(integer))
                                               : fmt::to_string(integer);
}

}  // namespace rushlight::media
