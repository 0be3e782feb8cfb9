#pragma once

#include "backends/cuda/nvidia.h"

namespace rl::cuda {

/// Makes a context current while the object lives, and then gives the thread back the host's own.
/// Meanwhile the thread may allocate and wait without spoiling another thread's capture of a graph.
class ContextScope {
 public:
  explicit ContextScope(Handle context) : driver_(driver()) {
    driver_.check(driver_.cuCtxPushCurrent_v2(context), "enter a GPU's context");
    driver_.cuThreadExchangeStreamCaptureMode(&capture_mode_);
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    driver_.cuThreadExchangeStreamCaptureMode(&capture_mode_);
    Handle left = nullptr;
    driver_.cuCtxPopCurrent_v2(&left);
  }

 private:
  const Driver& driver_;
  int capture_mode_ = cu::kCaptureRelaxed;
};

}  // namespace rl::cuda
