#include "runtime/replay/stretch.h"

namespace rl::runtime {

using vm::Instruction;
using vm::Opcode;

void StretchWriter::begin() {
  registers_.resize(program_.register_count());
  graphs_before_ = recorder_.graphs_done();
  starts_with_grad_ = prims::call_state().grad_enabled;
}

void StretchWriter::clear() {
  for (const uint32_t number : touched_) registers_[number] = {};
  touched_.clear();
  conditions_.clear();
  read_slots_.clear();
  set_slots_.clear();
  sets_.clear();
  setters_.clear();
  open_contexts_.clear();
  last_loop_ = nullptr;
  instructions_ = 0;
  is_confused_ = false;
}

StretchWriter::RegisterState& StretchWriter::touch(uint32_t number, const Value* registers) {
  RegisterState& state = registers_[number];
  if (state.source == kUntouched && !state.is_written) {
    touched_.push_back(number);
    state.was_counted = registers[number].counted() != nullptr;
  }
  return state;
}

uint32_t StretchWriter::source_of(uint32_t number, const Value* registers) {
  if (registers_[number].source != kUntouched) return registers_[number].source;
  RegisterState& state = touch(number, registers);
  if (!program_.holds_frozen_constant(number))
    return state.source =
               conditions_.locate(Conditions::Path::kRegister, 0, number, registers[number]);
  is_confused_ |= !conditions_.note_constant(registers[number]);
  return state.source = kOwn;
}

StretchWriter::Verdict StretchWriter::inspect(uint32_t number, const Instruction& reader,
                                              const Value* registers) {
  const uint32_t source = source_of(number, registers);
  if (source == kOwn) return Verdict::kGoOn;
  switch (conditions_.inspect(source, &reader)) {
    case ConditionWriter::Outcome::kDone: return Verdict::kGoOn;
    case ConditionWriter::Outcome::kTooLarge: is_confused_ = true; return Verdict::kBarrier;
    default: return Verdict::kGiveUp;
  }
}

bool StretchWriter::is_outside(const Value& value) const {
  return value.counted() != nullptr && conditions_.find(value.counted()) != ConditionWriter::kNone;
}

/// A plan writes only the elements of tensors.
bool StretchWriter::changes_outside(const Instruction& call, const Value* registers) const {
  const Span<ops::Argument> arguments = call.op->schema.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].aliasing.is_written) continue;
    const uint32_t source = registers_[call.operands[i]].source;
    const Value& value = registers[call.operands[i]];
    const bool was_passed_on = source != kOwn && !program_.holds_frozen_constant(call.operands[i]);
    if ((was_passed_on || is_outside(value)) &&
        (!value.is_tensor() || call.op->has(ops::kChangesMetadata)))
      return true;
  }
  return false;
}

/// `result` gets the source of the instruction's result.
StretchWriter::Verdict StretchWriter::observe_structure(const Instruction& instruction,
                                                        const Value* registers, uint32_t& result) {
  const ir::Node& node = *instruction.node;
  if (node.is(ir::Kind::kEnter)) open_contexts_.push_back(&instruction);
  if (node.is(ir::Kind::kExit)) {
    if (open_contexts_.empty()) return Verdict::kBarrier;
    open_contexts_.pop_back();
  }
  if (!node.is(ir::Kind::kGetAttr) && !node.is(ir::Kind::kSetAttr)) return Verdict::kGoOn;
  const Value& object = registers[instruction.operands[0]];
  if (!object.is(Value::Tag::kObject) || node.index >= object.as<Object>().slots.size())
    return Verdict::kGiveUp;
  const uint32_t owner = conditions_.find(object.counted());
  if (owner == ConditionWriter::kNone) return Verdict::kGoOn;
  const auto slot = static_cast<uint32_t>(node.index);
  const Value& attribute = object.as<Object>().slots[slot];
  const uint32_t set = set_slots_.find(&attribute);
  if (node.is(ir::Kind::kGetAttr)) {
    if (set != AddressMap::kAbsent) return Verdict::kGoOn;
    result = read_slots_.find(&attribute);
    if (result == AddressMap::kAbsent)
      result = read_slots_.add(&attribute,
                               conditions_.locate(Conditions::Path::kSlot, owner, slot, attribute));
    return Verdict::kGoOn;
  }
  if (set == AddressMap::kAbsent) {
    set_slots_.add(&attribute, sets_.size());
    sets_.push_back({object, attribute, owner, slot});
  }
  setters_.push_back(&instruction);
  recorder_.commit();
  return Verdict::kGoOn;
}

StretchWriter::Verdict StretchWriter::observe(const Instruction& instruction,
                                              const Value* registers) {
  // Work on numbers and strings is the interpreter's.
  constexpr size_t kMostBeforeAStep = 1024;
  constexpr size_t kMostForEachStep = 64;
  if (++instructions_ > kMostBeforeAStep + kMostForEachStep * recorder_.step_count())
    return Verdict::kGiveUp;
  const Span<uint32_t> inputs(instruction.operands, instruction.input_count);
  const Span<uint32_t> outputs(inputs.end(), instruction.output_count);
  if (instruction.opcode == Opcode::kLoopNext) {
    // Each trip of a loop with a barrier in it is then the same stretch.
    if (!registers_[outputs[0]].is_written) return Verdict::kBarrier;
    last_loop_ = &instruction;
  }
  const bool moves = instruction.opcode == Opcode::kCopy || instruction.opcode == Opcode::kExchange;
  SmallVector<uint32_t, 8> results(outputs.size(), kOwn);
  for (const uint32_t number : inputs) source_of(number, registers);
  if (instruction.opcode == Opcode::kOperator && changes_outside(instruction, registers))
    return Verdict::kBarrier;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (instruction.opcode == Opcode::kExchange) results[i] = registers_[inputs[i]].source;
    if (const Verdict verdict = moves ? Verdict::kGoOn : inspect(inputs[i], instruction, registers);
        verdict != Verdict::kGoOn)
      return verdict;
  }
  if (instruction.opcode == Opcode::kStructure) {
    uint32_t result = kOwn;
    if (const Verdict verdict = observe_structure(instruction, registers, result);
        verdict != Verdict::kGoOn)
      return verdict;
    if (result != kOwn) results[0] = result;
  }
  const auto assign = [&](uint32_t number, uint32_t source) {
    RegisterState& state = touch(number, registers);
    state.source = source;
    state.is_written = true;
  };
  for (size_t i = 0; i < outputs.size(); ++i)
    assign(outputs[i],
           instruction.opcode == Opcode::kCopy ? registers_[inputs[i]].source : results[i]);
  for (const uint32_t number : Span<uint32_t>(outputs.end(), instruction.release_count))
    assign(number, kOwn);
  return Verdict::kGoOn;
}

std::unique_ptr<Stretch> StretchWriter::finish(const Instruction& end, const Value* registers) {
  if (is_confused_ || !open_contexts_.empty() || recorder_.step_count() == 0 ||
      !conditions_.inputs_are_unchanged())
    return nullptr;
  auto stretch = std::make_unique<Stretch>();
  stretch->starts_with_grad = starts_with_grad_;
  stretch->ends_with_grad = prims::call_state().grad_enabled;
  stretch->writes_input = conditions_.written_inputs();
  stretch->end = &end;
  RecipeWriter recipes(stretch->recipes, conditions_, recorder_, stretch->writes_input.size());
  for (const uint32_t number : touched_) {
    const RegisterState& state = registers_[number];
    const Value& value = registers[number];
    const bool is_read_later = end.opcode != Opcode::kReturn || number == end.operands[0];
    if (!state.is_written || (!is_read_later && !state.was_counted && value.counted() == nullptr &&
                              state.source == kOwn))
      continue;
    const bool is_released = state.source == kOwn && value.is_none();
    const uint32_t recipe = is_released            ? RecipeWriter::kNone
                            : state.source == kOwn ? recipes.add(value)
                                                   : recipes.add_found(state.source);
    if (recipe == RecipeWriter::kNone && !is_released) return nullptr;
    stretch->registers.push_back({number, recipe});
  }
  for (const SetAttribute& set : sets_) {
    const uint32_t recipe = recipes.add(set.object.as<Object>().slots[set.slot]);
    if (recipe == RecipeWriter::kNone) return nullptr;
    stretch->attributes.push_back({set.condition, set.slot, recipe});
  }
  stretch->conditions = conditions_.finish();
  return stretch;
}

void StretchWriter::undo_attributes() {
  if (recorder_.graphs_done() != graphs_before_) return;
  for (SetAttribute& set : sets_)
    set.object.as<Object>().exchange(set.slot, std::move(set.old_value));
  sets_.clear();
}

}  // namespace rl::runtime
