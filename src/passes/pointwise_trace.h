#pragma once

#include <optional>

#include "ir/graph.h"
#include "prims/autograd/partials.h"

namespace rl::passes {

struct PointwiseTrace {
  /// Its inputs are the stand-ins, in order.
  prims::Expression expression;
  /// Without data, but with the sizes, strides, dtype and device that the calls give their result.
  Tensor result;
  /// The elements of the smallest result on the way that has any dimensions.
  int64_t least_numel;
  /// If a stand-in requires a gradient: one expression for each, through all the calls.
  std::shared_ptr<const prims::Partials> partials;
};

/// A tensor without data that operators treat as they do `tensor`.
Tensor stand_in_for(const Tensor& tensor);

/// Finds the one expression that some elementwise calls compute, by running them on stand-ins for
/// `inputs` and joining the expressions that they dispatch. Every other input of theirs must be a
/// constant. Nothing if they fail, or use another primitive.
std::optional<PointwiseTrace> trace_pointwise(Span<ir::Node*> calls, Span<ir::Var*> inputs,
                                              Span<Tensor> stand_ins);

/// "add, relu"
std::string operator_list(Span<ir::Node*> calls);

}  // namespace rl::passes
