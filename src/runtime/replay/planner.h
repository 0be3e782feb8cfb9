#pragma once

#include "runtime/replay/marks.h"
#include "runtime/replay/stretch.h"

namespace rl::runtime {

/// Takes one call at a time through an optimized program, a stretch after another: by replaying one
/// that it has kept, or else by recording while the interpreter runs it.
class Planner {
 public:
  Planner(const vm::Program& program, Span<Mark> marks, plan::Recorder::Listener* listener);
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner();

  plan::Recorder& recorder() { return recorder_; }

  /// Before each instruction. Returns the one to run, which is a later one after a replay.
  const vm::Instruction* before(const vm::Instruction* next, Value* registers) {
    recorder_.origin = next;
    const bool is_routine = marks_[next - code_] == Mark::kPlain && state_ == State::kRecording &&
                            recorder_.mode() == plan::Recorder::Mode::kOnce;
    return is_routine ? next : attend(next, registers);
  }

  /// For an error on its way out. Does the work that was recorded before it, and throws if that
  /// fails, since its error came first.
  void wind_up();
  /// The instruction that asked for a kernel that has failed. Null for any other error.
  const vm::Instruction* failed_instruction() const;

 private:
  enum class State : uint8_t { kBetween, kRecording, kFollowing };

  /// An instruction at which stretches begin.
  struct Site : Pooled {
    /// The one that ran last is first.
    SmallVector<std::unique_ptr<Stretch>, 8> kept;
    /// Following a stretch costs some, and replaying one earns it.
    int credit = 0;
    /// Without credit: the visits until the next try, and between tries.
    uint32_t wait = 0;
    uint32_t patience = 0;
    /// The visits in a row at which only numbers were not as a stretch had them.
    int changes_of_number = 0;
  };

  const vm::Instruction* attend(const vm::Instruction* next, Value* registers);
  const Stretch* find_stretch(Site& site, const Value* registers);
  void replay(const Stretch& stretch, Value* registers);
  bool is_worth_following(Site& site) const;
  void end_stretch(const vm::Instruction& end, const Value* registers);
  void keep(std::unique_ptr<Stretch> stretch);
  void learn_barrier(plan::Origin instruction);
  void stop_following();

  const vm::Instruction* code_;
  PooledVector<Mark> marks_;
  PooledVector<std::unique_ptr<Site>> sites_;
  plan::Recorder recorder_;
  StretchWriter writer_;
  State state_ = State::kBetween;
  /// Of the stretch that is being recorded.
  Site* site_ = nullptr;
  const vm::Instruction* last_followed_ = nullptr;
  size_t kept_tasks_ = 0;
  plan::Origin failed_in_replay_ = nullptr;
  Conditions::Match match_;
  Recipes::Made made_;
};

}  // namespace rl::runtime
