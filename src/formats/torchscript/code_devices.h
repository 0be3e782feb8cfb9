#pragma once

#include <string>
#include <string_view>

#include "tensor/device.h"

namespace rl::formats {

/// Saved code in which what was placed on a GPU is placed on `target`, and with `moves_cpu`, what
/// was placed on the CPU too. A device that is only compared with keeps its name. Where it can, the
/// text keeps its length, and so its debug record.
std::string with_devices_moved(std::string_view code, Device target, bool moves_cpu);

}  // namespace rl::formats
