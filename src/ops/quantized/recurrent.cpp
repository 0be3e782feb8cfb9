#include "ops/nn/recurrent.h"

#include "ops/nn/packed_sequence.h"
#include "ops/quantized/families.h"
#include "ops/quantized/layers.h"
#include "ops/quantized/packed.h"
#include "prims/memory.h"

// Recurrent layers whose matrix products are dynamically quantized.
namespace rl::ops::quantized {
namespace {

template <bool kReduceRange>
Tensor dynamic_product(const Tensor& input, const Tensor& weight, const OptionalTensor& bias) {
  return dynamic_linear(input, weight, bias, kReduceRange, false);
}

/// The biases that count are those in the two packed linear layers.
Value pack_cell(const Value& from_input, const Value& from_hidden, bool reduce_range) {
  const Span<Value> input = linear_class().fields_of(from_input);
  const Span<Value> hidden = linear_class().fields_of(from_hidden);
  return cell_class().create({input[0], hidden[0], input[1], hidden[1], reduce_range});
}

/// (kind, tensors, floats, [reduce_range] or nothing, [two packed linear layers])
Value restore_cell(Span<Value> state) {
  const std::string& kind = with_count(state, 5)[0].as_string();
  RL_CHECK(kind == "quantized_dynamic" || kind == "quantized_fp16",
           "recurrent weights of the kind '{}' are not supported", kind);
  const Values& flags = state[3].as<List>().items;
  const Span<Value> layers = with_count(state[4].as<List>().items, 2);
  return pack_cell(layers[0], layers[1], !flags.empty() && flags[0].as_int() != 0);
}

Values save_cell(Span<Value> fields) {
  const bool is_int8 = is_quantized(fields[0].as_tensor().dtype());
  Tensors biases;
  Values layers;
  for (size_t i = 0; i < 2; ++i) {
    layers.push_back(linear_class().create({fields[i], fields[2 + i]}));
    // PyTorch wants two tensors here, and reads neither.
    if (is_int8) biases.push_back(prims::empty({0}, DType::kFloat32, kCpu));
  }
  return {std::string(is_int8 ? "quantized_dynamic" : "quantized_fp16"), make_tensor_list(biases),
          make_ref<List>(Type::list(float_type())),
          make_int_list(is_int8 ? Dims{fields[4].as_bool() ? 1 : 0} : Dims()),
          make_ref<List>(Type::list(linear_class().type()), std::move(layers))};
}

/// The weights of each layer and direction, as a float network lists them.
struct CellList {
  explicit CellList(Span<Value> cells) {
    for (const Value& cell : cells) {
      const Span<Value> fields = cell_class().fields_of(cell);
      for (const Value& field : fields.first(4)) {
        parameters.push_back(Unbox<OptionalTensor>::from(field));
      }
      RL_CHECK(&cell == cells.begin() || fields[4].as_bool() == reduce_range,
               "the layers of a quantized network must agree on reduce_range");
      reduce_range = fields[4].as_bool();
    }
  }

  nn::Product product() const {
    return reduce_range ? dynamic_product<true> : dynamic_product<false>;
  }

  Tensors parameters;
  bool reduce_range = false;
};

/// `hx` is a list of two states for an LSTM, and one tensor otherwise.
nn::CellState initial_state(nn::Cell cell, const Value& hx) {
  if (cell != nn::Cell::kLstm) return {hx.as_tensor()};
  return nn::lstm_state(Unbox<Span<Tensor>>::from(hx));
}

void store_state(const Call& call, size_t first, const nn::CellState& state) {
  call.output(first) = state.hidden;
  if (state.cell.defined()) call.output(first + 1) = state.cell;
}

/// The arguments are (input, [batch_sizes,] hx, params, has_biases, num_layers, dropout, train,
/// bidirectional[, batch_first]).
template <nn::Cell kCell, bool kPacked>
void run_quantized_network(const Operator&, const Call& call) {
  const auto argument = [&](size_t i) -> const Value& { return call.input(kPacked ? i + 1 : i); };
  const Tensor& input = call.input(0).as_tensor();
  const CellList cells(argument(2).template as<List>().items);
  const nn::Network network{.cell = kCell,
                            .initial = initial_state(kCell, argument(1)),
                            .parameters = cells.parameters,
                            .has_biases = true,
                            .layers = argument(4).as_int(),
                            .dropout_probability = argument(5).as_float(),
                            .train = argument(6).as_bool(),
                            .is_bidirectional = argument(7).as_bool(),
                            .product = cells.product()};
  const nn::Sweep result =
      kPacked ? network.run_packed(input, nn::read_batch_sizes(call.input(1).as_tensor(), input))
              : network.run_padded(input, argument(8).as_bool());
  call.output(0) = result.output;
  store_state(call, 1, result.last);
}

/// The arguments are (input, hx, w_ih, w_hh, b_ih, b_hh). A lone cell always reduces its range.
template <nn::Cell kCell>
void run_quantized_cell(const Operator&, const Call& call) {
  const Tensor& input = call.input(0).as_tensor();
  const CellList cell({pack_cell(call.input(2), call.input(3), true)});
  const Tensors& own = cell.parameters;
  const nn::Sweep result =
      nn::sweep(kCell, input, {input.size(0)}, initial_state(kCell, call.input(1)),
                {own[0], own[1], own[2], own[3], {}, cell.product()}, false);
  store_state(call, 0, result.last);
}

#define RL_QCELL_CLASS "__torch__.torch.classes.rnn.CellParamsBase"
#define RL_QCELL_WEIGHTS RL_PACKED("Linear") " w_ih, " RL_PACKED("Linear") " w_hh"
#define RL_QNETWORK      \
  " hx, " RL_QCELL_CLASS \
  "[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional"

template <nn::Cell kCell>
void add_networks(Registry& registry, std::string_view name, std::string_view state,
                  std::string_view end) {
  registry.add("aten::quantized_{0}.input(Tensor input, {1}" RL_QNETWORK ", bool batch_first{2}",
               {name, state, end}, run_quantized_network<kCell, false>,
               kRandom | kInertUnlessTraining);
  registry.add("aten::quantized_{0}.data(Tensor data, Tensor batch_sizes, {1}" RL_QNETWORK "{2}",
               {name, state, end}, run_quantized_network<kCell, true>,
               kRandom | kInertUnlessTraining);
}

}  // namespace

const NativeClass& cell_class() {
  static const NativeClass* const instance =
      new NativeClass("rnn.CellParamsBase",
                      {{"weight_ih", tensor_type()},
                       {"weight_hh", tensor_type()},
                       {"bias_ih", Type::optional(tensor_type())},
                       {"bias_hh", Type::optional(tensor_type())},
                       {"reduce_range", bool_type()}},
                      restore_cell, save_cell);
  return *instance;
}

void declare_recurrent(Registry& registry) {
  using nn::Cell;
  add_networks<Cell::kLstm>(
      registry, "lstm", "Tensor[]",
      ", *, ScalarType? dtype=None, bool use_dynamic=False) -> (Tensor, Tensor, Tensor)");
  add_networks<Cell::kGru>(registry, "gru", "Tensor", ") -> (Tensor, Tensor)");
  constexpr std::string_view kStep =
      "quantized::quantized_{0}_cell_dynamic(Tensor input, {1} hx, " RL_QCELL_WEIGHTS
      ", Tensor b_ih, Tensor b_hh) -> {2}";
  registry.add(kStep, {"lstm", "Tensor[]", "(Tensor, Tensor)"}, run_quantized_cell<Cell::kLstm>);
  registry.add(kStep, {"gru", "Tensor", "Tensor"}, run_quantized_cell<Cell::kGru>);
  registry.add(kStep, {"rnn_tanh", "Tensor", "Tensor"}, run_quantized_cell<Cell::kTanh>);
  registry.add(kStep, {"rnn_relu", "Tensor", "Tensor"}, run_quantized_cell<Cell::kRelu>);
  registry.add("quantized::make_quantized_cell_params_dynamic(" RL_QCELL_WEIGHTS
               ", Tensor bias_ih, Tensor bias_hh, bool reduce_range=False) -> " RL_QCELL_CLASS,
               [](const Value& input, const Value& hidden, const Value&, const Value&,
                  bool reduce_range) { return pack_cell(input, hidden, reduce_range); });
  registry.add(
      "quantized::make_quantized_cell_params_fp16(" RL_QCELL_WEIGHTS ") -> " RL_QCELL_CLASS,
      [](const Value& input, const Value& hidden) { return pack_cell(input, hidden, false); });
}

}  // namespace rl::ops::quantized
