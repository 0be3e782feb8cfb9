#include "ops/nn/recurrent.h"

#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "ops/nn/dropout.h"
#include "ops/nn/families.h"
#include "ops/nn/packed_sequence.h"
#include "ops/nn/support.h"

namespace rl::ops::nn {

CellState lstm_state(Span<Tensor> states) {
  RL_CHECK(states.size() == 2, "an LSTM expects two hidden states, but got {}", states.size());
  return {states[0], states[1]};
}

size_t Network::check() const {
  for (const Tensor* state : {&initial.hidden, &initial.cell}) {
    RL_CHECK(!state->defined() || (state->dim() == 3 && layers > 0 &&
                                   static_cast<uint64_t>(state->size(0)) == layers * directions()),
             "expected a 3D hidden state for {} layer(s) in {} direction(s), but got {}", layers,
             directions(), describe(*state));
  }
  const bool projects = cell == Cell::kLstm && initial.hidden.size(2) != initial.cell.size(2);
  const size_t each = (has_biases ? 4 : 2) + (projects ? 1 : 0);
  RL_CHECK(parameters.size() % each == 0 && parameters.size() / each == layers * directions(),
           "expected {} parameters for each layer and direction, but got {} in all", each,
           parameters.size());
  return each;
}

Sweep Network::run_packed(const Tensor& data, Ints batch_sizes) const {
  const size_t each = check();
  const Tensor none;
  Tensor rows = data;
  Tensors hidden;
  Tensors cells;
  for (int64_t layer = 0; layer < layers; ++layer) {
    if (layer > 0) rows = dropout(rows, dropout_probability, train);
    Tensors outputs;
    for (size_t direction = 0; direction < directions(); ++direction) {
      const size_t index = hidden.size();
      const Tensor* own = &parameters[index * each];
      const CellWeights weights{own[0],
                                own[1],
                                has_biases ? own[2] : none,
                                has_biases ? own[3] : none,
                                each % 2 == 1 ? own[each - 1] : none,
                                product};
      const CellState state{select(initial.hidden, 0, index),
                            cell == Cell::kLstm ? select(initial.cell, 0, index) : none};
      const Sweep result = sweep(cell, rows, batch_sizes, state, weights, direction == 1);
      outputs.push_back(result.output);
      hidden.push_back(result.last.hidden);
      cells.push_back(result.last.cell);
    }
    rows = is_bidirectional ? cat(outputs, 1) : outputs[0];
  }
  return {rows, {stack(hidden), cell == Cell::kLstm ? stack(cells) : none}};
}

Sweep Network::run_padded(const Tensor& input, bool batch_first) const {
  RL_CHECK(input.dim() == 3, "a recurrent layer expected a 3D input, but got {}", describe(input));
  const Tensor by_time = batch_first ? transpose(input, 0, 1) : input;
  RL_CHECK(by_time.size(0) > 0, "the sequence length of a recurrent layer must be larger than 0");
  Sweep result = run_packed(flatten(by_time, 0, 1), Dims(by_time.size(0), by_time.size(1)));
  result.output = unflatten(result.output, 0, by_time.sizes().first(2));
  if (batch_first) result.output = transpose(result.output, 0, 1);
  return result;
}

namespace {

std::tuple<Tensor, Tensor, Tensor> lstm_padded(const Tensor& input, Span<Tensor> states,
                                               Span<Tensor> parameters, bool has_biases,
                                               int64_t layers, double dropout, bool train,
                                               bool bidirectional, bool batch_first) {
  const Sweep result =
      Network{Cell::kLstm, lstm_state(states), parameters, has_biases, layers, dropout,
              train,       bidirectional}
          .run_padded(input, batch_first);
  return {result.output, result.last.hidden, result.last.cell};
}

std::tuple<Tensor, Tensor, Tensor> lstm_packed(const Tensor& data, const Tensor& batch_sizes,
                                               Span<Tensor> states, Span<Tensor> parameters,
                                               bool has_biases, int64_t layers, double dropout,
                                               bool train, bool bidirectional) {
  const Sweep result =
      Network{Cell::kLstm, lstm_state(states), parameters, has_biases, layers, dropout,
              train,       bidirectional}
          .run_packed(data, read_batch_sizes(batch_sizes, data));
  return {result.output, result.last.hidden, result.last.cell};
}

std::tuple<Tensor, Tensor> lstm_cell(const Tensor& input, Span<Tensor> states, const Tensor& w_ih,
                                     const Tensor& w_hh, const OptionalTensor& b_ih,
                                     const OptionalTensor& b_hh) {
  Sweep result = sweep(Cell::kLstm, input, {input.size(0)}, lstm_state(states),
                       {w_ih, w_hh, b_ih, b_hh, {}}, false);
  return {std::move(result.last.hidden), std::move(result.last.cell)};
}

template <Cell kCell>
std::tuple<Tensor, Tensor> rnn_padded(const Tensor& input, const Tensor& state,
                                      Span<Tensor> parameters, bool has_biases, int64_t layers,
                                      double dropout, bool train, bool bidirectional,
                                      bool batch_first) {
  const Sweep result =
      Network{kCell, {state}, parameters, has_biases, layers, dropout, train, bidirectional}
          .run_padded(input, batch_first);
  return {result.output, result.last.hidden};
}

template <Cell kCell>
std::tuple<Tensor, Tensor> rnn_packed(const Tensor& data, const Tensor& batch_sizes,
                                      const Tensor& state, Span<Tensor> parameters, bool has_biases,
                                      int64_t layers, double dropout, bool train,
                                      bool bidirectional) {
  const Sweep result =
      Network{kCell, {state}, parameters, has_biases, layers, dropout, train, bidirectional}
          .run_packed(data, read_batch_sizes(batch_sizes, data));
  return {result.output, result.last.hidden};
}

template <Cell kCell>
Tensor rnn_cell(const Tensor& input, const Tensor& state, const Tensor& w_ih, const Tensor& w_hh,
                const OptionalTensor& b_ih, const OptionalTensor& b_hh) {
  return sweep(kCell, input, {input.size(0)}, {state}, {w_ih, w_hh, b_ih, b_hh, {}}, false)
      .last.hidden;
}

#define RL_NETWORK                                                                          \
  " hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool " \
  "bidirectional"
#define RL_CELL " hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None, Tensor? b_hh=None)"

template <Cell kCell>
void add_network(Registry& registry, std::string_view name) {
  registry.add("aten::{0}.input(Tensor input, Tensor" RL_NETWORK
               ", bool batch_first) -> (Tensor, Tensor)",
               {name}, rnn_padded<kCell>, kRandom | kInertUnlessTraining);
  registry.add("aten::{0}.data(Tensor data, Tensor batch_sizes, Tensor" RL_NETWORK
               ") -> (Tensor, Tensor)",
               {name}, rnn_packed<kCell>, kRandom | kInertUnlessTraining);
  registry.add("aten::{0}_cell(Tensor input, Tensor" RL_CELL " -> Tensor", {name}, rnn_cell<kCell>,
               kKeepsRank);
}

}  // namespace

void declare_recurrent(Registry& registry) {
  registry.add("aten::lstm.input(Tensor input, Tensor[]" RL_NETWORK
               ", bool batch_first) -> (Tensor, Tensor, Tensor)",
               lstm_padded, kRandom | kInertUnlessTraining);
  registry.add("aten::lstm.data(Tensor data, Tensor batch_sizes, Tensor[]" RL_NETWORK
               ") -> (Tensor, Tensor, Tensor)",
               lstm_packed, kRandom | kInertUnlessTraining);
  registry.add("aten::lstm_cell(Tensor input, Tensor[]" RL_CELL " -> (Tensor, Tensor)", lstm_cell,
               kKeepsRank);
  add_network<Cell::kGru>(registry, "gru");
  add_network<Cell::kTanh>(registry, "rnn_tanh");
  add_network<Cell::kRelu>(registry, "rnn_relu");
}

}  // namespace rl::ops::nn
