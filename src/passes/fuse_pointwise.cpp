#include <algorithm>
#include <array>
#include <mutex>

#include "passes/fuser.h"
#include "passes/layout_kernel.h"
#include "passes/passes.h"
#include "passes/pointwise_trace.h"
#include "prims/call_state.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::passes {
namespace {

using ir::Node;
using ir::Var;

constexpr size_t kMostCalls = 32;
/// All the inputs of a chain are alive at once, though a running sum needs only two at a time.
constexpr int kMostComputedInputs = 6;

bool is_tracked(const Tensor& tensor) {
  return prims::requires_grad(tensor) && prims::call_state().grad_enabled;
}

/// What the graph around a chain allows its kernel.
struct Liberties {
  /// Nothing writes its inputs or results, so a backward pass may compute the steps again.
  bool keeps_inputs_for_gradients = false;
  /// The inputs that were made for it alone, as bits.
  uint64_t dying_inputs = 0;
};

/// How the calls run for inputs of one description.
struct Plan final : RefCounted {
  bool suits(Operands inputs) const {
    return std::equal(
        stand_ins.begin(), stand_ins.end(), inputs.begin(), [](const Tensor& known, Operand input) {
          return known.dtype() == input->dtype() && known.sizes() == input->sizes() &&
                 (is_relaid(input) ? known.is_contiguous() : known.strides() == input->strides()) &&
                 known.device() == input->device() && known.requires_grad() == is_tracked(input) &&
                 known.is_wrapped_number() == input->is_wrapped_number();
        });
  }

  SmallVector<Tensor, 4> stand_ins;
  /// Nothing if they must run one by one.
  std::optional<PointwiseTrace> trace;
};

class PointwiseKernel final : public LayoutKernel {
 public:
  PointwiseKernel(Span<Node*> calls, Span<Var*> inputs, Liberties liberties)
      : LayoutKernel(operator_list(calls)), calls_(calls), inputs_(inputs), liberties_(liberties) {}

 private:
  Tensor compute(const ops::Call& call) const override {
    SmallVector<Operand, 8> inputs;
    for (uint32_t i = 0; i < call.input_count; ++i) inputs.push_back(call.input(i).as_tensor());
    const bool has_history = prims::needs_history(inputs);
    if (has_history && !suits_gradients(inputs)) return {};
    const Ref<Plan> plan = plan_for(inputs);
    if (!plan->trace) return {};

    const Tensor& like = plan->trace->result;
    const bool stays_relaid = relays() && like.is_contiguous() &&
                              std::any_of(inputs.begin(), inputs.end(), [&](Operand input) {
                                return is_relaid(input) && input->dim() == like.dim();
                              });
    const bool straightens = has_hidden_strides() && !has_history && !like.is_contiguous();
    const Dims strides = stays_relaid  ? channels_last_strides(like.sizes())
                         : straightens ? contiguous_strides(like.sizes())
                                       : Dims(like.strides());
    Tensor result = has_history ? Tensor() : reusable_input(inputs, *plan->trace, strides);
    if (!result.defined())
      result = prims::Placement::of(inputs).allocate(like.sizes(), strides, like.dtype());
    if (has_history) return with_history(result, *plan->trace, inputs);
    prims::evaluate_into(result, plan->trace->expression, inputs);
    result.state().is_relaid = false;
    if (stays_relaid) present_as_contiguous(result);
    return result;
  }

  bool suits_gradients(Operands inputs) const {
    return liberties_.keeps_inputs_for_gradients && std::ranges::none_of(inputs, [](Operand input) {
             return is_relaid(input) || is_complex(input->dtype());
           });
  }

  static Tensor with_history(const Tensor& result, const PointwiseTrace& trace, Operands inputs) {
    {
      prims::CallState untracked = prims::call_state();
      untracked.grad_enabled = false;
      const prims::CallScope scope(untracked);
      prims::evaluate_into(result, trace.expression, inputs);
    }
    if (!trace.partials) return result;
    return prims::with_derivative(result, inputs,
                                  prims::derivative_from(trace.partials, inputs, result));
  }

  /// An input that nothing else can see, and that lies as the result must. Undefined if none does.
  Tensor reusable_input(Operands inputs, const PointwiseTrace& trace, Ints strides) const {
    // Smaller ones stay in the first cache anyway.
    constexpr int64_t kFewestReused = 4096;
    // If a step failed, the calls would need their inputs again.
    const auto may_fail = [](const prims::Expression::Node& node) {
      return is_integer(node.dtype);
    };
    if (trace.result.numel() < kFewestReused ||
        std::ranges::any_of(trace.expression.nodes(), may_fail))
      return {};
    for (size_t i = 0; i < inputs.size() && i < 64; ++i) {
      const Tensor& input = inputs[i];
      if ((liberties_.dying_inputs >> i & 1) != 0 && input.state().is_unique() &&
          input.storage().is_unique() && !input.state().base && !input.requires_grad() &&
          input.has_data() && input.offset() == 0 && input.dtype() == trace.result.dtype() &&
          input.device() == trace.result.device() && input.sizes() == trace.result.sizes() &&
          input.strides() == strides) {
        return input;
      }
    }
    return {};
  }

  Ref<Plan> plan_for(Operands inputs) const {
    const std::lock_guard lock(mutex_);
    for (const Ref<Plan>& plan : plans_) {
      if (plan && plan->suits(inputs)) return plan;
    }
    Ref<Plan> plan = make_ref<Plan>();
    for (const Operand input : inputs) {
      plan->stand_ins.push_back(stand_in_for(input));
      plan->stand_ins.back().state().requires_grad = is_tracked(input);
    }
    plan->trace = trace_pointwise(calls_, inputs_, plan->stand_ins);
    // A small step that is broadcast later would be computed again for every element.
    constexpr int64_t kSmall = 1024;
    if (plan->trace && plan->trace->result.numel() > kSmall &&
        plan->trace->least_numel < plan->trace->result.numel() / 2) {
      plan->trace.reset();
    }
    return plans_[next_plan_++ % plans_.size()] = plan;
  }

  SmallVector<Node*, 8> calls_;
  ir::Vars inputs_;
  Liberties liberties_;
  mutable std::mutex mutex_;
  mutable std::array<Ref<Plan>, 4> plans_;
  mutable size_t next_plan_ = 0;
};

bool is_tensor(const Var* var) { return var->type->is(TypeKind::kTensor); }

/// Numbers become part of the expression, so they must be constants.
bool is_fusable(const Fuser& fuser, const Node& call) {
  return fuser.is_pure_pointwise(call) &&
         std::any_of(call.inputs.begin(), call.inputs.end(), is_tensor) &&
         std::all_of(call.inputs.begin(), call.inputs.end(), [](const Var* input) {
           const Value* constant = ir::constant_of(input);
           return is_tensor(input) ||
                  (constant != nullptr && (constant->is_none() || !ir::is_mutable(*input->type)));
         });
}

/// The tensors that `calls` take from elsewhere.
ir::Vars chain_inputs(Span<Node*> calls) {
  ir::Vars inputs;
  for (const Node* call : calls) {
    for (Var* input : call->inputs) {
      if (is_tensor(input) && std::count(calls.begin(), calls.end(), input->producer) == 0 &&
          std::count(inputs.begin(), inputs.end(), input) == 0) {
        inputs.push_back(input);
      }
    }
  }
  return inputs;
}

bool holds_too_much(Span<Node*> calls) {
  const ir::Vars inputs = chain_inputs(calls);
  return std::count_if(inputs.begin(), inputs.end(), [](const Var* input) {
           return ir::constant_of(input) == nullptr;
         }) > kMostComputedInputs;
}

/// `last`, and every fusable call whose result only those use.
SmallVector<Node*, 8> calls_leading_to(const Fuser& fuser, Node& last) {
  SmallVector<Node*, 8> calls{&last};
  const auto is_member = [&](const Node* node) {
    return std::count(calls.begin(), calls.end(), node) > 0;
  };
  for (size_t i = 0; i < calls.size(); ++i) {
    for (const Var* input : calls[i]->inputs) {
      Node* maker = input->producer;
      const Span<Node*> users = fuser.users(input);
      if (calls.size() < kMostCalls && fuser.is_available(maker, last) && !is_member(maker) &&
          is_fusable(fuser, *maker) && users.size() <= kMostCalls &&
          std::all_of(users.begin(), users.end(), is_member) &&
          fuser.can_sink(*maker, last, calls)) {
        calls.push_back(maker);
        if (holds_too_much(calls)) calls.pop_back();
      }
    }
  }
  std::sort(calls.begin(), calls.end(),
            [&](const Node* a, const Node* b) { return fuser.position(*a) < fuser.position(*b); });
  return calls;
}

/// Whether the graph takes gradients itself, and only first ones. A host may write an input before
/// its own backward pass, and the derivative of a fused gradient would differ from that of its
/// steps where a mask hides a NaN.
bool takes_first_derivatives(const ir::Graph& graph) {
  bool takes_any = false;
  bool may_take_more = false;
  ir::for_each_node(graph.body(), [&](const Node& node) {
    const auto flag =
        node.is(ir::Kind::kOperator) ? node.op->schema.find_argument("create_graph") : std::nullopt;
    const Value* given = flag ? ir::constant_of(node.inputs[*flag]) : nullptr;
    takes_any |= flag.has_value();
    may_take_more |= (flag && (given == nullptr || given->is_identical(true))) ||
                     node.is(ir::Kind::kCall) || node.is(ir::Kind::kFork) ||
                     node.is(ir::Kind::kCallMethod);
  });
  return takes_any && !may_take_more;
}

Liberties liberties_of(const Fuser& fuser, Span<Node*> calls, Span<Var*> inputs) {
  const ir::AliasAnalysis& aliases = fuser.aliases();
  const auto is_member = [&](const Node* node) { return std::ranges::count(calls, node) > 0; };
  const auto is_written = [&](const Var* var) {
    return aliases.is_written(var) || (aliases.is_outside(var) && ir::constant_of(var) == nullptr &&
                                       (aliases.outside_writes() & ir::kTensors) != 0);
  };
  Liberties liberties;
  liberties.keeps_inputs_for_gradients =
      calls.size() > 1 && std::ranges::none_of(inputs, is_written) &&
      std::ranges::none_of(calls, [&](const Node* call) { return is_written(call->output()); });
  for (size_t i = 0; i < inputs.size() && i < 64; ++i) {
    const Node* maker = inputs[i]->producer;
    const bool is_fresh =
        maker != nullptr && (maker->is(ir::Kind::kFused) ||
                             (maker->is(ir::Kind::kOperator) && !aliases.is_outside(inputs[i])));
    if (is_fresh && fuser.in_one_stage(*maker, *calls.back()) &&
        std::ranges::all_of(fuser.users(inputs[i]), is_member)) {
      liberties.dying_inputs |= uint64_t{1} << i;
    }
  }
  return liberties;
}

}  // namespace

void fuse_pointwise(ir::Graph& graph) {
  Fuser fuser(graph);
  const bool fuses_gradients = takes_first_derivatives(graph);
  fuser.for_each_call(true, [&](Node& last) {
    if (!is_fusable(fuser, last)) return;
    const SmallVector<Node*, 8> calls = calls_leading_to(fuser, last);
    const ir::Vars inputs = chain_inputs(calls);
    Liberties liberties = liberties_of(fuser, calls, inputs);
    liberties.keeps_inputs_for_gradients &= fuses_gradients;
    // Even one call gains: it skips promotion, keeps a layout, and writes in place without a copy.
    fuser.fuse(calls, inputs, std::make_shared<PointwiseKernel>(calls, inputs, liberties));
  });
}

}  // namespace rl::passes
