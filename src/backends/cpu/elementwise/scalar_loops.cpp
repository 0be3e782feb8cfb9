#include "backends/cpu/elementwise/scalar_loops.h"

#include "backends/cpu/elementwise/complex_loops.h"

namespace rl::cpu {

MapKernel vector_loop(prims::ScalarOp op, DType type, NumberAt number) {
  const MapLoops& loops = *kernels().maps;
  switch (type) {
    case DType::kFloat32: return loops.float_map(op, number);
    case DType::kFloat64: return loops.double_map(op, number);
    case DType::kInt64: return loops.elements->integer_map(op, number);
    case DType::kBool: return number == NumberAt::kNeither ? loops.elements->bool_map(op) : nullptr;
    default: return loops.elements->narrow_map(op, type, number);
  }
}

MapKernel scalar_loop(prims::ScalarOp op, DType type) {
  const MapKernel loop =
      is_complex(type) ? complex_loop(op, type) : vector_loop(op, type, NumberAt::kNeither);
  RL_CHECK(loop != nullptr, "the CPU backend has no loop for {}", to_string(op));
  return loop;
}

}  // namespace rl::cpu
