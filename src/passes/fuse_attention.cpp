#include <cmath>

#include "passes/passes.h"
#include "passes/pattern.h"

// matmul(softmax(mask(scale(matmul(query, keys)))), values), where the middle two may be missing.
namespace rl::passes {
namespace {

constexpr std::string_view kProductNames[] = {"aten::matmul", "aten::bmm"};
constexpr std::string_view kScalingNames[] = {"aten::mul", "aten::div"};

class AttentionMatcher {
 public:
  AttentionMatcher(Fuser& fuser, ir::Node& last) : pattern_(fuser, last), last_(last) {}

  void run() {
    ir::Var* scores = before_softmax(last_.inputs[0]);
    if (scores == nullptr) return;
    const ir::Node* product = pattern_.take(before_scale(before_mask(scores)), products());
    if (product == nullptr) return;
    form_.only_rank_3 = product->calls("aten::bmm") || last_.calls("aten::bmm");
    ir::Vars inputs{product->inputs[0], product->inputs[1], last_.inputs[1]};
    if (form_.has_scale) inputs.push_back(scale_);
    if (form_.has_mask) inputs.push_back(mask_);
    pattern_.fuse(inputs, {"attention", form_});
  }

 private:
  static Span<std::string_view> products() { return {kProductNames, 2}; }
  static Span<std::string_view> scalings() { return {kScalingNames, 2}; }
  static bool is_float32(const ir::Var* dtype) {
    return is_number(dtype, static_cast<int>(DType::kFloat32));
  }

  ir::Var* before_softmax(ir::Var* weights) {
    if (const ir::Node* cast = pattern_.take(weights, {"aten::to"})) {
      const Value* format = ir::constant_of(cast->inputs.back());
      if (cast->op->schema.overload != "dtype" || !is_float32(cast->inputs[1]) ||
          format == nullptr || !format->is_none())
        return nullptr;
      form_.only_float32 = true;
      weights = cast->inputs[0];
    }
    const ir::Node* softmax = pattern_.take(weights, {"aten::softmax"});
    if (softmax == nullptr) return nullptr;
    const Value* dim = ir::constant_of(softmax->inputs[1]);
    const Value* dtype = ir::constant_of(softmax->inputs[2]);
    if (dim == nullptr || dtype == nullptr || !(dtype->is_none() || is_float32(softmax->inputs[2])))
      return nullptr;
    form_.softmax_dim = dim->as_int();
    form_.only_float32 |= !dtype->is_none();
    return softmax->inputs[0];
  }

  ir::Var* before_mask(ir::Var* scores) {
    const ir::Node* call = pattern_.maker(scores, {"aten::masked_fill", "aten::add"});
    if (call == nullptr || !call->inputs[1]->type->is(TypeKind::kTensor)) return scores;
    size_t position = 0;
    if (call->op->schema.name.starts_with("aten::add")) {
      if (!is_number(call->inputs[2], 1)) return scores;
      const auto is_score = [&](const ir::Var* term) {
        const ir::Node* scaling = pattern_.maker(term, scalings());
        return pattern_.maker(scaling != nullptr ? scaling->inputs[0] : term, products()) !=
               nullptr;
      };
      position = is_score(call->inputs[0]) || ir::has_effects(*call) ? 0 : 1;
    } else {
      const Value* filler = ir::constant_of(call->inputs[2]);
      const std::optional<double> number = filler != nullptr ? plain_number(*filler) : std::nullopt;
      // The kernel takes zero for "no mask", and an operator refuses a number that overflows.
      if (!number || !(std::isinf(*number) || std::isnormal(static_cast<float>(*number))))
        return scores;
      form_.filler = number;
    }
    pattern_.take(scores, {"aten::masked_fill", "aten::add"});
    form_.has_mask = true;
    mask_ = call->inputs[1 - position];
    return call->inputs[position];
  }

  ir::Var* before_scale(ir::Var* scores) {
    const ir::Node* call = pattern_.maker(scores, scalings());
    if (call == nullptr || call->inputs.size() != 2) return scores;
    pattern_.take(scores, scalings());
    form_.has_scale = true;
    form_.divides = call->op->schema.name.starts_with("aten::div");
    scale_ = call->inputs[1];
    return call->inputs[0];
  }

  Pattern pattern_;
  ir::Node& last_;
  ir::Attention form_;
  ir::Var* scale_ = nullptr;
  ir::Var* mask_ = nullptr;
};

}  // namespace

void fuse_attention(ir::Graph& graph) {
  Fuser fuser(graph);
  fuser.for_each_call([&](ir::Node& call) {
    if ((call.calls("aten::matmul") || call.calls("aten::bmm")) && call.inputs.size() == 2) {
      AttentionMatcher(fuser, call).run();
    }
  });
}

}  // namespace rl::passes
