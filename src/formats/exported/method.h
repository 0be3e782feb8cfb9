#pragma once

#include "formats/exported/listing.h"
#include "formats/exported/package.h"
#include "formats/exported/signature.h"
#include "ir/writer.h"

namespace rl::exported {

/// One program of a package, as a method of the module that holds its tensors.
struct Method {
  /// Gives a function whose arguments are declared its graph.
  using Compiler = FunctionRef<void(ir::Function&, ir::GraphRecipe)>;

  /// `target` is the device that the module has been moved to, if any.
  Method(const Package::Member& member, const Value& module, std::optional<Device> target,
         Compiler compile);

  Role::Kind role_of(std::string_view tensor) const {
    const auto found = roles.find(tensor);
    return found != roles.end() ? found->second : Role::Kind::kConstant;
  }

  const Package::Member& member;
  int64_t schema_version = 0;
  /// If it is not, the CPU is only where it happened to be exported, and moves with it.
  bool is_from_cuda = false;
  /// Of its tensors, by their names without the member's prefix.
  std::map<std::string, Role::Kind, std::less<>> roles;
  std::optional<Signature> signature;
  Listing listing;
  /// Takes the module, and then the leaves of the signature.
  ir::Function function;
};

}  // namespace rl::exported
