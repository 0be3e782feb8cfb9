#pragma once

namespace rl::cuda {

/// Registers the backend. No library is loaded until a program asks for a CUDA device.
void install();

}  // namespace rl::cuda
