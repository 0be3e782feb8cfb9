#include "ops/nn/recurrent_cells.h"

#include "base/deadline.h"
#include "base/pooled.h"
#include "base/text.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "prims/fused.h"
#include "prims/memory.h"

namespace rl::ops::nn {
namespace {

namespace fused = prims::fused;

int64_t gate_count(Cell cell) {
  if (cell == Cell::kLstm) return 4;
  return cell == Cell::kGru ? 3 : 1;
}

void check_cell(Cell cell, const Tensor& input, int64_t batch, const CellState& state,
                const CellWeights& weights) {
  check_floating(input, "a recurrent layer");
  RL_CHECK(input.dim() == 2 && weights.hidden.dim() == 2,
           "a recurrent cell expected 2D inputs and weights, but got {} and {}", describe(input),
           describe(weights.hidden));
  const int64_t width = weights.hidden.size(0) / gate_count(cell);
  const int64_t gates = width * gate_count(cell);
  const int64_t outputs = weights.projection.defined() ? weights.hidden.size(1) : width;
  const auto check = [&](const Tensor& tensor, Ints sizes, std::string_view what) {
    RL_CHECK(!tensor.defined() || tensor.sizes() == sizes,
             "for the input {}, expected {} of size {}, but got {}", describe(input), what,
             to_string(sizes), to_string(tensor.sizes()));
    if (weights.product == nullptr || !tensor.defined() || !is_quantized(tensor.dtype())) {
      check_same_dtype(input, tensor, what);
    }
  };
  check(weights.input, {gates, input.size(1)}, "input weights");
  check(weights.hidden, {gates, outputs}, "hidden weights");
  check(weights.input_bias, {gates}, "a bias");
  check(weights.hidden_bias, {gates}, "a bias");
  check(weights.projection, {outputs, width}, "a projection");
  check(state.hidden, {batch, outputs}, "a hidden state");
  check(state.cell, {batch, width}, "a cell state");
}

Product product_of(const CellWeights& weights) {
  return weights.product != nullptr ? weights.product : linear;
}

/// `from_input` is the input's share of the gates.
CellState step(Cell cell, const Tensor& from_input, const CellState& state,
               const CellWeights& weights) {
  const Tensor from_hidden = product_of(weights)(state.hidden, weights.hidden, weights.hidden_bias);
  const int64_t width = from_input.size(1) / gate_count(cell);
  const auto gate = [&](const Tensor& gates, int64_t i) {
    return narrow(gates, 1, i * width, width);
  };
  if (cell == Cell::kGru) {
    const Tensor gates =
        prims::map([](Term a, Term b) { return sigmoid(a + b); },
                   narrow(from_input, 1, 0, 2 * width), narrow(from_hidden, 1, 0, 2 * width));
    const auto blend = [](Term reset, Term update, Term a, Term b, Term old) {
      const Term fresh = tanh(a + reset * b);
      return (old - fresh) * update + fresh;
    };
    return {prims::map(blend, gate(gates, 0), gate(gates, 1), gate(from_input, 2),
                       gate(from_hidden, 2), state.hidden)};
  }
  const auto activate = [&](Term a, Term b) {
    if (cell == Cell::kLstm) return a + b;
    return cell == Cell::kTanh ? tanh(a + b) : maximum(a + b, 0);
  };
  const Tensor gates = prims::map(activate, from_input, from_hidden);
  if (cell != Cell::kLstm) return {gates};
  const auto remember = [](Term admit, Term keep, Term fresh, Term old) {
    return sigmoid(keep) * old + sigmoid(admit) * tanh(fresh);
  };
  const Tensor memory =
      prims::map(remember, gate(gates, 0), gate(gates, 1), gate(gates, 2), state.cell);
  const Tensor hidden = prims::map([](Term emit, Term kept) { return sigmoid(emit) * tanh(kept); },
                                   gate(gates, 3), memory);
  return {weights.projection.defined() ? linear(hidden, weights.projection) : hidden, memory};
}

Tensor first_rows(const Tensor& state, int64_t count) {
  return !state.defined() || state.size(0) == count ? state : narrow(state, 0, 0, count);
}

/// Sequences that take no part in a step keep their state.
Tensor with_first_rows(const Tensor& state, const Tensor& rows) {
  if (!state.defined() || state.size(0) == rows.size(0)) return rows;
  return cat({rows, slice(state, 0, rows.size(0), {})});
}

Sweep composed_sweep(Cell cell, const Tensor& input, Ints batch_sizes, CellState state,
                     const CellWeights& weights, bool reverse) {
  const Tensor from_input = product_of(weights)(input, weights.input, weights.input_bias);
  PooledVector<Tensor> outputs(batch_sizes.size());
  for (int64_t i = 0, done = 0; i < static_cast<int64_t>(outputs.size()); ++i) {
    Deadline::check();
    const size_t time = reverse ? outputs.size() - 1 - i : i;
    const int64_t batch = batch_sizes[time];
    const Tensor rows = narrow(from_input, 0, reverse ? input.size(0) - done - batch : done, batch);
    const CellState next =
        step(cell, rows, {first_rows(state.hidden, batch), first_rows(state.cell, batch)}, weights);
    state = {with_first_rows(state.hidden, next.hidden), with_first_rows(state.cell, next.cell)};
    outputs[time] = next.hidden;
    done += batch;
  }
  return {cat(outputs), state};
}

}  // namespace

Sweep sweep(Cell cell, const Tensor& input, Ints batch_sizes, const CellState& initial,
            const CellWeights& weights, bool reverse) {
  if (cell == Cell::kLstm && !weights.projection.defined() && weights.product == nullptr &&
      prims::offered(prims::Offer::kLstm,
                     {input, initial.hidden, initial.cell, weights.input, weights.hidden,
                      weights.input_bias, weights.hidden_bias})) {
    fused::LstmResult result = fused::lstm(
        input, batch_sizes, initial.hidden, initial.cell,
        {weights.input, weights.hidden, weights.input_bias, weights.hidden_bias}, reverse);
    return {std::move(result.output), {std::move(result.hidden), std::move(result.cell)}};
  }
  check_cell(cell, input, batch_sizes[0], initial, weights);
  if (!is_narrow_float(input.dtype())) {
    return composed_sweep(cell, input, batch_sizes, initial, weights, reverse);
  }
  const Sweep wide =
      sweep(cell, widened(input), batch_sizes, {widened(initial.hidden), widened(initial.cell)},
            {widened(weights.input), widened(weights.hidden), widened(weights.input_bias),
             widened(weights.hidden_bias), widened(weights.projection), weights.product},
            reverse);
  const auto rounded = [&](const Tensor& t) {
    return t.defined() ? finished(t, input.dtype()) : t;
  };
  return {rounded(wide.output), {rounded(wide.last.hidden), rounded(wide.last.cell)}};
}

}  // namespace rl::ops::nn
