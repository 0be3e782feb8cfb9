// Prints docs/operators.md.

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <map>

#include "frontend/catalogue.h"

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

/// A longer list gets a row for each letter.
constexpr size_t kMostInOneRow = 150;

/// Full names, each with whether it is computed on the host.
using Catalogue = std::map<std::string, bool>;

Catalogue read_catalogue() {
  frontend::Names names({});
  Catalogue catalogue;
  for (const std::string& name : frontend::catalogued_names(names)) {
    catalogue[name] =
        std::ranges::any_of(frontend::native_overloads(names, name),
                            [](const ops::Operator* op) { return op->has(ops::kOnHost); });
  }
  return catalogue;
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
  const Catalogue catalogue = read_catalogue();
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
