#pragma once

#include "ops/registry.h"

// Each is defined in the file of its name.
namespace rl::ops::fourier {

void declare_fft(Registry& registry);
void declare_spectral(Registry& registry);

}  // namespace rl::ops::fourier
