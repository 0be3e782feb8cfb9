#pragma once

#include <cstdint>

namespace rl::cpu {

struct OrderingLoops {};

}  // namespace rl::cpu
