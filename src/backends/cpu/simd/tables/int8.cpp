#include "backends/cpu/products/int8_loops.h"
#include "base/platform/processor.h"
#include "base/span.h"

#define RL_LOOPS "backends/cpu/simd/tables/int8-inl.h"
#include "backends/cpu/simd/each_target.h"
