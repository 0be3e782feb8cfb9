#pragma once

#include <cstdint>

namespace rl::prims {

/// How far a backend may narrow the operands of a float32 product with constant weights. It is a
/// permission: where nothing would be gained, they stay as they are.
enum class Precision : uint8_t { kFloat32, kBFloat16, kInt8Weights };

}  // namespace rl::prims
