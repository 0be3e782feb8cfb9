#pragma once

#include "prims/call_state.h"

namespace rl::ops {

/// For an operand that PyTorch takes only on the CPU, such as lengths. A model that was moved has
/// taken its arguments and buffers along unasked, so its own device will do too.
inline bool counts_as_on_cpu(const Tensor& operand) {
  return operand.device().is_cpu() || operand.device() == prims::call_state().target;
}

}  // namespace rl::ops
