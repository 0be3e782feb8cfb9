#pragma once

#include "formats/pickle/saved_tensor.h"
#include "tensor/quantizer.h"

namespace rl::formats {

/// From (scheme, scale, zero point), or from (scheme, scales, zero points, axis).
Ref<Quantizer> read_quantizer(Span<pickle::Item> parts, StorageSource storages);

}  // namespace rl::formats
