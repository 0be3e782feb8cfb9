#include "backends/cpu/indexing/ordering_loops.h"

#define RL_LOOPS "backends/cpu/simd/tables/ordering-inl.h"
#include "backends/cpu/simd/each_target.h"
