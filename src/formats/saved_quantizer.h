#pragma once

#include "formats/saved_tensor.h"
#include "tensor/quantizer.h"

namespace rl::formats {

/// The name in `torch` by which a pickle refers to a scheme: "per_tensor_affine".
std::string_view scheme_name(QScheme scheme);

/// From (scheme, scale, zero point), or from (scheme, scales, zero points, axis).
Ref<Quantizer> read_quantizer(Span<pickle::Item> parts, StorageSource storages);

}  // namespace rl::formats
