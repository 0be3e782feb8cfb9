#pragma once

#include "ops/boxing.h"

// One direction of one recurrent layer.
namespace rl::ops::nn {

enum class Cell : uint8_t { kTanh, kRelu, kGru, kLstm };

/// What stands in for `linear` where weights are quantized. It checks their dtype itself.
using Product = Tensor (*)(const Tensor& input, const Tensor& weight, const OptionalTensor& bias);

/// The biases and the LSTM's projection may be undefined.
struct CellWeights {
  const Tensor& input;
  const Tensor& hidden;
  const Tensor& input_bias;
  const Tensor& hidden_bias;
  const Tensor& projection;
  Product product = nullptr;
};

/// A row for each sequence. Only the LSTM has a `cell`.
struct CellState {
  Tensor hidden;
  Tensor cell;
};

struct Sweep {
  /// A row for each row of the input.
  Tensor output;
  CellState last;
};

/// Step t takes the next batch_sizes[t] rows of `input` for the first sequences. The sizes never
/// grow, and add up to the rows. The other operands are checked.
Sweep sweep(Cell cell, const Tensor& input, Ints batch_sizes, const CellState& initial,
            const CellWeights& weights, bool reverse);

}  // namespace rl::ops::nn
