#include "backends/cpu/convolution/convolution_loops.h"

#define RL_LOOPS "backends/cpu/simd/tables/convolution-inl.h"
#include "backends/cpu/simd/each_target.h"
