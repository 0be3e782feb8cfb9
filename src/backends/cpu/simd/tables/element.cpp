#include "tensor/element.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "tensor/float8.h"

#define RL_LOOPS "backends/cpu/simd/tables/element-inl.h"
#include "backends/cpu/simd/each_target.h"
