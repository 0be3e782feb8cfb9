// Prints docs/operators.md.

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <map>

#include "frontend/names.h"
#include "ops/operator.h"

namespace rl::tools {
namespace {

constexpr std::string_view kIntroduction = R"(# Operators

`rushlight inspect MODEL` lists the operators that a model needs and rushlight lacks. This page lists
those that it has. It is generated: `build/operator_table > docs/operators.md`.

| mark | meaning |
|---|---|
| `add[_]` | both `add` and its in-place form `add_` |
| † | computed on the CPU whatever the device, so tensors on a GPU are copied there and back |
)";

/// The modules of the prelude that hold operators, by namespace.
constexpr std::pair<std::string_view, std::string_view> kWrittenOperators[] = {
    {"aten", "rushlight.overloads"},
    {"prepacked", "torch.ops.prepacked"},
    {"prims", "torch.ops.prims"},
    {"quantized", "torch.ops.quantized"},
    {"torchvision", "torch.ops.torchvision"}};

/// A longer list gets a row for each letter.
constexpr size_t kMostInOneRow = 150;

/// Full names, each with whether it is computed on the host.
using Catalogue = std::map<std::string, bool>;

bool is_on_host(std::string_view name) {
  const Span<const ops::Operator*> overloads = ops::find_operators(name);
  return std::any_of(overloads.begin(), overloads.end(),
                     [](const ops::Operator* op) { return op->has(ops::kOnHost); });
}

void add_written_operators(Catalogue& catalogue) {
  frontend::Names names({});
  for (const auto& [space, module] : kWrittenOperators) {
    for (const std::string& name :
         names.names_in(*names.at_path(module).as<frontend::External>())) {
      frontend::Entity* entity = names.find_in_prelude(module, name);
      if (entity == nullptr || (name.starts_with('_') && space != "aten")) continue;
      const auto* alias = entity->as<frontend::External>();
      const std::string target = alias != nullptr ? alias->operator_name : "";
      if (entity->as<frontend::Function>() != nullptr || !ops::find_operators(target).empty()) {
        catalogue.emplace(fmt::format("{}::{}", space, name), is_on_host(target));
      }
    }
  }
}

char initial_of(std::string_view name) {
  return name[0] == '_' ? '_' : static_cast<char>(std::tolower(name[0]));
}

void print_namespace(const std::string& space, const std::vector<std::string>& entries) {
  fmt::print("\n## {}\n\n", space);
  if (entries.size() <= kMostInOneRow) return fmt::print("{}\n", fmt::join(entries, ", "));
  std::map<char, std::vector<std::string>> rows;
  for (const std::string& entry : entries) rows[initial_of(entry.substr(1))].push_back(entry);
  fmt::print("| | operators |\n|---|---|\n");
  for (const auto& [letter, row] : rows) fmt::print("| {} | {} |\n", letter, fmt::join(row, ", "));
}

void print_table() {
  Catalogue catalogue;
  for (const std::string& name : ops::operator_names()) catalogue[name] = is_on_host(name);
  add_written_operators(catalogue);
  std::map<std::string, std::vector<std::string>> namespaces;
  for (const auto& [name, on_host] : catalogue) {
    if (name.ends_with('_') && catalogue.contains(name.substr(0, name.size() - 1))) continue;
    const size_t colons = name.find("::");
    namespaces[name.substr(0, colons)].push_back(
        fmt::format("`{}{}`{}", name.substr(colons + 2),
                    catalogue.contains(name + "_") ? "[_]" : "", on_host ? "†" : ""));
  }
  // These serve the prelude alone.
  namespaces.erase("rushlight");
  fmt::print("{}", kIntroduction);
  for (const auto& [space, entries] : namespaces) print_namespace(space, entries);
}

}  // namespace
}  // namespace rl::tools

int main() try { rl::tools::print_table(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
