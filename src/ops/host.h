#pragma once

#include "prims/primitive.h"

namespace rl::ops {

/// Takes operands to the CPU and results back, for an operator that is declared kOnHost. If an
/// operand has no data, neither has any tensor made here, and the caller skips its loops.
class HostWork {
 public:
  explicit HostWork(Operands operands) : placement_(prims::Placement::of(operands)) {}

  bool has_data() const { return placement_.backend != nullptr; }

  /// A copy that the caller may overwrite, with dense `strides` and no history.
  Tensor copy_in(const Tensor& operand, DType dtype, Ints strides) const;
  /// The same, contiguous.
  Tensor copy_in(const Tensor& operand, DType dtype) const;
  /// Contiguous.
  Tensor zeros(Ints sizes, DType dtype) const;
  /// A dense tensor as `dtype` on the operands' device, in the same order in memory.
  Tensor result(const Tensor& on_host, DType dtype) const;

 private:
  Tensor allocate(Ints sizes, Ints strides, DType dtype) const;

  prims::Placement placement_;
};

}  // namespace rl::ops
