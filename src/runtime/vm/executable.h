#pragma once

#include <memory>

#include "ir/graph.h"
#include "plan/recorder.h"

namespace rl::vm {

/// Sees each operator and fused kernel that a call interprets. Such a call makes no plans.
class Tracer {
 public:
  virtual ~Tracer() = default;
  virtual void before(const ir::Node& node) = 0;
  /// `was_recorded` if its kernels have been left to a plan.
  virtual void after(const ir::Node& node, bool was_recorded) = 0;
};

/// One that lets a call make plans, and sees those too. They are its own.
class PlanTracer : public Tracer, public plan::Recorder::Listener {
 public:
  /// The node that a plan's origin stands for.
  static const ir::Node& node_of(plan::Origin origin);

 private:
  friend class Executable;
  std::shared_ptr<void> context_;
};

struct Options {
  /// False runs the graphs as the compiler made them.
  bool optimize = true;
};

/// A function that can be called, from many threads at once. It is optimized at its first call, for
/// the module in its first argument if it has one, and again if a frozen attribute has changed
/// since.
class Executable {
 public:
  /// Both must outlive this.
  Executable(const ir::Function& function, ir::Library& library, Options options);
  ~Executable();

  /// `arguments` are all that the schema declares, with its types. An error in the program leaves
  /// as an Error of the same class, with the source line and a traceback below its cause.
  Value call(Span<Value> arguments, Tracer* tracer = nullptr) const;

  /// The graph that a call on `self` would run. Pass None for a function that is not a method.
  std::shared_ptr<const ir::Graph> graph(const Value& self) const;
  /// Whether a call may write to its module, or to anything that the module holds.
  bool may_write_state(const Value& self) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The operators that `function` and those it calls name but the registry lacks, sorted.
std::vector<std::string> unsupported_operators(const ir::Function& function);

}  // namespace rl::vm
