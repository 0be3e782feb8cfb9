#include "passes/pointwise_trace.h"

#include <algorithm>

#include "prims/call_state.h"
#include "prims/expression/elementwise.h"
#include "tensor/geometry.h"

namespace rl::passes {
namespace {

using prims::Term;

class Recorder final : public prims::Observer {
 public:
  Recorder(prims::Expression& expression, Span<Tensor> inputs) : expression_(expression) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      bindings_.push_back({inputs[i], expression.input(i, inputs[i].dtype())});
    }
  }

  void observe(const prims::Primitive& primitive, Operands inputs, Span<Tensor> results) override {
    // Memory that has just been made gets its term when it is written.
    if (inputs.empty() && primitive.name() == "empty") return;
    const auto* elementwise = dynamic_cast<const prims::Elementwise*>(&primitive);
    RL_CHECK(elementwise != nullptr, "{} is not elementwise", primitive.name());
    SmallVector<Term, 4> arguments;
    for (const Operand input : inputs.drop_front(primitive.writes_first_input() ? 1 : 0)) {
      arguments.push_back(term_of(input));
    }
    bindings_.push_back({results[0], expression_.splice(elementwise->expression(), arguments)});
    if (prims::needs_history(inputs)) {
      RL_CHECK(!primitive.writes_first_input(), "a write has a history of its own");
      RecordedStep& step = steps_.emplace_back(
          RecordedStep{elementwise->expression(), arguments, {}, bindings_.size() - 1});
      for (const Operand input : inputs)
        step.tracked.push_back(input->requires_grad() ? binding_of(input) : kUntracked);
    }
    if (results[0].dim() > 0) least_numel_ = std::min(least_numel_, results[0].numel());
  }

  /// The backward pass over the steps, as one expression for each input. It does the same
  /// arithmetic as that pass would, so that the two agree even where a zero meets an infinity.
  prims::Partials partials(const Tensor& result, size_t input_count) {
    const Term seed = expression_.input(input_count + 1, result.dtype());
    std::vector<std::optional<Term>> gradients(bindings_.size());
    gradients.at(binding_of(result)) = seed;
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
      if (!gradients[step->result]) continue;
      // Its gradient is summed before the step's own slope meets it, which an infinity shows.
      RL_CHECK(bindings_[step->result].tensor.numel() == result.numel(), "a step is broadcast");
      SmallVector<Term, 4> arguments = step->arguments;
      arguments.append({bindings_[step->result].term, *gradients[step->result]});
      for (size_t i = 0; i < step->tracked.size(); ++i) {
        if (step->tracked[i] == kUntracked) continue;
        const DType dtype = arguments[i].dtype();
        const auto partial = prims::partial_of(step->expression, i, step->tracked.size());
        const Term part = partial ? expression_.splice(*partial, arguments).to(dtype)
                                  : expression_.constant(0, dtype);
        std::optional<Term>& total = gradients[step->tracked[i]];
        total = total ? (*total + part).to(dtype) : part;
      }
    }
    prims::Partials found;
    for (size_t i = 0; i < input_count; ++i) {
      RL_CHECK(gradients[i] || !bindings_[i].tensor.requires_grad(),
               "an input is cut off from the result");
      std::optional<prims::Expression> partial;
      if (gradients[i]) partial.emplace(expression_).finish(*gradients[i]);
      found.add(std::move(partial), input_count);
    }
    return found;
  }

  Term term_of(const Tensor& tensor) {
    if (const size_t known = binding_of(tensor); known != kUntracked) return bindings_[known].term;
    RL_CHECK(tensor.is_wrapped_number() && tensor.has_data(), "an operand comes from elsewhere");
    return expression_.constant(Scalar::load(tensor.dtype(), tensor.data()), tensor.dtype());
  }

  int64_t least_numel() const { return least_numel_; }

 private:
  struct Binding {
    Tensor tensor;
    Term term;
  };

  static constexpr size_t kUntracked = SIZE_MAX;

  struct RecordedStep {
    prims::Expression expression;
    SmallVector<Term, 4> arguments;
    /// For each argument that requires a gradient, its binding.
    SmallVector<size_t, 4> tracked;
    size_t result;
  };

  size_t binding_of(const Tensor& tensor) const {
    for (size_t i = bindings_.size(); i-- > 0;) {
      if (bindings_[i].tensor.is(tensor)) return i;
    }
    return kUntracked;
  }

  prims::Expression& expression_;
  std::vector<RecordedStep> steps_;
  SmallVector<Binding, 16> bindings_;
  int64_t least_numel_ = INT64_MAX;
};

Tensor run_calls(Span<ir::Node*> calls, Span<ir::Var*> inputs, Span<Tensor> stand_ins) {
  SmallVector<const ir::Var*, 16> vars;
  SmallVector<Tensor, 16> tensors(stand_ins);
  for (const ir::Var* input : inputs) vars.push_back(input);
  for (const ir::Node* call : calls) {
    SmallVector<Value, 8> arguments;
    for (const ir::Var* input : call->inputs) {
      const size_t known = std::find(vars.begin(), vars.end(), input) - vars.begin();
      arguments.push_back(known < vars.size() ? Value(tensors[known]) : *ir::constant_of(input));
    }
    vars.push_back(call->output());
    tensors.push_back(call->op->call(arguments)[0].as_tensor());
  }
  return tensors.back();
}

}  // namespace

Tensor stand_in_for(const Tensor& tensor) {
  const Dims strides =
      tensor.state().is_relaid ? contiguous_strides(tensor.sizes()) : Dims(tensor.strides());
  Tensor stand_in(Storage::without_data(tensor.storage().bytes(), tensor.device()), tensor.dtype(),
                  tensor.sizes(), strides);
  stand_in.state().is_wrapped_number = tensor.is_wrapped_number();
  return stand_in;
}

std::optional<PointwiseTrace> trace_pointwise(Span<ir::Node*> calls, Span<ir::Var*> inputs,
                                              Span<Tensor> stand_ins) {
  PointwiseTrace trace;
  Recorder recorder(trace.expression, stand_ins);
  prims::CallState state = prims::call_state();
  state.observer = &recorder;
  const prims::CallScope scope(state);
  try {
    const Tensor result = run_calls(calls, inputs, stand_ins);
    const Term last = recorder.term_of(result);
    if (result.requires_grad()) {
      trace.partials = std::make_shared<prims::Partials>(recorder.partials(result, inputs.size()));
    }
    trace.expression.finish(last);
    trace.result = stand_in_for(result);
    trace.least_numel = recorder.least_numel();
    return trace;
  } catch (const Error&) {
    // The calls then run one by one, and fail in their own words if they must.
    return std::nullopt;
  }
}

std::string operator_list(Span<ir::Node*> calls) {
  std::string text;
  for (const ir::Node* call : calls) {
    const std::string& name = call->op->schema.name;
    text += (text.empty() ? "" : ", ") + name.substr(name.find("::") + 2);
  }
  return text;
}

}  // namespace rl::passes
