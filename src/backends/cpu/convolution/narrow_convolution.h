#pragma once

#include <optional>

#include "backends/cpu/convolution/convolution.h"

// Convolutions of float32 in a lower precision.
namespace rl::cpu {

/// The filters of a `filter_form` for the direct algorithm, if rounding them makes that the
/// fastest.
std::optional<Packer> narrow_filters(const Convolution& c, const Tensor& weight,
                                     const WeightForm& form);

/// Winograd's F(2, 3) with products of bfloat16 pairs, or null unless that is the fastest.
const Kernel* prepare_paired_winograd(const Convolution& c, prims::Formula activation,
                                      Operands inputs, const Tensor& result, Region& region);

}  // namespace rl::cpu
