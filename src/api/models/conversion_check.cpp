// Follows the tensors whose dtype the code names, to see if one meets a converted weight.

#include <algorithm>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/large_stack.h"
#include "frontend/diagnostics.h"
#include "rushlight/reflection.h"

namespace rushlight {
namespace {

using rl::ir::Node;

/// Their floating-point operands must all have one dtype.
constexpr std::string_view kOneDTypeOperators[] = {"linear",
                                                   "matmul",
                                                   "mm",
                                                   "bmm",
                                                   "mv",
                                                   "dot",
                                                   "addmm",
                                                   "addmv",
                                                   "addbmm",
                                                   "baddbmm",
                                                   "einsum",
                                                   "bilinear",
                                                   "convolution",
                                                   "_convolution",
                                                   "_convolution_mode",
                                                   "conv1d",
                                                   "conv2d",
                                                   "conv3d",
                                                   "conv_transpose1d",
                                                   "conv_transpose2d",
                                                   "conv_transpose3d",
                                                   "lstm",
                                                   "gru",
                                                   "rnn_tanh",
                                                   "rnn_relu",
                                                   "lstm_cell",
                                                   "gru_cell",
                                                   "rnn_tanh_cell",
                                                   "rnn_relu_cell",
                                                   "prelu",
                                                   "grid_sampler",
                                                   "scaled_dot_product_attention"};
/// These take float32 weights with any input, but not the reverse.
constexpr std::string_view kNormOperators[] = {"layer_norm", "native_layer_norm", "group_norm",
                                               "batch_norm", "instance_norm"};
constexpr std::string_view kNeverFloatOperators[] = {
    "eq",      "ne",    "lt",       "le",          "gt",          "ge",
    "isnan",   "isinf", "isfinite", "argmax",      "argmin",      "argsort",
    "nonzero", "any",   "all",      "logical_not", "logical_and", "logical_or"};
/// Beside the pointwise ones, those whose result has the widest dtype of all operands.
constexpr std::string_view kPromotingOperators[] = {"cat", "concat", "stack", "where", "outer"};

/// Without a dtype these give float32; `arange` and `full` do if they get a float.
constexpr std::string_view kFloatFactories[] = {"zeros", "ones",  "empty",    "eye",
                                                "rand",  "randn", "linspace", "logspace"};

/// What is known of a value.
struct DTypeFact {
  /// The node that named the dtype, if the tensor or one in the list still has that.
  const Node* fixed_by = nullptr;
  rl::DType dtype = rl::kDefaultFloat;
  /// A tensor without dimensions has no say in the dtype of a result.
  bool is_number = false;
  /// Of a tuple that is made here.
  std::vector<const DTypeFact*> items = {};
};

class DTypeFollower {
 public:
  explicit DTypeFollower(rl::DType wanted) : wanted_(wanted) {}

  /// Only what always runs is followed: a branch may be there for just this dtype.
  const DTypeFact* follow(const rl::ir::Function& function,
                          const std::vector<const DTypeFact*>& given) {
    const rl::ir::Block& body = function.graph.body();
    Facts facts(function.graph.var_count(), &unknown_);
    for (size_t i = 0; i < given.size(); ++i) facts[body.parameters[i]->id] = given[i];
    for (const Node* node : body.nodes) {
      if (++steps_ > kMostSteps) break;
      Facts inputs;
      for (const rl::ir::Var* input : node->inputs) inputs.push_back(facts[input->id]);
      if (node->is(rl::ir::Kind::kUnpack)) {
        for (size_t i = 0; i < node->outputs.size(); ++i)
          facts[node->outputs[i]->id] = item_of(*inputs[0], i);
      } else if (!node->outputs.empty()) {
        facts[node->output()->id] = first_result(*node, inputs);
      }
    }
    return facts[body.results[0]->id];
  }

 private:
  using Facts = std::vector<const DTypeFact*>;
  /// A function is followed once for each call, and calls can multiply.
  static constexpr size_t kMostSteps = 1'000'000;

  const DTypeFact* keep(DTypeFact fact) { return &facts_.emplace_back(std::move(fact)); }

  static const DTypeFact* item_of(const DTypeFact& whole, uint64_t index) {
    return index < whole.items.size() ? whole.items[index] : &whole;
  }

  const DTypeFact* first_result(const Node& node, const Facts& inputs) {
    using enum rl::ir::Kind;
    switch (node.kind) {
      case kConstant:
        return node.constant.is_tensor() && node.constant.as_tensor().dim() == 0 ? &number_
                                                                                 : &unknown_;
      case kCall: return follow(*node.function, inputs);
      case kCast: return inputs[0];
      case kTuple: return keep({.items = inputs});
      case kList: return widest(node, inputs);
      case kTupleIndex: {
        const rl::Value* index = rl::ir::constant_of(node.inputs[1]);
        return index != nullptr ? item_of(*inputs[0], index->as_int()) : &unknown_;
      }
      case kOperator:
        return holds_tensors(*node.output()) ? operator_result(node, inputs) : &unknown_;
      default: return &unknown_;
    }
  }

  static bool holds_tensors(const rl::ir::Var& var) {
    const auto is_tensor = [](const rl::TypePtr& type) { return type->is(rl::TypeKind::kTensor); };
    return is_tensor(var.type) || (!var.type->is(rl::TypeKind::kClass) &&
                                   std::ranges::any_of(var.type->parts(), is_tensor));
  }

  const DTypeFact* widest(const Node& node, const Facts& inputs) const {
    const DTypeFact* result = &unknown_;
    bool are_numbers = true;
    bool has_converted = false;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!holds_tensors(*node.inputs[i])) continue;
      if (inputs[i]->fixed_by != nullptr) result = inputs[i];
      are_numbers &= inputs[i]->is_number;
      has_converted |= inputs[i]->fixed_by == nullptr && !inputs[i]->is_number;
    }
    if (has_converted && rl::item_size(wanted_) > rl::item_size(result->dtype)) return &unknown_;
    return are_numbers ? &number_ : result;
  }

  const DTypeFact* operator_result(const Node& node, const Facts& inputs) {
    const rl::ops::Schema& schema = node.op->schema;
    const std::string_view name = std::string_view(schema.name).substr(schema.name.rfind(':') + 1);
    const auto is_among = [&](const auto& names) {
      return std::ranges::find(names, name) != std::end(names);
    };
    if (is_among(kOneDTypeOperators)) check_operands(node, inputs);
    if (is_among(kNormOperators) && inputs[0]->fixed_by != nullptr) check_operands(node, inputs);
    if (inputs.empty() || is_among(kNeverFloatOperators)) return &unknown_;
    if (name == "NumToTensor" || name == "scalar_tensor" || has_no_sizes(node)) return &number_;
    if (name == "type_as") return inputs[1];
    if (const std::optional<size_t> at = schema.find_argument("dtype")) {
      const rl::Value* dtype = rl::ir::constant_of(node.inputs[*at]);
      if (name == "to" && inputs[0]->is_number) return &number_;
      if (dtype == nullptr) return &unknown_;
      if (!dtype->is_none()) return fixed(node, rl::dtype_from_code(dtype->as_int()));
      if (is_among(kFloatFactories) || ((name == "arange" || name == "full") && has_float(node))) {
        return fixed(node, rl::kDefaultFloat);
      }
    }
    const bool promotes = node.op->has(rl::ops::kPointwise) || is_among(kPromotingOperators);
    if (promotes && !name.ends_with('_')) return widest(node, inputs);
    if (name == "einsum") return inputs[1];
    const bool keeps_rank = name == "to" || name == "detach";
    return inputs[0]->is_number && !keeps_rank ? &unknown_ : inputs[0];
  }

  static bool has_no_sizes(const Node& node) {
    const Node* sizes = node.inputs[0]->producer;
    return sizes != nullptr && sizes->is(rl::ir::Kind::kList) && sizes->inputs.empty();
  }

  static bool has_float(const Node& node) {
    return std::ranges::any_of(node.inputs, [](const rl::ir::Var* each) {
      const rl::Value* constant = rl::ir::constant_of(each);
      return constant != nullptr && constant->is(rl::Value::Tag::kFloat);
    });
  }

  const DTypeFact* fixed(const Node& maker, rl::DType dtype) {
    return rl::is_floating(dtype) && dtype != wanted_ ? keep({&maker, dtype}) : &unknown_;
  }

  void check_operands(const Node& node, const Facts& inputs) const {
    const DTypeFact* other = nullptr;
    bool has_converted = false;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const std::string& name = node.op->schema.arguments[i].name;
      const rl::Value* constant = rl::ir::constant_of(node.inputs[i]);
      const bool is_absent = constant != nullptr && constant->is_none();
      if (!holds_tensors(*node.inputs[i]) || is_absent || name == "attn_mask" ||
          name == "batch_sizes")
        continue;
      if (inputs[i]->fixed_by != nullptr) other = inputs[i];
      has_converted |= inputs[i]->fixed_by == nullptr;
    }
    if (other != nullptr && has_converted) fail_mixed(*other, node);
  }

  [[noreturn]] void fail_mixed(const DTypeFact& operand, const Node& user) const {
    const Node& maker = *operand.fixed_by;
    rl::Error error(fmt::format(
        "the model cannot be converted to {0}: its code makes a {1} tensor, which {2} would get "
        "beside {0} ones. Tracing fixes dtypes so",
        to_string(wanted_), to_string(operand.dtype), user.op->schema.name));
    if (maker.location.source != nullptr) {
      const rl::ir::Excerpt line = maker.location.original_excerpt();
      error.add_details(fmt::format("  {}:{}\n{}", line.file, line.line, line.underlined(4)));
    }
    error.add_details(fmt::format(
        "Convert it to {} in PyTorch and save it again, or load it with precision=\"bfloat16\".",
        to_string(wanted_)));
    throw error;
  }

  const rl::DType wanted_;
  const DTypeFact unknown_{};
  const DTypeFact number_{.is_number = true};
  std::deque<DTypeFact> facts_;
  size_t steps_ = 0;
};

}  // namespace

void check_conversion(const Model& model, DType dtype) {
  detail::guarded([&] {
    const std::vector<std::string> names = model.method_names();
    const rl::DType wanted = detail::Access::unwrap(dtype);
    if (!rl::is_floating(wanted) || std::ranges::find(names, "forward") == names.end()) return;
    detail::ModelState& state = detail::Access::unwrap(model);
    try {
      const rl::ir::Function& forward = state.method("forward").function;
      rl::run_on_large_stack([&] { DTypeFollower(wanted).follow(forward, {}); });
    } catch (const rl::frontend::CompileError&) {
      // That is no fault of the conversion, and the other methods may work.
    }
  });
}

}  // namespace rushlight
