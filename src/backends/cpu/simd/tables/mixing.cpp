#include "backends/cpu/mixing/mixing_loops.h"
#include "tensor/element.h"

#define RL_LOOPS "backends/cpu/simd/tables/mixing-inl.h"
#include "backends/cpu/simd/each_target.h"
