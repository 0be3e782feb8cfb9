#include <cmath>

#include "ops/aten/views.h"
#include "passes/passes.h"
#include "passes/pattern.h"
#include "prims/expression/elementwise.h"
#include "prims/fused.h"
#include "tensor/geometry.h"

// matmul(softmax(mask(scale(matmul(query, keys)))), values), where the middle two may be missing.
namespace rl::passes {
namespace {

struct AttentionForm {
  int64_t softmax_dim = -1;
  bool only_float32 = false;
  /// For bmm, which takes no other.
  bool only_rank_3 = false;
  bool has_scale = false;
  bool divides = false;
  bool has_mask = false;
  /// What a bool mask puts in the place of a score. Without this, the mask is added.
  std::optional<double> filler;
};

/// Inputs: the queries, the transposed keys, the values, and any scale and mask.
class AttentionKernel final : public ir::FusedKernel {
 public:
  explicit AttentionKernel(const AttentionForm& form) : form_(form) {}

  std::string describe() const override { return "attention"; }

  bool try_run(const ops::Call& call) const override {
    const Tensor& query = call.input(0).as_tensor();
    const Tensor& keys = call.input(1).as_tensor();
    const Tensor& values = call.input(2).as_tensor();
    if (!suits(query, keys, values)) return false;
    const std::optional<double> factor = form_.has_scale ? plain_number(call.input(3)) : 1;
    if (!factor || !std::isnormal(static_cast<float>(*factor))) return false;
    Tensor mask;
    if (form_.has_mask) {
      Dims scores(query.sizes());
      scores.back() = keys.size(-1);
      mask = mask_for(call.input(call.input_count - 1).as_tensor(), query, scores);
      if (!mask.defined()) return false;
    }
    const auto batched = [](const Tensor& t) { return t.dim() == 4 ? t : ops::unsqueeze(t, 0); };
    Dims sizes(batched(query).sizes());
    sizes.back() = values.size(-1);
    Tensor result = prims::fused::attention(
        batched(query), batched(ops::transpose(keys, -2, -1)), batched(values), mask,
        form_.divides ? 1 / *factor : *factor,
        {.spoils_empty_rows = true, .mask_replaces = form_.filler.has_value()},
        contiguous_strides(sizes));
    if (query.dim() == 3) result.set_geometry(result.sizes().last(3), result.strides().last(3), 0);
    call.output(0) = std::move(result);
    return true;
  }

 private:
  bool suits(const Tensor& query, const Tensor& keys, const Tensor& values) const {
    const int64_t rank = query.dim();
    // Halves would be rounded at each step, and the kernel does not.
    const bool has_dtype = query.dtype() == DType::kFloat32 ||
                           (query.dtype() == DType::kFloat64 && !form_.only_float32);
    return has_dtype && (rank == 3 || (rank == 4 && !form_.only_rank_3)) && keys.dim() == rank &&
           values.dim() == rank && (form_.softmax_dim == -1 || form_.softmax_dim == rank - 1) &&
           keys.sizes().drop_back(2) == query.sizes().drop_back(2) &&
           values.sizes().drop_back(2) == query.sizes().drop_back(2) &&
           keys.size(-2) == query.size(-1) && values.size(-2) == keys.size(-1) &&
           prims::fused::offered(prims::fused::Kernel::kAttention, {query, keys, values});
  }

  /// Undefined if the kernel cannot take it.
  Tensor mask_for(const Tensor& given, const Tensor& query, Ints scores) const {
    if (!is_broadcastable_to(given.sizes(), scores) || given.device() != query.device() ||
        given.dtype() != (form_.filler ? DType::kBool : query.dtype()) ||
        prims::needs_history({given})) {
      return {};
    }
    if (!form_.filler) return given;
    return prims::map(
        [&](prims::Term hidden) {
          prims::Expression& expression = hidden.expression();
          return select(hidden, expression.constant(*form_.filler, query.dtype()),
                        expression.constant(0, query.dtype()));
        },
        given);
  }

  AttentionForm form_;
};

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
    pattern_.fuse(inputs, std::make_shared<AttentionKernel>(form_));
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
      const std::optional<double> number =
          filler != nullptr && !filler->is_tensor() ? plain_number(*filler) : std::nullopt;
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
  AttentionForm form_;
  ir::Var* scale_ = nullptr;
  ir::Var* mask_ = nullptr;
};

}  // namespace

void fuse_attention(ir::Graph& graph) {
  Fuser fuser(graph);
  fuser.for_each_call(false, [&](ir::Node& call) {
    if ((call.calls("aten::matmul") || call.calls("aten::bmm")) && call.inputs.size() == 2) {
      AttentionMatcher(fuser, call).run();
    }
  });
}

}  // namespace rl::passes
