// Prints the generated headers of <torch/script.h>: `torch_operators functions` or `methods`.

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "frontend/catalogue.h"
#include "frontend/compilation_unit.h"
#include "tools/torch_signature.h"

namespace rl::tools {
namespace {

constexpr std::string_view kAten = "aten::";
/// Each is a prefix of operators, and also a namespace that has them without it.
constexpr std::string_view kFamilies[] = {"fft", "linalg", "special"};

/// Written by hand, or only a part of the script language.
const std::set<std::string_view> kLeftOut = {"backward",
                                             "cpu",
                                             "cuda",
                                             "device",
                                             "dim",
                                             "element_size",
                                             "grad",
                                             "is_contiguous",
                                             "item",
                                             "len",
                                             "numel",
                                             "requires_grad_",
                                             "size",
                                             "stride",
                                             "tensor",
                                             "as_tensor",
                                             "to",
                                             "contiguous",
                                             "detach",
                                             "type",
                                             "hash",
                                             "list",
                                             "str",
                                             "is_cuda",
                                             "is_cpu",
                                             "bfloat16",
                                             "bool",
                                             "byte",
                                             "char",
                                             "double",
                                             "float",
                                             "half",
                                             "int",
                                             "long",
                                             "short",
                                             "random",
                                             "data",
                                             "special_erf",
                                             "special_erfc",
                                             "special_exp2",
                                             "special_expit",
                                             "special_expm1",
                                             "special_log1p",
                                             "special_logit",
                                             "special_logsumexp",
                                             "special_sinc"};

bool is_offered(std::string_view name) {
  const bool is_capitalized = name[0] >= 'A' && name[0] <= 'Z';
  return !kLeftOut.contains(name) && !is_capitalized && !name.starts_with("__") &&
         !name.starts_with("sym_") && name.find("_backward") == name.npos;
}

std::string_view family_of(std::string_view name) {
  for (const std::string_view family : kFamilies) {
    if (name.starts_with(fmt::format("{}_", family))) return family;
  }
  return {};
}

/// Takes defaults away until no call suits two overloads, and drops an overload that is a repeat.
class OverloadSets {
 public:
  bool admit(Signature& signature) {
    std::vector<Parameter>& parameters = signature.parameters;
    std::vector<std::string> calls = {signature.name};
    for (const Parameter& each : parameters) calls.push_back(calls.back() + "," + each.type);
    size_t required = 0;
    for (size_t count = 0; count < calls.size(); ++count) {
      if (count > 0 && parameters[count - 1].fallback.empty()) required = count;
      if (count >= required && taken_.contains(calls[count]) && is_callable(parameters, count)) {
        required = count + 1;
      }
    }
    if (required > parameters.size()) return false;
    for (size_t i = 0; i < required; ++i) parameters[i].fallback.clear();
    taken_.insert(calls.begin() + static_cast<ptrdiff_t>(required), calls.end());
    return true;
  }

 private:
  static bool is_callable(const std::vector<Parameter>& parameters, size_t count) {
    return std::none_of(parameters.begin() + static_cast<ptrdiff_t>(count), parameters.end(),
                        [](const Parameter& each) { return each.fallback.empty(); });
  }

  std::set<std::string> taken_;
};

std::vector<Signature> read_signatures() {
  frontend::Names names({});
  const auto unit = frontend::CompilationUnit::from_archive({});
  OverloadSets sets;
  std::vector<Signature> signatures;
  for (const std::string& full_name : frontend::catalogued_names(names)) {
    if (!full_name.starts_with(kAten)) continue;
    const std::string name = full_name.substr(kAten.size());
    if (!is_offered(name)) continue;
    std::vector<const ops::Schema*> schemas = unit->operator_schemas(full_name);
    // Where there are both kinds, those in TorchScript are for the language's own arithmetic.
    const size_t natives = frontend::native_overloads(names, full_name).size();
    if (natives > 0) schemas.resize(natives);
    for (const ops::Schema* schema : schemas) {
      if (schema->overload.find("hacked_twin") != std::string::npos) continue;
      const std::string target = natives > 0 ? full_name + "." + schema->overload : full_name;
      std::optional<Signature> signature = signature_of(*schema, name, target);
      if (signature && sets.admit(*signature)) signatures.push_back(std::move(*signature));
    }
  }
  return signatures;
}

std::string parameter_list(Span<Parameter> parameters) {
  std::vector<std::string> texts;
  for (const Parameter& each : parameters) {
    texts.push_back(fmt::format("{} {}{}{}", each.type, each.name,
                                each.fallback.empty() ? "" : " = ", each.fallback));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

void print_function(const Signature& each, std::string_view name) {
  fmt::print("inline {} {}({}) {{ {} }}\n", each.result, name, parameter_list(each.parameters),
             each.body("self"));
}

/// The `_out` form with its outputs last, and no defaults.
void print_outf(Signature form) {
  const auto outputs = static_cast<ptrdiff_t>(form.output_count);
  std::vector<std::string> names;
  for (Parameter& each : form.parameters) {
    each.fallback.clear();
    names.push_back(each.name);
  }
  std::rotate(form.parameters.begin(), form.parameters.begin() + outputs, form.parameters.end());
  fmt::print("inline {0} {1}f({2}) {{ return {1}({3}); }}\n", form.result, form.name,
             parameter_list(form.parameters), fmt::join(names, ", "));
}

void print_functions(const std::vector<Signature>& signatures) {
  fmt::print("#pragma once\n\n#include \"torch/rushlight/tensor.h\"\n\n");
  fmt::print("namespace rushlight::libtorch {{\n");
  for (const Signature& each : signatures) {
    print_function(each, each.name);
    if (each.output_count > 0) print_outf(each);
  }
  for (const std::string_view family : kFamilies) {
    fmt::print("namespace {} {{\n", family);
    for (const Signature& each : signatures) {
      if (family_of(each.name) == family) print_function(each, each.name.substr(family.size() + 1));
    }
    fmt::print("}}\n");
  }
  fmt::print("}}\n");
}

void print_methods(const std::vector<Signature>& signatures) {
  fmt::print("// A part of the class Tensor.\n");
  for (const Signature& each : signatures) {
    const Parameter& first = each.parameters.front();
    if (first.name != "self" || first.type != "const Tensor&") continue;
    if (each.name.starts_with('_') || each.name.ends_with("_out")) continue;
    if (!family_of(each.name).empty()) continue;
    fmt::print("{} {}({}) const {{ {} }}\n", each.result, each.name,
               parameter_list(Span<Parameter>(each.parameters).drop_front(1)), each.body("*this"));
  }
}

void print_header(std::string_view part) {
  RL_CHECK(part == "functions" || part == "methods", "usage: torch_operators functions|methods");
  fmt::print("// Generated from the operator catalogue by `build/torch_operators {}`.\n", part);
  fmt::print("// clang-format off\n// NOLINTBEGIN\n");
  (part == "methods" ? print_methods : print_functions)(read_signatures());
  fmt::print("// NOLINTEND\n");
}

}  // namespace
}  // namespace rl::tools

int main(int count, char** words) try {
  rl::tools::print_header(count == 2 ? words[1] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
