#include <algorithm>

#include "passes/fuser.h"
#include "passes/layer.h"
#include "passes/passes.h"
#include "passes/pointwise_trace.h"

namespace rl::passes {
namespace {

using ir::Node;
using ir::Var;

/// Grows a layer along the calls that use its result.
class LayerFusion {
 public:
  LayerFusion(Fuser& fuser, Node& call, Layer layer)
      : fuser_(fuser),
        layer_(std::move(layer)),
        members_{&call},
        inputs_{call.inputs[layer_.input_position]} {}

  void run(const Assumptions& assumptions) {
    if (!layer_.is_per_channel()) {
      take_bias(assumptions);
      take_batch_norm(assumptions);
      take_residual();
    }
    take_activation();
    // The others are fused even alone, for the sake of their layout.
    if (members_.size() == 1 && layer_.weight.dim() == 2) return;
    fuser_.fuse(members_, inputs_, make_layer_kernel(operator_list(members_), std::move(layer_)));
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

  /// The call that adds a tensor to the result, and that tensor. Nulls if there is none.
  std::pair<Node*, Var*> added_term() const {
    Node* sum = sole_user();
    if (sum == nullptr || !(sum->calls("aten::add") || sum->calls("aten::add_")) ||
        sum->op->schema.overload != "Tensor" || !fuser_.is_pure_pointwise(*sum)) {
      return {};
    }
    const Value* alpha = ir::constant_of(sum->inputs[2]);
    if (alpha == nullptr || !alpha->is_identical(1)) return {};
    return {sum, sum->inputs[sum->inputs[0] == result() ? 1 : 0]};
  }

  void take_bias(const Assumptions& assumptions) {
    const auto [sum, other] = added_term();
    if (sum != nullptr && fold_bias(other, assumptions, layer_)) members_.push_back(sum);
  }

  void take_batch_norm(const Assumptions& assumptions) {
    Node* norm = sole_user();
    if (norm != nullptr && norm->calls("aten::batch_norm") && norm->inputs[0] == result() &&
        fold_batch_norm(*norm, assumptions, layer_)) {
      members_.push_back(norm);
    }
  }

  void take_residual() {
    const auto [sum, other] = added_term();
    // A constant is most often broadcast, which the kernels do not do.
    if (sum == nullptr || ir::constant_of(other) != nullptr) return;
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
  // A layer's kernel declines a tensor that needs a gradient, and the calls that it had taken would
  // run one by one. A chain of them has a derivative of its own.
  bool takes_gradients = false;
  ir::for_each_node(graph.body(), [&](const Node& node) {
    takes_gradients |= node.calls("aten::grad") || node.calls("aten::backward");
  });
  Fuser fuser(graph);
  fuser.for_each_call(false, [&](Node& call) {
    std::optional<Layer> layer = read_layer(call, assumptions);
    if (layer && (!takes_gradients || layer->is_convolution())) {
      LayerFusion(fuser, call, std::move(*layer)).run(assumptions);
    }
  });
}

}  // namespace rl::passes
