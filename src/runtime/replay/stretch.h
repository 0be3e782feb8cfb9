#pragma once

#include "runtime/replay/recipes.h"
#include "runtime/vm/program.h"

namespace rl::runtime {

/// A run of instructions that was interpreted once, as what it needs and what it does.
struct Stretch : Pooled {
  struct RegisterWrite {
    uint32_t number;
    /// kNone to release it.
    uint32_t recipe;
  };
  struct AttributeWrite {
    /// The condition of the object.
    uint32_t object;
    uint32_t slot;
    uint32_t recipe;
  };

  bool starts_with_grad;
  bool ends_with_grad;
  Conditions conditions;
  /// By port.
  SmallVector<bool, 8> writes_input;
  std::unique_ptr<plan::KeptPlan> plan;
  Recipes recipes;
  PooledVector<RegisterWrite> registers;
  /// No step that may fail came after one, so they are done once the plan has run.
  PooledVector<AttributeWrite> attributes;
  /// The first instruction that it does not stand for.
  const vm::Instruction* end;
  /// The count of frozen changes at which its constants were last found unchanged.
  uint64_t checked_at = 0;
};

/// Follows the interpreter through a stretch, to make one.
class StretchWriter {
 public:
  enum class Verdict : uint8_t {
    kGoOn,
    /// No stretch can hold this instruction.
    kBarrier,
    kGiveUp,
  };

  StretchWriter(const vm::Program& program, plan::Recorder& recorder)
      : program_(program), recorder_(recorder), conditions_(recorder) {}

  void begin();
  /// Before the instruction runs.
  Verdict observe(const vm::Instruction& instruction, const Value* registers);
  /// All but the plan, before the recorder finishes. Null if it could not be replayed.
  std::unique_ptr<Stretch> finish(const vm::Instruction& end, const Value* registers);

  /// The `with` blocks that it has entered and not left.
  Span<const vm::Instruction*> open_contexts() const { return open_contexts_; }
  /// Null if it has come to the end of no loop's body.
  const vm::Instruction* last_loop() const { return last_loop_; }

  /// The instructions that set an attribute of an object from outside.
  Span<const vm::Instruction*> setters() const { return setters_; }

  /// Gives those attributes their old values, unless the new ones have been computed.
  void undo_attributes();
  void clear();

 private:
  /// What a register holds, besides the number of a condition.
  static constexpr uint32_t kUntouched = ConditionWriter::kNone;
  static constexpr uint32_t kOwn = kUntouched - 1;

  struct RegisterState {
    uint32_t source = kUntouched;
    bool is_written = false;
    /// Before the stretch, it held something that must be released.
    bool was_counted = false;
  };
  struct SetAttribute {
    Value object;
    Value old_value;
    uint32_t condition;
    uint32_t slot;
  };

  RegisterState& touch(uint32_t number, const Value* registers);
  uint32_t source_of(uint32_t number, const Value* registers);
  Verdict inspect(uint32_t number, const vm::Instruction& reader, const Value* registers);
  bool is_outside(const Value& value) const;
  bool changes_outside(const vm::Instruction& call, const Value* registers) const;
  Verdict observe_structure(const vm::Instruction& instruction, const Value* registers,
                            uint32_t& result);

  const vm::Program& program_;
  plan::Recorder& recorder_;
  ConditionWriter conditions_;
  PooledVector<RegisterState> registers_;
  PooledVector<uint32_t> touched_;
  /// By the address of an attribute: its condition, and its place in `sets_`.
  AddressMap read_slots_;
  AddressMap set_slots_;
  PooledVector<SetAttribute> sets_;
  PooledVector<const vm::Instruction*> setters_;
  uint64_t graphs_before_ = 0;
  SmallVector<const vm::Instruction*, 4> open_contexts_;
  const vm::Instruction* last_loop_ = nullptr;
  size_t instructions_ = 0;
  bool starts_with_grad_ = false;
  bool is_confused_ = false;
};

}  // namespace rl::runtime
