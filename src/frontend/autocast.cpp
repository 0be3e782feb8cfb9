#include "frontend/autocast.h"

#include <algorithm>
#include <map>

#include "frontend/diagnostics.h"
#include "ir/alias_analysis.h"
#include "ir/inlining.h"

namespace rl::frontend {
namespace {

using ir::Kind;
using ir::Node;
using ir::Var;

// These lists are TorchScript's, which differ from eager PyTorch's.
constexpr std::string_view kNarrowed[] = {"_convolution",
                                          "addbmm",
                                          "addmm",
                                          "addmv",
                                          "addr",
                                          "baddbmm",
                                          "bmm",
                                          "chain_matmul",
                                          "conv1d",
                                          "conv2d",
                                          "conv3d",
                                          "conv_tbc",
                                          "conv_transpose1d",
                                          "convolution",
                                          "gru_cell",
                                          "linear",
                                          "lstm_cell",
                                          "matmul",
                                          "mm",
                                          "mv",
                                          "prelu",
                                          "rnn_relu_cell",
                                          "rnn_tanh_cell"};

constexpr std::string_view kWidened[] = {"acos",
                                         "add",
                                         "addcdiv",
                                         "addcmul",
                                         "asin",
                                         "atan2",
                                         "bilinear",
                                         "binary_cross_entropy_with_logits",
                                         "cdist",
                                         "cosh",
                                         "cosine_embedding_loss",
                                         "cosine_similarity",
                                         "cross",
                                         "dist",
                                         "div",
                                         "dot",
                                         "equal",
                                         "erfinv",
                                         "exp",
                                         "expm1",
                                         "frobenius_norm",
                                         "gelu",
                                         "group_norm",
                                         "hinge_embedding_loss",
                                         "index_put",
                                         "kl_div",
                                         "l1_loss",
                                         "layer_norm",
                                         "log",
                                         "log10",
                                         "log1p",
                                         "log2",
                                         "logsumexp",
                                         "margin_ranking_loss",
                                         "mse_loss",
                                         "mul",
                                         "multi_margin_loss",
                                         "multilabel_margin_loss",
                                         "native_layer_norm",
                                         "nll_loss",
                                         "nll_loss2d",
                                         "nuclear_norm",
                                         "pdist",
                                         "pow",
                                         "reciprocal",
                                         "renorm",
                                         "rsqrt",
                                         "sinh",
                                         "smooth_l1_loss",
                                         "soft_margin_loss",
                                         "softplus",
                                         "sub",
                                         "tan",
                                         "tensordot",
                                         "triplet_margin_loss"};

/// Unless the call names a dtype. `softmax` is one of them on a GPU alone.
constexpr std::string_view kAccumulating[] = {"cumprod", "cumsum",  "log_softmax",
                                              "prod",    "softmax", "sum"};

/// What holds for one type of device.
struct Setting {
  Var* enabled;
  Var* dtype;
};

struct Mode {
  Setting cuda;
  Setting cpu;
};

class Caster {
 public:
  explicit Caster(ir::Graph& graph) : graph_(graph) {}

  void run() {
    Node* const off = graph_.create_constant(false, bool_type());
    Node* const any = graph_.create_constant(DType::kFloat16, int_type());
    off_ = off->output();
    visit(graph_.body(), {{off_, any->output()}, {off_, any->output()}});
    std::vector<Node*>& nodes = graph_.body().nodes;
    nodes.insert(nodes.begin(), {off, any});
  }

 private:
  void visit(ir::Block& block, const Mode& outer) {
    std::vector<Mode> modes{outer};
    std::vector<std::pair<const Var*, std::string_view>> assigned;
    for (Node* node : std::exchange(block.nodes, {})) {
      if (node->is(Kind::kSetAttr) && is_autocast(*node->inputs[0]->type)) {
        assigned.emplace_back(node->inputs[0], node->inputs[0]->type->fields()[node->index]);
        fields_[assigned.back()] = node->inputs[1];
      }
      if (node->is(Kind::kEnter)) modes.push_back(entered(*node, modes.back()));
      if (node->is(Kind::kExit) && modes.size() > 1) modes.pop_back();
      cast_inputs(*node, modes.back(), block);
      for (ir::Block* inner : node->blocks) visit(*inner, modes.back());
      block.nodes.push_back(node);
    }
    for (const auto& field : assigned) fields_.erase(field);
  }

  Mode entered(const Node& node, Mode mode) const {
    if (!is_autocast(*node.inputs[0]->type)) return mode;
    const auto field = [&](std::string_view name, TypeKind kind) {
      const auto found = fields_.find({node.inputs[0], name});
      if (found == fields_.end() || !found->second->type->is(kind)) {
        fail_at(node.location, "an autocast object must be made in the function that enters it");
      }
      return found->second;
    };
    const Var* device = field("device", TypeKind::kString);
    while (device->producer != nullptr && device->producer->is(Kind::kCast)) {
      device = device->producer->inputs[0];
    }
    const Value* name = ir::constant_of(device);
    if (name == nullptr) fail_at(node.location, "the device type of autocast must be a constant");
    const Setting setting{field("_enabled", TypeKind::kBool), field("fast_dtype", TypeKind::kInt)};
    if (name->as_string() == "cuda") mode.cuda = setting;
    if (name->as_string() == "cpu") mode.cpu = setting;
    return mode;
  }

  static bool is_off(const Setting& setting) {
    const Value* enabled = ir::constant_of(setting.enabled);
    return enabled != nullptr && enabled->is_identical(false);
  }

  static bool names_a_dtype(const Node& call) {
    const std::optional<size_t> index = call.op->schema.find_argument("dtype");
    return index && !call.inputs[*index]->type->is(TypeKind::kNone);
  }

  void cast_inputs(Node& node, const Mode& mode, ir::Block& block) {
    const bool is_native = node.is(Kind::kOperator);
    if ((!is_native && !node.is(Kind::kCall)) || (is_off(mode.cuda) && is_off(mode.cpu))) return;
    constexpr std::string_view kSpace = "aten::";
    std::string_view name = is_native ? node.op->schema.name : node.name;
    if (!name.starts_with(kSpace) || (is_native && ir::writes_arguments(node))) return;
    name.remove_prefix(kSpace.size());
    const bool narrows = std::ranges::count(kNarrowed, name) > 0;
    if (!narrows && std::ranges::count(kWidened, name) == 0 &&
        (std::ranges::count(kAccumulating, name) == 0 || !is_native || names_a_dtype(node))) {
      return;
    }
    for (Var*& input : node.inputs) {
      if (!input->type->is(TypeKind::kTensor)) continue;
      ir::Vars arguments{input, mode.cuda.enabled, name == "softmax" ? off_ : mode.cpu.enabled};
      if (narrows) arguments.append({mode.cuda.dtype, mode.cpu.dtype});
      Node* cast = graph_.create(Kind::kOperator, arguments, {tensor_type()}, node.location);
      cast->op = &ops::find_operator(narrows ? "aten::_autocast_to_reduced_precision"
                                             : "aten::_autocast_to_full_precision");
      cast->inlined_at = node.inlined_at;
      block.nodes.push_back(cast);
      input = cast->output();
    }
  }

  ir::Graph& graph_;
  Var* off_ = nullptr;
  /// What the constructors that are in scope have assigned.
  std::map<std::pair<const Var*, std::string_view>, Var*> fields_;
};

}  // namespace

bool is_autocast(const Type& type) {
  return type.name() == "torch.autocast" ||
         (type.name().starts_with("__torch__.torch.") &&
          type.name().find(".autocast_mode.") != std::string::npos &&
          type.name().ends_with(".autocast"));
}

void apply_autocast(ir::Graph& graph) {
  ir::Graph flat;
  // An operator is cast as a whole, even one that is written in TorchScript.
  ir::copy_inlined(graph, flat, [](const Node& call) { return call.name.empty(); });
  Caster(flat).run();
  graph = std::move(flat);
}

}  // namespace rl::frontend
