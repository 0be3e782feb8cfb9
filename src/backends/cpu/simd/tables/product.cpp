#include "backends/cpu/products/plain_product_loops.h"
#include "backends/cpu/products/product_loops.h"
#include "base/platform/processor.h"
#include "base/span.h"

#define RL_LOOPS "backends/cpu/simd/tables/product-inl.h"
#include "backends/cpu/simd/each_target.h"
