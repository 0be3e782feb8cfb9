#pragma once

#include "frontend/program.h"

// The one list of operators: those that the registry declares in C++, and those that the prelude
// writes in TorchScript. The compiler, the hosts' calls and the documentation all read it here.
namespace rl::frontend {

/// The overloads in C++. The prelude may give them a second name.
Span<const ops::Operator*> native_overloads(Names& names, std::string_view operator_name);
/// The overloads in TorchScript, or null.
Function* written_overloads(Names& names, std::string_view operator_name);

/// Of the overloads of both kinds.
std::vector<const ops::Schema*> schemas_of(Program& program, std::string_view operator_name);

inline bool has_operator(Names& names, std::string_view name) {
  return !native_overloads(names, name).empty() || written_overloads(names, name) != nullptr;
}

/// Sorted.
std::vector<std::string> catalogued_names(Names& names);

}  // namespace rl::frontend
