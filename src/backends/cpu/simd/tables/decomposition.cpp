#include "backends/cpu/linalg/decomposition_loops.h"

#define RL_LOOPS "backends/cpu/simd/tables/decomposition-inl.h"
#include "backends/cpu/simd/each_target.h"
