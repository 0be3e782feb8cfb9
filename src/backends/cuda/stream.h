#pragma once

#include <optional>

#include "backends/cuda/commands.h"

namespace rl::cuda {

/// Commands that can be run again at little cost.
struct Replay {
  struct Part {
    /// If it is null, the commands are issued one by one.
    Handle graph;
    Commands commands;
  };

  std::vector<Part> parts;
};

/// The work of one GPU, in order. Commands gather in batches, and a batch can be made a Replay.
class Stream {
 public:
  explicit Stream(Handle context);

  Handle handle() const { return handle_; }

  /// As Commands::add.
  template <typename Command>
  void add(const Command& command, Ints extra = {}) {
    pending_.add(command, extra);
    submit_if_full();
  }

  /// Hands what has gathered to the GPU.
  void submit();
  /// The same, for a caller that will now put work on the stream itself.
  void open();
  /// Returns when it is all done.
  void wait();

  /// Makes the work that `later` is given from now on wait for what `earlier` has been given so
  /// far. Either may be the host's. The CPU does not wait.
  void order(Handle earlier, Handle later) const;
  /// Returns when every stream of the device is done, the host's too.
  void wait_for_device();

  /// Gathers the commands that `gather` adds, runs them, and returns their replay, which is empty
  /// if they were submitted meanwhile. With `captures`, calls of libraries are part of its graph.
  Replay record(FunctionRef<void()> gather, bool captures);
  void launch(const Replay& replay);
  void destroy(const Replay& replay) const noexcept;
  /// Says that the commands being gathered need more of the host than their own bytes.
  void spoil_capture() { is_recording_ = false; }

  /// A replay is good until this changes, as it does when memory goes back to the driver.
  uint64_t epoch() const { return epoch_; }
  void forget_graphs() { ++epoch_; }

 private:
  void submit_if_full();
  void issue(const Replay& replay) const;
  void synchronize() const;
  /// The time limit is checked on the host, which must then not run far ahead.
  void keep_pace();
  /// Once work has been lost, nothing that follows it can be trusted.
  template <typename Step>
  void unless_broken(const Step& step);

  Handle context_;
  Handle handle_ = nullptr;
  Handle event_ = nullptr;
  Commands pending_;
  bool is_busy_ = false;
  bool is_recording_ = false;
  uint64_t epoch_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace rl::cuda
