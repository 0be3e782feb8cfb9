#include "runtime/vm/program.h"

#include <algorithm>
#include <unordered_set>

namespace rl::vm {
namespace {

using ir::Block;
using ir::Kind;
using ir::Node;
using ir::Var;
using Numbers = SmallVector<uint32_t, 8>;

bool is_preloaded(const Node& node) {
  return node.is(Kind::kConstant) || node.is(Kind::kUninitialized);
}

bool holds_memory(const Type& type) {
  return !type.is(TypeKind::kInt) && !type.is(TypeKind::kFloat) && !type.is(TypeKind::kBool) &&
         !type.is(TypeKind::kNone) && !type.is(TypeKind::kDevice);
}

}  // namespace

/// Finds where each value dies: after the last node of its own block that uses it, in its inputs or
/// anywhere inside it.
class Lifetimes {
 public:
  /// For a value that is a result of its block.
  static constexpr uint32_t kToTheEnd = UINT32_MAX;

  explicit Lifetimes(const ir::Graph& graph)
      : depths_(graph.var_count()), last_uses_(graph.var_count()) {
    visit(graph.body());
  }

  /// A position in the value's block, where 0 is its start and 1 its first node.
  uint32_t last_use(const Var* var) const { return last_uses_[var->id]; }

 private:
  void define(Span<Var*> vars) {
    for (const Var* var : vars) {
      depths_[var->id] = positions_.size() - 1;
      last_uses_[var->id] = positions_.back();
    }
  }

  void use(Span<Var*> vars) {
    for (const Var* var : vars) last_uses_[var->id] = positions_[depths_[var->id]];
  }

  void visit(const Block& block) {
    positions_.push_back(0);
    define(block.parameters);
    for (const Node* node : block.nodes) {
      ++positions_.back();
      use(node->inputs);
      for (const Block* inner : node->blocks) visit(*inner);
      define(node->outputs);
    }
    positions_.back() = kToTheEnd;
    use(block.results);
    positions_.pop_back();
  }

  /// Where the walk is in each enclosing block.
  std::vector<uint32_t> positions_;
  std::vector<uint32_t> depths_;
  std::vector<uint32_t> last_uses_;
};

class Assembler {
 public:
  Assembler(Program& program, const ir::Graph& graph, Program::Linker link,
            const std::unordered_set<const Node*>& loose)
      : program_(program), link_(link), lifetimes_(graph), registers_(graph.var_count()) {
    for (const bool is_loose : {false, true}) {
      program.frozen_count_ = program.constants_.size();
      ir::for_each_node(graph.body(), [&](const Node& node) {
        if (!is_preloaded(node) || loose.contains(&node) != is_loose) return;
        registers_[node.output()->id] = program.constants_.size();
        program.constants_.push_back(node.constant);
      });
    }
    program.register_count_ = program.constants_.size();

    const Block& body = graph.body();
    const Numbers parameters = allocate(body.parameters);
    program.parameters_.assign(parameters.begin(), parameters.end());
    const ir::Vars survivors = assemble(body, true);
    emit(Opcode::kReturn, nullptr, registers_of(body.results), {});
    release(survivors, true);

    for (size_t i = 0; i < starts_.size(); ++i)
      program.code_[i].operands = program.operands_.data() + starts_[i];
  }

 private:
  uint32_t here() const { return program_.code_.size(); }

  Numbers registers_of(Span<Var*> vars) const {
    Numbers numbers;
    for (const Var* var : vars) numbers.push_back(registers_[var->id]);
    return numbers;
  }

  uint32_t take_register() {
    if (free_.empty()) return program_.register_count_++;
    const uint32_t number = free_.back();
    free_.pop_back();
    return number;
  }

  Numbers allocate(Span<Var*> vars) {
    for (const Var* var : vars) registers_[var->id] = take_register();
    return registers_of(vars);
  }

  uint32_t emit(Opcode opcode, const Node* node, Span<uint32_t> inputs, Span<uint32_t> outputs) {
    starts_.push_back(program_.operands_.size());
    program_.operands_.insert(program_.operands_.end(), inputs.begin(), inputs.end());
    program_.operands_.insert(program_.operands_.end(), outputs.begin(), outputs.end());
    program_.code_.push_back({.opcode = opcode,
                              .input_count = static_cast<uint32_t>(inputs.size()),
                              .output_count = static_cast<uint32_t>(outputs.size()),
                              .result_type = node != nullptr && !node->outputs.empty()
                                                 ? node->output()->type.get()
                                                 : nullptr,
                              .node = node});
    takes_releases_ = opcode != Opcode::kJump && opcode != Opcode::kJumpUnless;
    return here() - 1;
  }

  /// Copies as if all at once, though a loop's values may swap places.
  void emit_copy(Span<uint32_t> sources, Span<uint32_t> destinations) {
    Numbers from;
    Numbers to;
    std::unordered_set<uint32_t> overwritten;
    bool is_tangled = false;
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i] == destinations[i]) continue;
      is_tangled |= overwritten.contains(sources[i]);
      if (sources.size() > 1) overwritten.insert(destinations[i]);
      from.push_back(sources[i]);
      to.push_back(destinations[i]);
    }
    if (!from.empty()) emit(is_tangled ? Opcode::kExchange : Opcode::kCopy, nullptr, from, to);
  }

  /// Points a jump at the next instruction.
  void land(uint32_t jump) {
    program_.code_[jump].target = here();
    takes_releases_ = false;
  }

  void release(Span<Var*> vars, bool reuse_registers) {
    for (const Var* var : vars) {
      if (reuse_registers) free_.push_back(registers_[var->id]);
      if (!holds_memory(*var->type)) continue;
      if (!takes_releases_) emit(Opcode::kRelease, nullptr, {}, {});
      program_.operands_.push_back(registers_[var->id]);
      ++program_.code_.back().release_count;
    }
  }

  /// Returns the block's own values that live to its end. A loop keeps its parameters' registers.
  ir::Vars assemble(const Block& block, bool owns_parameters) {
    std::vector<std::pair<uint32_t, Var*>> deaths;
    for (Var* parameter : block.parameters)
      deaths.emplace_back(lifetimes_.last_use(parameter), parameter);
    for (const Node* node : block.nodes) {
      if (is_preloaded(*node)) continue;
      for (Var* output : node->outputs) deaths.emplace_back(lifetimes_.last_use(output), output);
    }
    std::stable_sort(deaths.begin(), deaths.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });

    auto next = deaths.begin();
    for (uint32_t position = 0; position <= block.nodes.size(); ++position) {
      if (position > 0) assemble(*block.nodes[position - 1]);
      for (; next != deaths.end() && next->first == position; ++next) {
        release({next->second}, owns_parameters || next->second->producer != nullptr);
      }
    }
    ir::Vars survivors;
    for (; next != deaths.end(); ++next) {
      if (owns_parameters || next->second->producer != nullptr) survivors.push_back(next->second);
    }
    return survivors;
  }

  void assemble_into(const Block& block, Span<uint32_t> outputs) {
    const ir::Vars survivors = assemble(block, true);
    emit_copy(registers_of(block.results), outputs);
    release(survivors, true);
  }

  void assemble_if(const Node& node) {
    const Numbers outputs = allocate(node.outputs);
    const uint32_t to_else = emit(Opcode::kJumpUnless, &node, registers_of(node.inputs), {});
    assemble_into(*node.blocks[0], outputs);
    if (node.blocks[1]->nodes.empty() && outputs.empty()) return land(to_else);
    const uint32_t to_end = emit(Opcode::kJump, nullptr, {}, {});
    land(to_else);
    assemble_into(*node.blocks[1], outputs);
    land(to_end);
  }

  void assemble_loop(const Node& node) {
    const Block& body = *node.blocks[0];
    // The condition and the carried values, which end as the loop's results.
    Numbers state{take_register()};
    state.append(allocate(node.outputs));
    for (size_t i = 1; i < state.size(); ++i) registers_[body.parameters[i]->id] = state[i];
    const Numbers trip = allocate({body.parameters[0]});
    const Numbers control{registers_[node.inputs[0]->id], state[0]};

    emit_copy(registers_of(Span<Var*>(node.inputs).drop_front(1)), state);
    const uint32_t start = emit(Opcode::kLoopStart, &node, control, trip);
    takes_releases_ = false;
    const ir::Vars survivors = assemble(body, false);
    emit_copy(registers_of(body.results), state);
    release(survivors, true);
    program_.code_[emit(Opcode::kLoopNext, &node, control, trip)].target = start + 1;
    land(start);
    free_.insert(free_.end(), {state[0], trip[0]});
  }

  void assemble(const Node& node) {
    if (is_preloaded(node)) return;
    if (node.is(Kind::kIf)) return assemble_if(node);
    if (node.is(Kind::kLoop)) return assemble_loop(node);
    const Numbers outputs = allocate(node.outputs);
    const auto emit_node = [&](Opcode opcode) {
      return emit(opcode, &node, registers_of(node.inputs), outputs);
    };
    switch (node.kind) {
      case Kind::kOperator: program_.code_[emit_node(Opcode::kOperator)].op = node.op; break;
      case Kind::kCall:
      case Kind::kFork:
        program_.code_[emit_node(Opcode::kCall)].callee = &link_(*node.function);
        break;
      case Kind::kCallMethod: emit_node(Opcode::kCall); break;
      case Kind::kCast: emit_node(Opcode::kCopy); break;
      case Kind::kFused: {
        const uint32_t kernel = emit_node(Opcode::kFused);
        assemble_into(*node.blocks[0], outputs);
        land(kernel);
        break;
      }
      default: emit_node(Opcode::kStructure);
    }
  }

  Program& program_;
  Program::Linker link_;
  Lifetimes lifetimes_;
  std::vector<uint32_t> registers_;
  std::vector<uint32_t> free_;
  /// Where each instruction's operands start, until they have stopped moving.
  std::vector<size_t> starts_;
  /// Whether every path to here ends with the last instruction, which can then release registers.
  bool takes_releases_ = false;
};

Program::Program(const ir::Function& function, const ir::Graph& graph, Linker link,
                 const std::unordered_set<const ir::Node*>& loose)
    : function_(function) {
  const Assembler assembler(*this, graph, link, loose);
}

Registers Program::borrow_registers() const {
  if (Registers spare = spare_registers_.take()) return spare;
  Registers registers = std::make_unique<std::vector<Value>>(constants_);
  registers->resize(register_count_);
  return registers;
}

void Program::return_registers(Registers registers) const {
  spare_registers_.give_back(std::move(registers));
}

}  // namespace rl::vm
