#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>

#include "passes/fuser.h"
#include "passes/layer.h"
#include "passes/passes.h"

// A recurrent layer that is written out multiplies each frame of its input by the same weights. One
// product before the loop, or before its steps if tracing unrolled it, reads those weights once.
namespace rl::passes {
namespace {

struct Frame {
  ir::Var* sequence;
  int64_t dim;
  ir::Var* index;
};

/// `x[:]` has the elements and the sizes of `x`.
ir::Var* without_whole_slices(ir::Var* var) {
  const auto is = [](const ir::Var* bound, const Value& whole) {
    const Value* value = ir::constant_of(bound);
    return value != nullptr && (value->is_none() || value->is_identical(whole));
  };
  for (const ir::Node* maker = var->producer;
       maker != nullptr && maker->calls("aten::slice") && maker->op->schema.overload == "Tensor" &&
       is(maker->inputs[2], 0) && is(maker->inputs[3], INT64_MAX) && is(maker->inputs[4], 1);
       maker = var->producer) {
    var = maker->inputs[0];
  }
  return var;
}

/// For `x[i]`, `x[:, i, :]` and `x.unbind()[i]`.
std::optional<Frame> frame_of(ir::Var* var, const ir::AliasAnalysis& aliases) {
  const ir::Node* taker = without_whole_slices(var)->producer;
  if (taker == nullptr) return std::nullopt;
  const bool selects = taker->calls("aten::select") && taker->op->schema.overload == "int";
  const ir::Node* along = selects                             ? taker
                          : taker->calls("aten::__getitem__") ? taker->inputs[0]->producer
                                                              : nullptr;
  if (along == nullptr ||
      (!selects && (!along->calls("aten::unbind") || aliases.is_written(along->output())))) {
    return std::nullopt;
  }
  const Value* dim = ir::constant_of(along->inputs[1]);
  if (dim == nullptr || dim->as_int() < 0 || dim->as_int() == INT64_MAX) return std::nullopt;
  return Frame{without_whole_slices(along->inputs[0]), dim->as_int(), taker->inputs.back()};
}

bool is_same_view(const Tensor& a, const Tensor& b) {
  if (!a.defined() || !b.defined()) return a.defined() == b.defined();
  return a.shares_storage(b) && a.offset() == b.offset() && a.sizes() == b.sizes() &&
         a.strides() == b.strides() && a.signs() == b.signs();
}

class FrameBatcher {
 public:
  FrameBatcher(ir::Graph& graph, const Assumptions& assumptions)
      : graph_(graph), assumptions_(assumptions), fuser_(graph) {}

  void visit(ir::Block& block) {
    Insertions insertions = batch_unrolled(block);
    for (size_t i = 0; i < block.nodes.size(); ++i) {
      ir::Node& node = *block.nodes[i];
      // First, since the fuser knows nodes by their positions, which a visit changes.
      for (ir::Node* batch :
           node.is(ir::Kind::kLoop) ? batch_for(node) : std::vector<ir::Node*>()) {
        insertions.emplace(i, batch);
      }
      if (node.is(ir::Kind::kFused)) continue;
      for (ir::Block* inner : node.blocks) visit(*inner);
    }
    const std::vector<ir::Node*> nodes = std::exchange(block.nodes, {});
    auto next = insertions.begin();
    for (size_t i = 0; i < nodes.size(); ++i) {
      for (; next != insertions.end() && next->first == i; ++next)
        block.nodes.push_back(next->second);
      block.nodes.push_back(nodes[i]);
    }
  }

 private:
  /// By the position of the node that they go before.
  using Insertions = std::multimap<size_t, ir::Node*>;

  /// A linear layer on one frame.
  struct Step {
    ir::Node* call;
    Layer layer;
    Frame frame;
  };

  std::optional<Step> step_of(ir::Node& call) const {
    if (!fuser_.aliases().shapes_are_fixed() || call.calls("aten::batch_norm")) return std::nullopt;
    std::optional<Layer> layer = read_layer(call, assumptions_);
    if (!layer || layer->weight.dim() != 2) return std::nullopt;
    const std::optional<Frame> frame =
        frame_of(call.inputs[layer->input_position], fuser_.aliases());
    return frame ? std::optional(Step{&call, std::move(*layer), *frame}) : std::nullopt;
  }

  ir::Node* products_for(const Step& step, ir::Var* trips) {
    ir::Node& batch = *graph_.create(ir::Kind::kFused, {step.frame.sequence, trips},
                                     {Type::optional(tensor_type())}, step.call->location);
    batch.inlined_at = step.call->inlined_at;
    batch.fusion = std::make_shared<ir::Fusion>(
        ir::Fusion{"products of all frames", ir::AllFrames{step.layer, step.frame.dim}});
    ir::Block& otherwise = *graph_.add_block(batch);
    otherwise.nodes.push_back(graph_.create_constant(Value(), none_type()));
    otherwise.results.push_back(otherwise.nodes[0]->output());
    return &batch;
  }

  void read_from(const ir::Node& batch, const Step& step) {
    fuser_.fuse({step.call},
                {step.call->inputs[step.layer.input_position], batch.output(), step.frame.index},
                {operator_list({step.call}) + " of one frame", ir::OneFrame{step.frame.dim}});
  }

  Insertions batch_unrolled(const ir::Block& block) {
    const ir::AliasAnalysis& aliases = fuser_.aliases();
    std::vector<std::vector<Step>> groups;
    for (ir::Node* call : block.nodes) {
      std::optional<Step> step = step_of(*call);
      if (!step || aliases.is_written(step->frame.sequence) ||
          (aliases.is_outside(step->frame.sequence) && aliases.outside_writes() != 0)) {
        continue;
      }
      // A few layers take turns, so the search need not go far back.
      constexpr size_t kMostLayers = 32;
      const auto recent = std::span(groups).last(std::min(groups.size(), kMostLayers));
      const auto group = std::ranges::find_if(recent, [&](const std::vector<Step>& steps) {
        const Step& first = steps[0];
        return first.frame.sequence == step->frame.sequence && first.frame.dim == step->frame.dim &&
               first.layer.rank == step->layer.rank &&
               is_same_view(first.layer.weight, step->layer.weight) &&
               is_same_view(first.layer.bias, step->layer.bias);
      });
      (group != recent.end() ? *group : groups.emplace_back()).push_back(std::move(*step));
    }
    Insertions insertions;
    for (const std::vector<Step>& steps : groups) {
      if (steps.size() < 2) continue;
      ir::Node* trips = graph_.create_constant(static_cast<int64_t>(steps.size()), int_type());
      ir::Node* batch = products_for(steps[0], trips->output());
      for (ir::Node* node : {trips, batch})
        insertions.emplace(fuser_.position(*steps[0].call), node);
      for (const Step& step : steps) read_from(*batch, step);
    }
    return insertions;
  }

  std::vector<ir::Node*> batch_for(ir::Node& loop) {
    const ir::Block& body = *loop.blocks[0];
    std::unordered_set<const ir::Var*> inside(body.parameters.begin(), body.parameters.end());
    for (const ir::Node* node : body.nodes)
      inside.insert(node->outputs.begin(), node->outputs.end());
    std::vector<ir::Node*> batches;
    for (ir::Node* call : body.nodes) {
      const std::optional<Step> step = step_of(*call);
      if (!step || inside.contains(step->frame.sequence) ||
          fuser_.aliases().may_change(loop, step->frame.sequence))
        continue;
      batches.push_back(products_for(*step, loop.inputs[0]));
      read_from(*batches.back(), *step);
    }
    return batches;
  }

  ir::Graph& graph_;
  const Assumptions& assumptions_;
  Fuser fuser_;
};

}  // namespace

void batch_frame_products(ir::Graph& graph, const Assumptions& assumptions) {
  FrameBatcher(graph, assumptions).visit(graph.body());
}

}  // namespace rl::passes
