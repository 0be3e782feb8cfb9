#pragma once

#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/kernels.h"

namespace rl::cpu {

/// The loop for a scalar primitive whose (last) operand has the compute type `type`. Expression has
/// checked that there is one.
MapKernel scalar_loop(prims::ScalarOp op, DType type);

/// The same in vector code, or null. Only a primitive of two operands takes a number.
/// `type` may be narrower than a compute type: the loop then reads and writes that.
MapKernel vector_loop(prims::ScalarOp op, DType type, NumberAt number);

}  // namespace rl::cpu
