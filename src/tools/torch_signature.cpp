#include "tools/torch_signature.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "values/format.h"

namespace rl::tools {
namespace {

using Spellings = std::map<std::string, std::string>;

const Spellings kParameterTypes = {{"Tensor", "const Tensor&"},
                                   {"number", "const Scalar&"},
                                   {"int", "int64_t"},
                                   {"float", "double"},
                                   {"bool", "bool"},
                                   {"str", "std::string_view"},
                                   {"List[int]", "IntArrayRef"},
                                   {"List[float]", "ArrayRef<double>"},
                                   {"List[Tensor]", "TensorList"},
                                   {"List[Optional[Tensor]]", "const List<optional<Tensor>>&"},
                                   {"Optional[Tensor]", "const optional<Tensor>&"},
                                   {"Optional[number]", "const optional<Scalar>&"},
                                   {"Optional[int]", "optional<int64_t>"},
                                   {"Optional[float]", "optional<double>"},
                                   {"Optional[bool]", "optional<bool>"},
                                   {"Optional[str]", "optional<std::string_view>"},
                                   {"Optional[Device]", "optional<Device>"},
                                   {"Optional[List[int]]", "OptionalIntArrayRef"},
                                   {"Optional[List[float]]", "OptionalArrayRef<double>"},
                                   {"Optional[Generator]", "optional<Generator>"}};

const Spellings kResultTypes = {{"Tensor", "Tensor"}, {"Optional[Tensor]", "Tensor"},
                                {"number", "Scalar"}, {"int", "int64_t"},
                                {"float", "double"},  {"bool", "bool"},
                                {"NoneType", "void"}, {"List[Tensor]", "std::vector<Tensor>"}};

std::string spelled(const Spellings& spellings, const Type& type) {
  const auto found = spellings.find(to_string(type));
  return found == spellings.end() ? "" : found->second;
}

/// Script has ints for these, so only an argument's name tells.
std::string enum_of(std::string_view argument) {
  if (argument.ends_with("dtype")) return "ScalarType";
  if (argument == "layout") return "Layout";
  return argument == "memory_format" ? "MemoryFormat" : "";
}

std::string fallback_of(const Value& value) {
  if (value.is_none()) return "{}";
  std::string text = repr(value);
  if (value.is(Value::Tag::kBool)) return value.as_bool() ? "true" : "false";
  if (text.ends_with("inf")) return text.substr(0, text.size() - 3) + "HUGE_VAL";
  std::ranges::replace(text, '\'', '"');
  std::ranges::replace(text, '[', '{');
  std::ranges::replace(text, ']', '}');
  return text;
}

Parameter parameter_of(const ops::Argument& argument) {
  Parameter parameter{spelled(kParameterTypes, *argument.type), argument.name};
  if (argument.default_value) parameter.fallback = fallback_of(*argument.default_value);
  const std::string name = enum_of(argument.name);
  if (name.empty()) return parameter;
  parameter.type = argument.type->is_optional() ? "optional<" + name + ">" : name;
  if (argument.default_value && !argument.default_value->is_none()) {
    parameter.fallback = fmt::format("{}({})", name, parameter.fallback);
  }
  return parameter;
}

std::string result_of(const ops::Schema& schema) {
  if (schema.name == "aten::result_type") return "ScalarType";
  std::vector<std::string> parts;
  for (const ops::Argument& result : schema.results) {
    const bool is_tuple = result.type->is(TypeKind::kTuple);
    for (const TypePtr& part : is_tuple ? result.type->parts() : Span<TypePtr>(&result.type, 1)) {
      parts.push_back(spelled(kResultTypes, *part));
      if (parts.back().empty()) return "";
    }
  }
  if (parts.size() < 2) return parts.empty() ? "void" : parts[0];
  return fmt::format("std::tuple<{}>", fmt::join(parts, ", "));
}

bool is_option(const ops::Schema& schema, std::string_view name) {
  const bool has_options = schema.find_argument("dtype") && schema.find_argument("device");
  return has_options &&
         (name == "dtype" || name == "layout" || name == "device" || name == "pin_memory");
}

void add_options(Signature& signature, const ops::Argument& dtype) {
  const bool has_own_default = dtype.default_value && !dtype.default_value->is_none();
  signature.parameters.push_back({"TensorOptions", "options", has_own_default ? "kLong" : "{}"});
  // Of those that give int64, it alone takes options with no dtype to mean floats.
  signature.options = signature.name == "randint" ? "options.dtype(options.dtype())" : "options";
}

}  // namespace

std::string Signature::body(std::string_view self) const {
  const auto spell = [&](std::string_view operand) { return operand == "self" ? self : operand; };
  std::vector<std::string_view> given;
  for (const std::string& operand : operands) given.push_back(spell(operand));
  std::string call = fmt::format("\"{}\", {{{}}}", target, fmt::join(given, ", "));
  if (!keywords.empty()) call += fmt::format(", {{\"{}\"}}", fmt::join(keywords, "\", \""));
  if (!options.empty()) return fmt::format("return make_with({}, {});", options, call);
  if (!written.empty()) return fmt::format("return write_to({}, {});", spell(written), call);
  return fmt::format("return operate<{}>({});", result, call);
}

std::optional<Signature> signature_of(const ops::Schema& schema, const std::string& name,
                                      const std::string& target) {
  Signature signature{.name = name, .result = result_of(schema), .target = target};
  std::vector<Parameter> outputs;
  for (const ops::Argument& argument : schema.arguments) {
    if (is_option(schema, argument.name)) {
      if (argument.name == "dtype") add_options(signature, argument);
      continue;
    }
    const Parameter parameter = parameter_of(argument);
    if (parameter.type.empty()) return std::nullopt;
    const bool is_written = argument.aliasing.is_written;
    (is_written && argument.keyword_only ? outputs : signature.parameters).push_back(parameter);
    signature.operands.push_back(argument.name);
    // Only its name tells a generator from a tensor.
    if (argument.keyword_only || argument.name == "generator" || !signature.options.empty() ||
        !signature.keywords.empty()) {
      signature.keywords.push_back(argument.name);
    }
  }
  signature.parameters.insert(signature.parameters.begin(), outputs.begin(), outputs.end());
  if (signature.result.empty() || signature.parameters.empty()) return std::nullopt;
  const Parameter& first = signature.parameters.front();
  const bool gives_tensors = signature.result.find("Tensor") != std::string::npos;
  if (!gives_tensors && first.type != "const Tensor&") return std::nullopt;
  if (!signature.options.empty() && signature.result != "Tensor") return std::nullopt;
  if (!outputs.empty()) signature.name += "_out";
  signature.output_count = outputs.size();
  if (signature.result == "Tensor" && (!outputs.empty() || name.ends_with('_'))) {
    signature.result = "Tensor&";
    signature.written = first.name;
  }
  return signature;
}

}  // namespace rl::tools
