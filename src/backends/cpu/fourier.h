#pragma once

#include "backends/cpu/backend.h"

namespace rl::cpu {}  // namespace rl::cpu
