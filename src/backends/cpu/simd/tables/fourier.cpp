#include <numbers>

#include "backends/cpu/fourier/fourier_loops.h"

#define RL_LOOPS "backends/cpu/simd/tables/fourier-inl.h"
#include "backends/cpu/simd/each_target.h"
