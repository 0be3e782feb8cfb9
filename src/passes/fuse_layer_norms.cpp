#include "passes/passes.h"
#include "passes/pattern.h"

// (x - mean) / sqrt(variance + epsilon) along the last dimension, in its usual spellings.
namespace rl::passes {
namespace {

class LayerNormMatcher {
 public:
  LayerNormMatcher(Fuser& fuser, ir::Node& last) : pattern_(fuser, last), last_(last) {}

  void run() {
    input_ = centred_input(last_.inputs[0]);
    const ir::Node* root =
        pattern_.take(last_.inputs[1], {last_.calls("aten::div") ? "aten::sqrt" : "aten::rsqrt"});
    const ir::Node* sum = input_ != nullptr && root != nullptr
                              ? pattern_.take(root->inputs[0], {"aten::add"})
                              : nullptr;
    if (sum == nullptr || sum->inputs.size() != 3 || !is_number(sum->inputs[2], 1)) return;
    ir::Var* const epsilon = sum->inputs[1];
    if (!epsilon->type->is(TypeKind::kFloat) || !is_variance(sum->inputs[0])) return;
    pattern_.fuse({input_, epsilon}, {"layer_norm", ir::LayerNorm{}});
  }

 private:
  /// Null unless the call has a constant argument of that name.
  static const Value* argument(const ir::Node& call, std::string_view name) {
    const std::optional<size_t> index = call.op->schema.find_argument(name);
    return index ? ir::constant_of(call.inputs[*index]) : nullptr;
  }

  static bool keeps_last_dim(const ir::Node& call) {
    const Value* dims = argument(call, "dim");
    const Value* keeps = argument(call, "keepdim");
    return dims != nullptr && dims->is(Value::Tag::kList) && dims->as<List>().items.size() == 1 &&
           dims->as<List>().items[0].is_identical(-1) && keeps != nullptr && keeps->as_bool();
  }

  ir::Var* averaged(const ir::Var* mean) {
    const ir::Node* call = pattern_.take(mean, {"aten::mean"});
    const Value* dtype = call != nullptr ? argument(*call, "dtype") : nullptr;
    return dtype != nullptr && dtype->is_none() && keeps_last_dim(*call) ? call->inputs[0]
                                                                         : nullptr;
  }

  /// The x of x - mean(x).
  ir::Var* centred_input(const ir::Var* gap) {
    const ir::Node* call = pattern_.take(gap, {"aten::sub"});
    if (call == nullptr || call->inputs.size() != 3 || !is_number(call->inputs[2], 1))
      return nullptr;
    return averaged(call->inputs[1]) == call->inputs[0] ? call->inputs[0] : nullptr;
  }

  bool is_variance(const ir::Var* var) {
    if (const ir::Node* call = pattern_.take(var, {"aten::var"})) {
      const Value* correction = argument(*call, "correction");
      if (correction == nullptr) correction = argument(*call, "unbiased");
      return call->inputs[0] == input_ && keeps_last_dim(*call) && correction != nullptr &&
             plain_number(*correction) == 0;
    }
    const ir::Var* squares = averaged(var);
    const ir::Node* call = squares != nullptr
                               ? pattern_.take(squares, {"aten::pow", "aten::mul", "aten::square"})
                               : nullptr;
    if (call == nullptr || ir::has_effects(*call)) return false;
    const bool is_square = call->calls("aten::square") ||
                           (call->calls("aten::pow") ? is_number(call->inputs[1], 2)
                                                     : centred_input(call->inputs[1]) == input_);
    return is_square && centred_input(call->inputs[0]) == input_;
  }

  Pattern pattern_;
  ir::Node& last_;
  ir::Var* input_ = nullptr;
};

}  // namespace

void fuse_layer_norms(ir::Graph& graph) {
  Fuser fuser(graph);
  fuser.for_each_call([&](ir::Node& call) {
    if ((call.calls("aten::div") || call.calls("aten::mul")) &&
        call.op->schema.overload == "Tensor") {
      LayerNormMatcher(fuser, call).run();
    }
  });
}

}  // namespace rl::passes
