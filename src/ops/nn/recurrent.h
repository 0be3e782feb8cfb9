#pragma once

#include "ops/nn/recurrent_cells.h"

namespace rl::ops::nn {

/// Throws unless there are two.
CellState lstm_state(Span<Tensor> states);

/// A stack of layers. Its states have a first dimension over layers and directions.
struct Network {
  Sweep run_packed(const Tensor& data, Ints batch_sizes) const;
  Sweep run_padded(const Tensor& input, bool batch_first) const;
  /// Returns how many parameters each direction of each layer has.
  size_t check() const;
  uint64_t directions() const { return is_bidirectional ? 2 : 1; }

  Cell cell;
  CellState initial;
  Span<Tensor> parameters;
  bool has_biases;
  int64_t layers;
  double dropout_probability;
  bool train;
  bool is_bidirectional;
  Product product = nullptr;
};

}  // namespace rl::ops::nn
