#pragma once

#include "backends/cpu/convolution/winograd.h"

// Winograd's algorithm along the width alone, for any window. Rows of taps, groups of a long row's
// taps and the phases of a stride all go into the depth of the products.
namespace rl::cpu {

/// The size is the taps in a group.
WinogradChoice choose_line_winograd(const Convolution& convolution, const KeptWeights* filters);
/// False if the result is void, as for `convolve_winograd`.
bool convolve_line_winograd(const Convolution& convolution, int taps);

}  // namespace rl::cpu
