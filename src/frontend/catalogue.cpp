#include "frontend/catalogue.h"

#include <algorithm>

namespace rl::frontend {
namespace {

/// Each namespace of operators, and the module of the prelude that adds to it.
constexpr std::pair<std::string_view, std::string_view> kWrittenOperators[] = {
    {"aten::", "rushlight.overloads"},
    {"prepacked::", "torch.ops.prepacked"},
    {"prims::", "torch.ops.prims"},
    {"quantized::", "torch.ops.quantized"},
    {"quantized_decomposed::", "torch.ops.quantized_decomposed"},
    {"torchvision::", "torch.ops.torchvision"}};

Entity* prelude_entry(Names& names, std::string_view name) {
  for (const auto& [space, module] : kWrittenOperators) {
    if (!name.starts_with(space)) continue;
    name.remove_prefix(space.size());
    // Only aten has operators with such names. Elsewhere they are helpers.
    const bool is_private = name.starts_with('_') && space != "aten::";
    return is_private ? nullptr : names.find_in_prelude(module, name);
  }
  return nullptr;
}

}  // namespace

Span<const ops::Operator*> native_overloads(Names& names, std::string_view operator_name) {
  const Span<const ops::Operator*> declared = ops::find_operators(operator_name);
  Entity* entry = declared.empty() ? prelude_entry(names, operator_name) : nullptr;
  const External* alias = entry != nullptr ? entry->as<External>() : nullptr;
  const bool is_alias = alias != nullptr && alias->name.starts_with("torch.ops.");
  return is_alias ? ops::find_operators(alias->operator_name) : declared;
}

Function* written_overloads(Names& names, std::string_view operator_name) {
  Entity* entry = prelude_entry(names, operator_name);
  return entry != nullptr ? entry->as<Function>() : nullptr;
}

std::vector<const ops::Schema*> schemas_of(Program& program, std::string_view operator_name) {
  std::vector<const ops::Schema*> schemas;
  for (const ops::Operator* op : native_overloads(program.names(), operator_name))
    schemas.push_back(&op->schema);
  if (Function* written = written_overloads(program.names(), operator_name)) {
    for (Definition& definition : written->definitions)
      schemas.push_back(&program.declare(*written, definition).schema);
  }
  return schemas;
}

std::vector<std::string> catalogued_names(Names& names) {
  std::vector<std::string> all = ops::operator_names();
  for (const auto& [space, module] : kWrittenOperators) {
    for (const std::string& name : names.names_in(*names.at_path(module).as<External>())) {
      if (std::string full = std::string(space) + name; has_operator(names, full)) {
        all.push_back(std::move(full));
      }
    }
  }
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace rl::frontend
