#include <algorithm>

#include "passes/fuser.h"
#include "passes/layout_kernel.h"
#include "passes/passes.h"
#include "passes/pointwise_trace.h"
#include "prims/elementwise.h"
#include "prims/fused.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::passes {
namespace {

namespace fused = prims::fused;
using ir::Node;
using ir::Var;
using prims::Term;

/// A linear layer or a convolution with constant weights, and what has been folded into it.
struct Layer {
  bool is_convolution() const { return weight.dim() > 2; }

  Tensor weight;
  Tensor bias;
  fused::Window window;
  int64_t groups = 1;
  /// The rank that the input must have, or zero for any.
  int64_t rank = 0;
  bool has_channels_last_weight = false;
  std::optional<prims::Expression> activation;
};

/// Its inputs are the layer's, and the residual if there is one.
class LayerKernel final : public LayoutKernel {
 public:
  LayerKernel(std::string name, Layer layer)
      : LayoutKernel(std::move(name)), layer_(std::move(layer)) {}

  bool prefers_channels_last() const override { return layer_.is_convolution(); }

 private:
  Tensor compute(const ops::Call& call) const override {
    const Tensor& input = call.input(0).as_tensor();
    fused::Epilogue epilogue{{}, layer_.activation ? &*layer_.activation : nullptr};
    if (call.input_count > 1) epilogue.residual = call.input(1).as_tensor();
    const Tensor& residual = epilogue.residual;
    const auto kernel =
        layer_.is_convolution() ? fused::Kernel::kConvolution : fused::Kernel::kLinear;
    if ((layer_.rank != 0 && input.dim() != layer_.rank) ||
        !fused::offered(kernel, {input, layer_.weight, residual})) {
      return {};
    }
    // A sum takes its layout from both of its terms, so they must agree.
    const bool is_channels_last =
        layer_.has_channels_last_weight || (layer_.rank == 4 && !is_relaid(input) &&
                                            suggested_format(input) == MemoryFormat::kChannelsLast);
    if (residual.defined() &&
        (is_relaid(residual)
             ? is_channels_last
             : !residual.is_contiguous(is_channels_last ? MemoryFormat::kChannelsLast
                                                        : MemoryFormat::kContiguous))) {
      return {};
    }
    if (!layer_.is_convolution()) return fused::linear(input, layer_.weight, layer_.bias, epilogue);
    Tensor result = fused::convolution(input, layer_.weight, layer_.bias, layer_.window,
                                       layer_.groups, is_channels_last || relays(), epilogue);
    if (!is_channels_last && relays()) present_as_contiguous(result);
    // Where both layouts fit, the operators that follow decide between their strides.
    return is_channels_last && result.is_contiguous() ? Tensor() : result;
  }

  Layer layer_;
};

/// The arguments of a call by name, where they are frozen.
class FrozenArguments {
 public:
  FrozenArguments(const Node& call, const Assumptions& assumptions) : call_(call) {
    complete_ = std::all_of(call.inputs.begin() + 1, call.inputs.end(), [&](const Var* input) {
      return ir::constant_of(input) != nullptr && assumptions.is_frozen(*ir::constant_of(input));
    });
  }

  /// Whether all but the first are. The rest may be asked only then.
  bool complete() const { return complete_; }
  /// None if the operator has no such argument.
  Value operator[](std::string_view name) const {
    const std::optional<size_t> index = call_.op->schema.find_argument(name);
    return index ? *ir::constant_of(call_.inputs[*index]) : Value();
  }
  Tensor tensor(std::string_view name) const {
    const Value value = (*this)[name];
    return value.is_none() ? Tensor() : value.as_tensor();
  }

 private:
  const Node& call_;
  bool complete_;
};

bool read_window(const Value& list, int64_t axes, fused::Window::Pair& pair) {
  if (!list.is(Value::Tag::kList)) return false;
  const Values& items = list.as<List>().items;
  if (items.size() != 1 && static_cast<int64_t>(items.size()) != axes) return false;
  pair[1] = items.back().as_int();
  if (axes == 2) pair[0] = items.front().as_int();
  return true;
}

std::optional<Layer> read_layer(const Node& call, const Assumptions& assumptions) {
  const bool is_general = call.calls("aten::convolution") || call.calls("aten::_convolution");
  const int64_t rank = call.calls("aten::linear")   ? 2
                       : call.calls("aten::conv1d") ? 3
                       : call.calls("aten::conv2d") ? 4
                                                    : 0;
  if ((rank == 0 && !is_general) || ir::has_effects(call)) return std::nullopt;
  const FrozenArguments arguments(call, assumptions);
  if (!arguments.complete()) return std::nullopt;
  Layer layer{.weight = arguments.tensor("weight"), .bias = arguments.tensor("bias")};
  const int64_t dim = layer.weight.dim();
  if (is_general ? (dim != 3 && dim != 4) || arguments["transposed"].as_bool() : dim != rank)
    return std::nullopt;
  const auto kernel = layer.is_convolution() ? fused::Kernel::kConvolution : fused::Kernel::kLinear;
  if (!fused::offered(kernel, {layer.weight, layer.bias}) ||
      (layer.bias.defined() && layer.bias.sizes() != layer.weight.sizes().first(1))) {
    return std::nullopt;
  }
  if (!layer.is_convolution()) return layer;
  layer.rank = dim;
  layer.groups = arguments["groups"].as_int();
  layer.has_channels_last_weight = suggested_format(layer.weight) == MemoryFormat::kChannelsLast;
  const bool has_window = read_window(arguments["stride"], dim - 2, layer.window.stride) &&
                          read_window(arguments["padding"], dim - 2, layer.window.padding) &&
                          read_window(arguments["dilation"], dim - 2, layer.window.dilation);
  return has_window ? std::optional(std::move(layer)) : std::nullopt;
}

/// Scales the weights and shifts the bias so that the layer gives what the norm would make of it.
bool fold_batch_norm(const Node& norm, const Assumptions& assumptions, Layer& layer) {
  const FrozenArguments arguments(norm, assumptions);
  if (!arguments.complete() || ir::is_active(norm)) return false;
  const Ints channels = layer.weight.sizes().first(1);
  const DType dtype = layer.weight.dtype();
  const auto or_filled = [&](const Tensor& tensor, int value) {
    return tensor.defined() ? tensor : prims::full(channels, value, dtype, layer.weight.device());
  };
  const Tensor mean = arguments.tensor("running_mean");
  const Tensor variance = arguments.tensor("running_var");
  const Tensor gain = or_filled(arguments.tensor("weight"), 1);
  const Tensor shift = or_filled(arguments.tensor("bias"), 0);
  for (const Tensor* each : {&mean, &variance, &gain, &shift}) {
    if (!each->defined() || each->sizes() != channels || each->dtype() != dtype ||
        each->device() != layer.weight.device()) {
      return false;
    }
  }
  const double epsilon = arguments["eps"].as_float();
  const Tensor scale =
      prims::map([&](Term g, Term v) { return g / apply(prims::ScalarOp::kSqrt, v + epsilon); },
                 gain, variance);
  Dims along_outputs(layer.weight.sizes().size(), 1);
  along_outputs[0] = channels[0];
  layer.weight =
      prims::map([&](Term w, Term s) { return (w * s).to(dtype); }, layer.weight,
                 prims::view(scale, along_outputs, contiguous_strides(along_outputs), 0));
  layer.bias =
      prims::map([&](Term b, Term m, Term s, Term t) { return ((b - m) * s + t).to(dtype); },
                 or_filled(layer.bias, 0), mean, scale, shift);
  layer.weight.storage().mark_constant();
  layer.rank = layer.weight.dim();
  return true;
}

/// Grows a layer along the calls that use its result.
class LayerFusion {
 public:
  LayerFusion(Fuser& fuser, Node& call, Layer layer)
      : fuser_(fuser), layer_(std::move(layer)), members_{&call}, inputs_{call.inputs[0]} {}

  void run(const Assumptions& assumptions) {
    if (Node* norm = sole_user(); norm != nullptr && norm->calls("aten::batch_norm") &&
                                  norm->inputs[0] == result() &&
                                  fold_batch_norm(*norm, assumptions, layer_)) {
      members_.push_back(norm);
    }
    take_residual();
    take_activation();
    // A convolution is fused even alone, for the sake of its layout.
    if (members_.size() == 1 && !layer_.is_convolution()) return;
    fuser_.fuse(members_, inputs_,
                std::make_shared<LayerKernel>(operator_list(members_), std::move(layer_)));
  }

 private:
  Var* result() const { return members_.back()->output(); }

  bool can_end_at(const Node& last, Span<Node*> members) const {
    return std::all_of(members.begin(), members.end(), [&](const Node* member) {
      return member == &last || fuser_.can_sink(*member, last, members);
    });
  }

  Node* sole_user() const {
    const Span<Node*> users = fuser_.users(result());
    return users.size() == 1 && fuser_.is_available(users[0], *members_[0]) &&
                   can_end_at(*users[0], members_)
               ? users[0]
               : nullptr;
  }

  void take_residual() {
    Node* sum = sole_user();
    if (sum == nullptr || !(sum->calls("aten::add") || sum->calls("aten::add_")) ||
        sum->op->schema.overload != "Tensor" || !fuser_.is_pure_pointwise(*sum)) {
      return;
    }
    const Value* alpha = ir::constant_of(sum->inputs[2]);
    Var* other = sum->inputs[sum->inputs[0] == result() ? 1 : 0];
    // A constant is most often broadcast, which the kernels do not do.
    if (alpha == nullptr || !alpha->is_identical(1) || ir::constant_of(other) != nullptr) return;
    members_.push_back(sum);
    inputs_.push_back(other);
  }

  /// The earliest call that uses one of the results from `first` on and is not among `calls`.
  /// Nothing if something other than a call in this block uses one.
  std::optional<Node*> next_user(Span<Node*> calls, size_t first, size_t end) const {
    Node* next = nullptr;
    for (size_t i = first; i < end; ++i) {
      for (Node* user : fuser_.users(calls[i]->output())) {
        if (std::count(calls.begin(), calls.end(), user) > 0) continue;
        if (!fuser_.is_available(user, *calls[0])) return std::nullopt;
        if (next == nullptr || fuser_.position(*user) < fuser_.position(*next)) next = user;
      }
    }
    return next;
  }

  /// The longest run of elementwise calls that is a function of the result alone.
  void take_activation() {
    constexpr size_t kLongest = 16;
    const size_t start = members_.size();
    Var* const argument = result();
    const Tensor sample(
        Storage::without_data(2 * item_size(layer_.weight.dtype()), layer_.weight.device()),
        layer_.weight.dtype(), {2}, {1});
    for (SmallVector<Node*, 8> calls = members_; calls.size() < start + kLongest;) {
      Node* next = next_user(calls, start - 1, calls.size()).value_or(nullptr);
      const auto is_known = [&](const Var* input) {
        const Value* constant = ir::constant_of(input);
        return constant != nullptr
                   ? !ir::is_mutable(*input->type) || constant->is_none()
                   : std::count(calls.begin() + start - 1, calls.end(), input->producer) > 0;
      };
      if (next == nullptr || !fuser_.is_pure_pointwise(*next) ||
          !std::all_of(next->inputs.begin(), next->inputs.end(), is_known)) {
        return;
      }
      calls.push_back(next);
      const bool is_closed = next_user(calls, start - 1, calls.size() - 1) == nullptr;
      if (!is_closed || !can_end_at(*next, calls)) continue;
      auto trace = trace_pointwise(Span<Node*>(calls).drop_front(start), {argument}, {sample});
      if (trace && trace->result.dtype() == sample.dtype()) {
        members_ = calls;
        layer_.activation = std::move(trace->expression);
      }
    }
  }

  Fuser& fuser_;
  Layer layer_;
  SmallVector<Node*, 8> members_;
  ir::Vars inputs_;
};

}  // namespace

void fuse_products(ir::Graph& graph, const Assumptions& assumptions) {
  Fuser fuser(graph);
  fuser.for_each_call(false, [&](Node& call) {
    if (std::optional<Layer> layer = read_layer(call, assumptions)) {
      LayerFusion(fuser, call, std::move(*layer)).run(assumptions);
    }
  });
}

}  // namespace rl::passes
