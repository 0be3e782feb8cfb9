#include "ops/schema.h"

#include <cctype>

#include "base/limits.h"
#include "base/numerals.h"
#include "ops/native_classes.h"
#include "values/containers.h"
#include "values/format.h"

namespace rl::ops {
namespace {

constexpr std::pair<std::string_view, TypeKind> kTypeNames[] = {
    {"Tensor", TypeKind::kTensor},
    {"int", TypeKind::kInt},
    {"SymInt", TypeKind::kInt},
    {"ScalarType", TypeKind::kInt},
    {"Layout", TypeKind::kInt},
    {"MemoryFormat", TypeKind::kInt},
    {"float", TypeKind::kFloat},
    {"SymFloat", TypeKind::kFloat},
    {"bool", TypeKind::kBool},
    {"SymBool", TypeKind::kBool},
    {"Scalar", TypeKind::kNumber},
    {"complex", TypeKind::kComplex},
    {"str", TypeKind::kString},
    {"Device", TypeKind::kDevice},
    {"Any", TypeKind::kAny},
    {"NoneType", TypeKind::kNone},
    {"Generator", TypeKind::kGenerator}};

/// Defaults that schemas give by name.
constexpr std::pair<std::string_view, int> kNamedIntegers[] = {
    {"contiguous_format", 0}, {"strided", 0}, {"Mean", 1}, {"long", 4}, {"float", 6}};

class SchemaParser {
 public:
  explicit SchemaParser(std::string_view text) : text_(text), rest_(text) {}

  Schema parse() {
    Schema schema;
    schema.name = word();
    expect("::");
    schema.name.append("::").append(word());
    if (accept(".")) schema.overload = word();
    expect("(");
    bool keyword_only = false;
    sequence(")", [&] {
      if (accept("*")) {
        keyword_only = true;
      } else if (accept("...")) {
        schema.is_variadic = true;
      } else {
        schema.arguments.push_back(argument());
        schema.arguments.back().keyword_only = keyword_only;
      }
    });
    expect("->");
    parse_results(schema);
    skip_spaces();
    if (!rest_.empty()) fail_here("the end");
    return schema;
  }

 private:
  void parse_results(Schema& schema) {
    // Parentheses hold several results, unless brackets after them make it a list of tuples.
    if (!rest_.ends_with(")[]") && accept("(")) {
      sequence(")", [&] { schema.results.push_back(argument()); });
    } else {
      schema.results.push_back(argument());
    }
  }

  Argument argument() {
    Argument result;
    result.type = type(result, 0);
    result.name = optional_word();
    if (accept("=")) result.default_value = default_value(result);
    return result;
  }

  TypePtr type(Argument& argument, int depth) {
    RL_CHECK(depth < kMaxNesting, "a schema's type is nested too deeply");
    TypePtr result = simple_type(argument, depth);
    for (;;) {
      if (accept("(")) {
        annotation(argument.aliasing);
      } else if (accept("!")) {
        argument.aliasing.is_written = true;
      } else if (accept("?")) {
        result = Type::optional(result);
      } else if (accept("[")) {
        const std::string_view length = optional_word();
        scan_number(length, argument.fixed_length);
        expect("]");
        argument.aliasing.elements_written |= std::exchange(argument.aliasing.is_written, false);
        result = Type::list(result);
      } else {
        return result;
      }
    }
  }

  TypePtr simple_type(Argument& argument, int depth) {
    const auto parts = [&](size_t wanted = 0) {
      std::vector<TypePtr> types;
      sequence(")", [&] { types.push_back(type(argument, depth + 1)); });
      RL_CHECK(wanted == 0 || types.size() == wanted, "a type in a schema has {} parts, not {}",
               types.size(), wanted);
      return types;
    };
    if (accept("(")) return Type::tuple(parts());
    if (accept("Union(")) return Type::union_of(parts());
    if (accept("Future(")) return Type::future(parts(1)[0]);
    if (accept("Dict(")) {
      const std::vector<TypePtr> types = parts(2);
      return Type::dict(types[0], types[1]);
    }
    if (rest_.starts_with(kNativePrefix)) return native_class();
    const std::string_view name = word();
    for (const auto& [known, kind] : kTypeNames) {
      if (name == known) return Type::of(kind);
    }
    if (name == "AnyEnumType") return any_enum_type();
    if (name == "AnyClassType") return any_class_type();
    if (name[0] != 't') fail_here("a type");
    return Type::variable(std::string(name));
  }

  TypePtr native_class() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" [,)"));
    const NativeClass* native = find_native_class(name);
    if (native == nullptr) fail_here("a native class");
    rest_.remove_prefix(name.size());
    return native->type();
  }

  void annotation(Aliasing& aliasing) {
    while (!accept(")")) {
      if (accept("!")) {
        aliasing.is_written = true;
      } else if (accept("*")) {
        aliasing.is_contained = true;
      } else if (!accept("|") && !accept("->")) {
        const char letter = word()[0];
        if (letter < 'a' || letter > 'z') fail_here("an alias set");
        aliasing.sets |= 1U << (letter - 'a');
      }
    }
  }

  Value default_value(const Argument& argument) {
    if (accept("None")) return {};
    const TypePtr& type = argument.type->is_optional() ? argument.type->element() : argument.type;
    if (!type->is(TypeKind::kList)) return literal(*type);
    Values items;
    if (accept("[")) {
      sequence("]", [&] { items.push_back(literal(*type->element())); });
    } else {
      items.resize(argument.fixed_length, literal(*type->element()));
    }
    return make_ref<List>(type, std::move(items));
  }

  Value literal(const Type& type) {
    if (accept("True")) return true;
    if (accept("False")) return false;
    if (rest_.starts_with('"') || rest_.starts_with('\'')) return string_literal();
    const std::string_view token = rest_.substr(0, rest_.find_first_of(",)] \n"));
    rest_.remove_prefix(token.size());
    for (const auto& [name, value] : kNamedIntegers) {
      if (token == name) return value;
    }
    int64_t integer = 0;
    double real = 0;
    if (token.empty()) fail_here("a default value");
    if (is_number(token, integer) && !type.is(TypeKind::kFloat)) {
      return integer;
    }
    if (!is_number(token, real)) fail_here("a number");
    return real;
  }

  Value string_literal() {
    const size_t end = rest_.find(rest_[0], 1);
    if (end == std::string_view::npos) fail_here("a closing quote");
    std::string text(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    return text;
  }

  template <typename Item>
  void sequence(std::string_view closer, const Item& item) {
    if (accept(closer)) return;
    do {
      item();
    } while (accept(","));
    expect(closer);
  }

  void skip_spaces() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0)
      rest_.remove_prefix(1);
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_here(fmt::format("'{}'", token));
  }

  std::string_view optional_word() {
    skip_spaces();
    size_t length = 0;
    while (length < rest_.size() &&
           (std::isalnum(static_cast<unsigned char>(rest_[length])) != 0 || rest_[length] == '_')) {
      ++length;
    }
    const std::string_view result = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return result;
  }

  std::string_view word() {
    const std::string_view result = optional_word();
    if (result.empty()) fail_here("a name");
    return result;
  }

  [[noreturn]] void fail_here(std::string_view expected) const {
    fail("bad schema: expected {} at column {} of {}", expected, text_.size() - rest_.size() + 1,
         text_);
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

std::optional<size_t> Schema::find_argument(std::string_view argument_name) const {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].name == argument_name) return i;
  }
  return std::nullopt;
}

std::string Schema::full_name() const { return overload.empty() ? name : name + "." + overload; }

Schema parse_schema(std::string_view text) { return SchemaParser(text).parse(); }

std::string to_string(const Schema& schema) {
  std::string text = schema.name + "(";
  bool keyword_only = false;
  for (const Argument& argument : schema.arguments) {
    if (&argument != schema.arguments.data()) text += ", ";
    if (argument.keyword_only && !std::exchange(keyword_only, true)) text += "*, ";
    text += argument.name + ": " + to_string(*argument.type);
    if (argument.default_value) text += " = " + repr(*argument.default_value);
  }
  if (schema.is_variadic) text += schema.arguments.empty() ? "..." : ", ...";
  std::vector<TypePtr> results;
  results.reserve(schema.results.size());
  for (const Argument& result : schema.results) results.push_back(result.type);
  if (results.empty()) return text + ") -> NoneType";
  return text + ") -> " + to_string(results.size() == 1 ? *results[0] : *Type::tuple(results));
}

}  // namespace rl::ops
