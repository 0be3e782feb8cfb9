#include "values/format.h"

#include "base/text.h"
#include "values/dict.h"

namespace rl {
namespace {

using Tag = Value::Tag;

/// Past these, the rest of a container is "...".
constexpr size_t kLongestText = 4096;
constexpr int kDeepest = 32;

std::string leaf_repr(const Value& value) {
  switch (value.tag()) {
    case Tag::kBool: return value.as_bool() ? "True" : "False";
    case Tag::kInt: return std::to_string(value.as_int());
    case Tag::kFloat: return float_repr(value.as_float());
    case Tag::kComplex:
      return fmt::format("({}{:+}j)", value.as_scalar().to_double(), value.as_scalar().imag());
    case Tag::kDevice: return fmt::format("device('{}')", to_string(value.as_device()));
    case Tag::kTensor: return describe(value.as_tensor());
    case Tag::kString: return quoted(value.as_string());
    case Tag::kObject: return fmt::format("<{} object>", value.as<Object>().type->name());
    case Tag::kEnum:
      return value.as<EnumMember>().type->name() + "." + value.as<EnumMember>().name();
    case Tag::kFuture: return fmt::format("<{}>", to_string(*value.as<Future>().type));
    default: return "None";
  }
}

void write(std::string& text, const Value& value, int depth);

void write(std::string& text, const Dict::Entry& entry, int depth) {
  write(text, entry.key, depth);
  text += ": ";
  write(text, entry.value, depth);
}

template <typename Items>
void write_items(std::string& text, char opener, const Items& items, std::string_view closer,
                 int depth) {
  text += opener;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += ", ";
    if (text.size() > kLongestText || depth == kDeepest) {
      text += "...";
      break;
    }
    write(text, items[i], depth + 1);
  }
  text += closer;
}

void write(std::string& text, const Value& value, int depth) {
  if (value.is(Tag::kList)) {
    write_items(text, '[', value.as<List>().items, "]", depth);
  } else if (value.is(Tag::kTuple)) {
    const Values& items = value.as<Tuple>().items;
    write_items(text, '(', items, items.size() == 1 ? ",)" : ")", depth);
  } else if (value.is(Tag::kDict)) {
    write_items(text, '{', value.as<Dict>().entries(), "}", depth);
  } else {
    text += leaf_repr(value);
  }
}

}  // namespace

std::string repr(const Value& value) {
  std::string text;
  write(text, value, 0);
  return text;
}

std::string quoted(std::string_view text) {
  const bool has_single = text.find('\'') != std::string_view::npos;
  const char quote = has_single && text.find('"') == std::string_view::npos ? '"' : '\'';
  std::string literal(1, quote);
  for (const char c : text) {
    if (c == quote || c == '\\') {
      literal += {'\\', c};
    } else if (c == '\n' || c == '\r' || c == '\t') {
      literal += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
      literal += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      literal += c;
    }
  }
  return literal + quote;
}

}  // namespace rl
