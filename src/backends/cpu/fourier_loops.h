#pragma once

#include <cstdint>

namespace rl::cpu {

struct FourierLoops {};

}  // namespace rl::cpu
