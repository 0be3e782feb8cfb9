#pragma once

#include <optional>

#include "base/override.h"
#include "prims/expression/expression.h"
#include "prims/recorder.h"

namespace rl::prims {

/// While it lives, holds back the last elementwise loop that this thread has dispatched, so that an
/// operator that works in place can have it write there. A plan does the same for recorded work.
class HeldLoop final : Recorder, Storage::Promise {
 public:
  HeldLoop() : scope_(std::in_place, call_state().recorder, static_cast<Recorder*>(this)) {}
  HeldLoop(const HeldLoop&) = delete;
  HeldLoop& operator=(const HeldLoop&) = delete;
  ~HeldLoop();

  /// Whether it is worth one, and nothing else follows the thread's work.
  static bool suits(const Tensor& destination);

  /// Ends it. True if `result` was the loop's, whose values went to `destination` instead.
  bool redirect(const Tensor& result, const Tensor& destination);

 private:
  Ref<Storage> promise(size_t bytes, Device device) override;
  bool take(const Work& work) override;
  void settle(const Tensor&) override { release(); }
  void interrupt() override { release(); }
  bool has_failed() const override { return false; }
  void note_storage_use() override {}
  void keep(Storage&) override { release(); }

  /// Gives the promised storage its memory, and runs the loop.
  void release();

  std::optional<Override<Recorder*>> scope_;
  Ref<Storage> promised_;
  Tensor result_;
  Expression expression_;
  SmallVector<Tensor, 4> inputs_;
};

}  // namespace rl::prims
