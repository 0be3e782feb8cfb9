#pragma once

#include "backends/cuda/nvidia.h"

namespace rl::cuda {

/// Makes a context current while the object lives, and then gives the thread back the host's own.
class ContextScope {
 public:
  explicit ContextScope(Handle context) : driver_(driver()) {
    driver_.check(driver_.cuCtxPushCurrent_v2(context), "enter a GPU's context");
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    Handle left = nullptr;
    driver_.cuCtxPopCurrent_v2(&left);
  }

 private:
  const Driver& driver_;
};

}  // namespace rl::cuda
