#pragma once

#include "backends/cpu/kernels.h"

namespace rl::cpu {

/// The product's kernels with the lane count and tile shape of AVX-512, on vectors that any machine
/// can run. Few test machines have the real thing.
const Kernels& wide_kernels();

}  // namespace rl::cpu
