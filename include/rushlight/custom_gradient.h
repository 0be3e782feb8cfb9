#pragma once

#include <functional>

#include "rushlight/tensor.h"

namespace rushlight {

/// How the gradients of some work's results give those of its inputs.
struct CustomGradient {
  using Tensors = std::vector<std::optional<Tensor>>;
  /// Gets a contiguous gradient for each result that one has reached. Returns one for each input,
  /// or at least for each that is `wanted`, where none stands for zero. Gradients are on while it
  /// runs if the pass has `create_graph`.
  using Backward = std::function<Tensors(const Tensors& gradients, const std::vector<bool>& wanted,
                                         const Tensors& saved)>;

  /// For errors.
  std::string name;
  Tensors inputs;
  Backward backward;
  /// The inputs, results and other tensors that `backward` needs. A write to one is an error then.
  Tensors saved = {};
  /// The inputs that the work changed in place. Each must be a result too.
  std::vector<Tensor> written = {};
  /// The results that have no gradient.
  std::vector<Tensor> non_differentiable = {};
};

/// Gives back `results`, which were computed with gradients off, with `gradient` as their history.
RUSHLIGHT_API CustomGradient::Tensors with_gradient(CustomGradient::Tensors results,
                                                    const CustomGradient& gradient);

}  // namespace rushlight
