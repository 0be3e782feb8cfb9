#pragma once

#include <optional>
#include <string>
#include <variant>

#include "prims/fused.h"

// What a kFused node computes in one step. Each sums or rounds in another way than the nodes that
// it stands for, which is why a plan could not find it.
namespace rl::ir {

/// A linear layer, a convolution or a factor for each channel, with constant weights and any batch
/// norm that follows. The input is the layer's.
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
};

/// Inputs: the queries, the transposed keys, the values, and any scale and mask.
struct Attention {
  int64_t softmax_dim = -1;
  bool only_float32 = false;
  /// For bmm, which takes no other.
  bool only_rank_3 = false;
  bool has_scale = false;
  bool divides = false;
  bool has_mask = false;
  /// What a bool mask puts in the place of a score. Without this, the mask is added.
  std::optional<double> filler;
};

/// Along the last dimension. Inputs: the tensor and epsilon.
struct LayerNorm {};

/// The layer on every frame along `dim`. Inputs: the sequence, and the loop's trips.
struct AllFrames {
  Layer layer;
  int64_t dim;
};

/// Inputs: the frame, those products or None, and the frame's index, which taking it has checked.
struct OneFrame {
  int64_t dim;
};

struct Fusion {
  std::string name;
  std::variant<Layer, Attention, LayerNorm, AllFrames, OneFrame> form;
};

}  // namespace rl::ir
