#include "formats/torchscript/code_names.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "values/compare.h"
#include "values/dict.h"

namespace rl::formats {
namespace {

/// PyTorch reads octal escapes, and not hexadecimal ones.
std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      literal += {'\\', c};
    } else if (byte < 0x20 || byte >= 0x7F) {
      literal += fmt::format("\\{:03o}", byte);
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

bool is_same_class(const Type& a, const Type& b) {
  return &a == &b || (a.equals(b) && a.fields() == b.fields());
}

}  // namespace

std::string comma_separated(Span<std::string> parts) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : ", ").append(part);
  return text;
}

std::string container_text(const Type& type, Span<std::string> items, CodeNames& names) {
  if (type.is(TypeKind::kTuple)) {
    if (!type.name().empty()) return names.annotation(type) + "(" + comma_separated(items) + ")";
    return "(" + comma_separated(items) + (items.size() == 1 ? ",)" : ")");
  }
  if (type.is(TypeKind::kList)) {
    return fmt::format("annotate({}, [{}])", names.annotation(type), comma_separated(items));
  }
  std::vector<std::string> entries;
  for (size_t i = 0; i < items.size(); i += 2) entries.push_back(items[i] + ": " + items[i + 1]);
  return fmt::format("annotate({}, {{{}}})", names.annotation(type), comma_separated(entries));
}

std::string CodeNames::new_name(std::string_view wanted) {
  std::string stem(wanted.substr(wanted.rfind('.') + 1));
  std::erase_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  if (stem.empty() || std::isalpha(static_cast<unsigned char>(stem[0])) == 0) stem.insert(0, "f");
  std::string name = stem;
  for (size_t serial = taken_.size(); !taken_.insert(name).second; ++serial) {
    name = fmt::format("{}_{}", stem, serial);
  }
  return name;
}

std::string CodeNames::annotation(const Type& type) {
  if (!type.name().empty()) return class_name(type);
  if (type.parts().empty()) return to_string(type);
  std::vector<std::string> parts;
  for (const TypePtr& part : type.parts()) parts.push_back(annotation(*part));
  if (type.is_optional() && parts.size() == 2) return "Optional[" + parts[0] + "]";
  const std::string plain = to_string(type);
  return plain.substr(0, plain.find('[') + 1) + comma_separated(parts) + "]";
}

std::string CodeNames::class_name(const Type& type) {
  for (auto [next, end] = class_names_.equal_range(type.name()); next != end; ++next) {
    const auto& [known, name] = next->second;
    if (is_same_class(*known, type)) return name;
  }
  const std::string name = new_name(type.name());
  std::string qualified = "__torch__." + name;
  class_names_.emplace(type.name(), std::pair(TypePtr(&type), qualified));
  const std::string body = class_body(type, qualified);
  const std::string_view base = type.is(TypeKind::kTuple)  ? "(NamedTuple)"
                                : type.is(TypeKind::kEnum) ? "(Enum)"
                                                           : "";
  classes_ += fmt::format("class {}{}:\n{}", name, base, body);
  return qualified;
}

std::string CodeNames::class_body(const Type& type, const std::string& name) {
  RL_CHECK(!type.is(TypeKind::kInterface), "the interface {} of a source file cannot be saved",
           type.name());
  std::string body;
  for (size_t i = 0; i < type.fields().size(); ++i) {
    body += type.is(TypeKind::kEnum)
                ? fmt::format("  {} = {}\n", type.fields()[i], literal(type.member_value(i)))
                : fmt::format("  {} : {}\n", type.fields()[i], annotation(*type.parts()[i]));
  }
  // Methods are saved as functions, and a class needs a body.
  if (type.is(TypeKind::kClass)) {
    body += fmt::format("  def __init__(self: {}) -> NoneType:\n    return None\n", name);
  }
  return body;
}

std::string CodeNames::literal(const Value& value) {
  switch (value.tag()) {
    case Value::Tag::kNone: return "None";
    case Value::Tag::kBool: return value.as_bool() ? "True" : "False";
    case Value::Tag::kInt: return std::to_string(value.as_int());
    case Value::Tag::kFloat: return float_repr(value.as_float());
    case Value::Tag::kComplex:
      return fmt::format("torch.Complex({}, {})", float_repr(value.as_scalar().to_double()),
                         float_repr(value.as_scalar().imag()));
    case Value::Tag::kString: return string_literal(value.as_string());
    case Value::Tag::kDevice:
      return fmt::format("torch.device(\"{}\")", to_string(value.as_device()));
    case Value::Tag::kEnum:
      return annotation(*value.as<EnumMember>().type) + "." + value.as<EnumMember>().name();
    case Value::Tag::kTensor:
      constants_.push_back(value);
      return fmt::format("CONSTANTS.c{}", constants_.size() - 1);
    case Value::Tag::kList:
    case Value::Tag::kTuple:
    case Value::Tag::kDict: return container_literal(value);
    default: fail("a constant {} cannot be saved", to_string(value.tag()));
  }
}

std::string CodeNames::container_literal(const Value& value) {
  std::vector<std::string> items;
  if (value.is(Value::Tag::kDict)) {
    for (const Dict::Entry& entry : value.as<Dict>().entries()) {
      items.push_back(literal(entry.key));
      items.push_back(literal(entry.value));
    }
  } else {
    for (const Value& item :
         value.is(Value::Tag::kList) ? value.as<List>().items : value.as<Tuple>().items) {
      items.push_back(literal(item));
    }
  }
  return container_text(*type_of(value), items, *this);
}

const std::string& CodeNames::guard_class(const ir::Function& exit) {
  std::string& qualified = guard_names_[&exit];
  if (!qualified.empty()) return qualified;
  const std::string manager = annotation(*exit.schema.arguments[0].type);
  const std::string name = new_name("Guard");
  qualified = "__torch__." + name;
  classes_ += fmt::format(R"(class {0}:
  manager : {1}
  is_open : bool
  def __enter__(self: __torch__.{0}) -> NoneType:
    return None
  def __exit__(self: __torch__.{0}, kind: Any, error: Any, trace: Any) -> NoneType:
    if self.is_open:
      _0 = {2}(self.manager, None, None, None)
    return None
)",
                          name, manager, name_of(exit));
  return qualified;
}

const std::string& CodeNames::name_of(const ir::Function& function) {
  std::string& name = function_names_[&function];
  if (name.empty()) {
    // The suffix keeps it from being a keyword, or a name that saved code gives a meaning.
    name = "__torch__." + new_name(function.schema.name + "_");
    functions_.push_back(&function);
  }
  return name;
}

}  // namespace rl::formats
