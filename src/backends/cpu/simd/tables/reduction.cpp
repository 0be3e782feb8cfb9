#include "backends/cpu/reductions/reduction_loops.h"

#define RL_LOOPS "backends/cpu/simd/tables/reduction-inl.h"
#include "backends/cpu/simd/each_target.h"
