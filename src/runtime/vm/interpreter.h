#pragma once

#include "runtime/vm/executable.h"
#include "runtime/vm/program.h"

namespace rl::runtime {
class Planner;
}

namespace rl::vm {

/// Gives the programs that are known only at run time.
class Resolver {
 public:
  virtual const Program& program_for(const ir::Function& function) = 0;
  /// Throws if the class has no such method.
  virtual const Program& method(const Type& type, std::string_view name) = 0;

 protected:
  ~Resolver() = default;
};

/// Runs a program to its end. Calls between programs take no room on the host's stack. A
/// planner is for this program, and not for those that it calls.
Value interpret(const Program& program, Span<Value> arguments, Resolver& resolver, Tracer* tracer,
                runtime::Planner* planner = nullptr);

}  // namespace rl::vm
