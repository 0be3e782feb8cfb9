#include "backends/cpu/products/plain_product_loops.h"
#include "base/lookahead.h"

#define RL_LOOPS "backends/cpu/simd/tables/plain_product-inl.h"
#include "backends/cpu/simd/each_target.h"
