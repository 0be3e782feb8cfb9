#pragma once

#include <unordered_set>
#include <vector>

#include "base/function_ref.h"
#include "base/spares.h"
#include "ir/graph.h"

namespace rl::vm {

class Program;

enum class Opcode : uint8_t {
  /// The node's operator: inputs -> outputs.
  kOperator,
  /// The node's kernel: inputs -> outputs, and on to `target`. If it declines, the next
  /// instruction.
  kFused,
  /// Any other node that needs no control flow, by its kind: inputs -> outputs.
  kStructure,
  /// Inputs -> outputs, in turn.
  kCopy,
  /// Inputs -> outputs, all at once.
  kExchange,
  /// Only releases registers.
  kRelease,
  kJump,
  /// To `target` unless input 0 is true.
  kJumpUnless,
  /// Inputs: the most trips, and whether to go on. Output: the trip, which is set to 0. To `target`
  /// if the loop is over.
  kLoopStart,
  /// The same operands. Counts the trip, and goes to `target` unless the loop is over.
  kLoopNext,
  /// `callee`, or the method that the node names: inputs -> output.
  kCall,
  /// Input 0.
  kReturn,
};

struct Instruction {
  Opcode opcode;
  uint32_t input_count = 0;
  uint32_t output_count = 0;
  /// Registers whose values die here. A jump that is taken releases nothing.
  uint32_t release_count = 0;
  uint32_t target = 0;
  /// The registers of the inputs, of the outputs, and those to release.
  const uint32_t* operands = nullptr;
  const ops::Operator* op = nullptr;
  const Type* result_type = nullptr;
  const Program* callee = nullptr;
  const ir::Node* node = nullptr;
};

/// The registers of one running call. The first are the constants, which stay loaded between calls.
using Registers = std::unique_ptr<std::vector<Value>>;

/// A graph as register bytecode. It does not change once it is built.
class Program {
 public:
  using Linker = FunctionRef<const Program&(const ir::Function&)>;

  /// `graph` is the function's own or an optimized copy, and must outlive this. Its constants are
  /// frozen, but for the `loose` ones.
  Program(const ir::Function& function, const ir::Graph& graph, Linker link,
          const std::unordered_set<const ir::Node*>& loose = {});

  const ir::Function& function() const { return function_; }
  const Instruction* code() const { return code_.data(); }
  size_t size() const { return code_.size(); }
  size_t register_count() const { return register_count_; }
  bool holds_frozen_constant(uint32_t number) const { return number < frozen_count_; }
  Span<uint32_t> parameters() const { return parameters_; }

  /// Registers for one call, from those that earlier calls gave back.
  Registers borrow_registers() const;
  /// Only after a call that has run to its end, and so has released all its values.
  void return_registers(Registers registers) const;

 private:
  friend class Assembler;

  const ir::Function& function_;
  std::vector<Instruction> code_;
  std::vector<uint32_t> operands_;
  std::vector<uint32_t> parameters_;
  std::vector<Value> constants_;
  size_t register_count_ = 0;
  size_t frozen_count_ = 0;
  mutable Spares<std::vector<Value>> spare_registers_;
};

}  // namespace rl::vm
