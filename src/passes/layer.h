#pragma once

#include <optional>

#include "ir/graph.h"
#include "passes/assumptions.h"
#include "prims/fused.h"

namespace rl::passes {

/// A linear layer, a convolution or a factor for each channel, with constant weights, and what has
/// been folded into it.
struct Layer {
  bool is_convolution() const { return weight.dim() > 2; }
  bool is_per_channel() const { return weight.dim() == 1; }

  Tensor weight;
  /// A factor for each output's sum. Folded into the weight, it would spoil sums that are exact.
  Tensor scale;
  Tensor bias;
  prims::fused::Window window;
  int64_t groups = 1;
  /// The rank that the input must have, or zero for any.
  int64_t rank = 0;
  /// Among the arguments of the call.
  size_t input_position = 0;
  bool has_channels_last_weight = false;
  std::optional<prims::Expression> activation;
};

/// The layer that a call computes, if its weights are frozen and a fused kernel takes them.
std::optional<Layer> read_layer(const ir::Node& call, const Assumptions& assumptions);

/// Sets the scale and shifts the bias so that the layer gives what the norm would make of it.
/// False, with nothing changed, unless the norm uses frozen statistics that suit the layer.
bool fold_batch_norm(const ir::Node& norm, const Assumptions& assumptions, Layer& layer);

/// Makes the constant that a call adds to a linear layer its bias, if it can be that.
bool fold_bias(const ir::Var* term, const Assumptions& assumptions, Layer& layer);

/// The inputs of the kernel are the layer's, and the residual if there is one.
std::shared_ptr<ir::FusedKernel> make_layer_kernel(std::string name, Layer layer);

}  // namespace rl::passes
