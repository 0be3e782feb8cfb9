#pragma once

#include <optional>

#include "prims/precision.h"
#include "tensor/tensor.h"

namespace rl::prims {

class Recorder;
struct Work;

/// Sees each primitive that no recorder has taken, after it has run.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void observe(const Work& work) = 0;
};

/// The settings of the call that a thread is in.
struct CallState {
  bool grad_enabled = true;
  /// Tensors may be placed on devices that the machine lacks, and have no data there.
  bool claims_devices = false;
  /// Where the model was loaded to. Every CUDA placement goes there instead.
  std::optional<Device> target;
  /// A CPU operand that meets one on `target` is copied there, unless it is being written. For code
  /// with the CPU baked in, where only the use of a tensor shows whether that was meant.
  bool moves_cpu_operands = false;
  /// Waits for each kernel that could meet a bad index or divisor, so that its error is in place.
  bool checks_at_once = false;
  /// Of the products that are dispatched.
  Precision precision = Precision::kFloat32;
  Observer* observer = nullptr;
  Recorder* recorder = nullptr;
};

inline CallState& call_state() {
  static constinit thread_local CallState state;
  return state;
}

/// Gives this thread another CallState while the object lives.
class CallScope {
 public:
  explicit CallScope(const CallState& state) : outer_(std::exchange(call_state(), state)) {}
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() { call_state() = outer_; }

 private:
  CallState outer_;
};

}  // namespace rl::prims
