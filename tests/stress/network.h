#pragma once

#include <string>
#include <vector>

#include "rushlight/rushlight.h"

namespace rushlight::stress {

/// An archive with weights and state. `forward` and `slopes` only read, and the others write.
const std::string& network_archive();
Model load_network();
/// Of `side` by `side` pixels. From 64 on, threads share the work.
Value image(int64_t side);
std::vector<float> floats(const Value& tensor);

}  // namespace rushlight::stress
