#pragma once

#include "backends/cpu/copy.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/kernels.h"

// What scalar_loop and plane_copy give for complex64 and complex128.
namespace rl::cpu {

MapKernel complex_loop(prims::ScalarOp op, DType type);
/// For two different dtypes, of which at least one is complex.
PlaneCopy complex_conversion(DType to, DType from);

}  // namespace rl::cpu
