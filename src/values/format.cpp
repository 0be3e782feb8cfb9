#include "values/format.h"

#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "values/dict.h"

namespace rl {
namespace {

std::string repr_at(const Value& value, int depth);

std::string joined(Span<Value> items, int depth) {
  std::string text;
  for (const Value& item : items) text += (text.empty() ? "" : ", ") + repr_at(item, depth + 1);
  return text;
}

std::string repr_at(const Value& value, int depth) {
  using Tag = Value::Tag;
  RL_CHECK(depth <= kMaxNesting, "a value is nested past the limit of {} levels", kMaxNesting);
  switch (value.tag()) {
    case Tag::kNone: return "None";
    case Tag::kBool: return value.as_bool() ? "True" : "False";
    case Tag::kInt: return std::to_string(value.as_int());
    case Tag::kFloat: return float_repr(value.as_float());
    case Tag::kComplex:
      return fmt::format("({}{:+}j)", value.as_scalar().to_double(), value.as_scalar().imag());
    case Tag::kDevice: return fmt::format("device('{}')", to_string(value.as_device()));
    case Tag::kTensor: return describe(value.as_tensor());
    case Tag::kString: return quoted(value.as_string());
    case Tag::kList: return "[" + joined(value.as<List>().items, depth) + "]";
    case Tag::kTuple: {
      const Values& items = value.as<Tuple>().items;
      return "(" + joined(items, depth) + (items.size() == 1 ? ",)" : ")");
    }
    case Tag::kDict: {
      std::string text;
      for (const auto& [key, item] : value.as<Dict>().entries()) {
        text += text.empty() ? "" : ", ";
        text += repr_at(key, depth + 1) + ": " + repr_at(item, depth + 1);
      }
      return "{" + text + "}";
    }
    case Tag::kObject: return fmt::format("<{} object>", value.as<Object>().type->name());
    case Tag::kEnum:
      return value.as<EnumMember>().type->name() + "." + value.as<EnumMember>().name();
    case Tag::kFuture: break;
  }
  return fmt::format("<{}>", to_string(*value.as<Future>().type));
}

}  // namespace

std::string repr(const Value& value) { return repr_at(value, 0); }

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
