#include "backends/cpu/elementwise/map_loops.h"
#include "prims/expression/activations.h"

#define RL_LOOPS "backends/cpu/simd/tables/map-inl.h"
#include "backends/cpu/simd/each_target.h"
