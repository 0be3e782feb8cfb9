#pragma once

#include "base/pooled.h"
#include "tensor/tensor.h"

namespace rl::prims {

/// One pass back along the tape.
struct BackwardPass {
  Span<Tensor> outputs;
  /// One for each output. It may be undefined for an output of one element, and is then one.
  Span<Tensor> output_gradients;
  /// Keeps the saved tensors for another pass.
  bool retain_graph = false;
  /// Records the pass itself, for higher derivatives.
  bool create_graph = false;
};

/// The gradient for each input, or undefined if the outputs do not depend on it. Only the steps
/// that lead to one of them are run.
PooledVector<Tensor> gradients_of(const BackwardPass& pass, Span<Tensor> inputs);
/// Adds to the gradient that each leaf keeps.
void accumulate_gradients(const BackwardPass& pass);

}  // namespace rl::prims
