#pragma once

#include <cstdint>

namespace rl::cpu {

struct DecompositionLoops {};

}  // namespace rl::cpu
