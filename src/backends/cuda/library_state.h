#pragma once

#include "backends/cuda/gpu.h"

namespace rl::cuda {

/// The one `State` of a GPU, which the caller holds. It is made on first use and, like the GPU,
/// never destroyed.
template <typename State>
State& state_of(Gpu& gpu) {
  static constinit State* states[INT8_MAX + 1] = {};
  State*& state = states[gpu.device.index];
  if (state == nullptr) state = new State(gpu);
  return *state;
}

}  // namespace rl::cuda
