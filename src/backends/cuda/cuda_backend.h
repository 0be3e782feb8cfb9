#pragma once

#include "tensor/device.h"

namespace rl::cuda {

/// Registers the backend. No library is loaded until a program asks for a CUDA device.
void install();
/// Waits for what other code in the process has begun on a GPU, before its memory is used here.
void wait_for_other_work(Device device);

}  // namespace rl::cuda
