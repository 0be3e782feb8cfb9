#include "prims/autograd/backward.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/text.h"
#include "prims/autograd/tape.h"
#include "prims/call_state.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/sparse.h"

namespace rl::prims {
namespace {

Tensor sum_of_gradients(const Tensor& total, const Tensor& more) {
  if (!total.defined()) return more;
  return map([](Term a, Term b) { return (a + b).to(a.dtype()); }, total, more);
}

Tensor seed_for(const Tensor& output, const Tensor& given) {
  for (const Tensor& each : {output, given}) check_not_sparse(each, "the start of a backward pass");
  if (!given.defined()) {
    RL_CHECK(!is_complex(output.dtype()), "a complex output needs grad_outputs");
    RL_CHECK(output.numel() == 1, "an output of shape {} is not a scalar, so it needs grad_outputs",
             to_string(output.sizes()));
    return full(output.sizes(), 1, output.dtype(), output.device());
  }
  RL_CHECK(given.sizes() == output.sizes(),
           "a gradient of shape {} does not match its output's shape {}", to_string(given.sizes()),
           to_string(output.sizes()));
  return convert_element_type(given, output.dtype());
}

class Backpropagation {
 public:
  struct Visit {
    Ref<Step> step;
    /// Its gradient is wanted for its own sake, and so is kept.
    bool is_target = false;
    bool leads_to_target = false;
    Tensor gradient = {};
    /// Nothing else has the memory of the gradient, which is contiguous.
    bool owns_gradient = false;
    /// In place of `gradient`, for a step with a joint rule.
    PooledVector<Tensor> result_gradients = {};
  };

  explicit Backpropagation(const BackwardPass& pass) : pass_(pass) {
    RL_CHECK(pass.outputs.size() == pass.output_gradients.size(),
             "got {} outputs, but {} gradients for them", pass.outputs.size(),
             pass.output_gradients.size());
    for (size_t i = 0; i < pass.outputs.size(); ++i) {
      const Ref<Step> history = history_of(pass.outputs[i]);
      RL_CHECK(history, "output {} does not require a gradient, and so has none to give", i);
      reach(history);
    }
    // `order_` grows as it is read.
    for (size_t next = 0; next != order_.size();) {
      for (const Ref<Step>& input : order_[next++]->step->inputs) reach(input);
    }
    std::sort(order_.begin(), order_.end(),
              [](const Visit* a, const Visit* b) { return a->step->sequence < b->step->sequence; });
  }

  Span<Visit*> visits() const { return order_; }
  /// Null if the outputs do not depend on the step.
  Visit* find(const Ref<Step>& step) {
    const auto found = visits_.find(step.get());
    return found == visits_.end() ? nullptr : &found->second;
  }

  void run() {
    for (Visit* visit : order_) {
      const auto& inputs = visit->step->inputs;
      visit->leads_to_target = std::any_of(
          inputs.begin(), inputs.end(), [&](const Ref<Step>& input) { return is_wanted(input); });
    }
    for (size_t i = 0; i < pass_.outputs.size(); ++i) {
      add_to(history_of(pass_.outputs[i]), seed_for(pass_.outputs[i], pass_.output_gradients[i]));
    }
    for (size_t i = order_.size(); i-- > 0;) {
      Visit& visit = *order_[i];
      // A joint rule may give no gradient at all.
      const bool is_reached = visit.gradient.defined() || !visit.result_gradients.empty();
      if (visit.leads_to_target && is_reached) propagate(visit);
      if (!visit.is_target) visit.gradient = {};
    }
  }

 private:
  void reach(const Ref<Step>& step) {
    if (!step) return;
    const auto [place, is_new] = visits_.try_emplace(step.get(), Visit{step});
    if (is_new) order_.push_back(&place->second);
  }

  bool is_wanted(const Ref<Step>& step) {
    const Visit* visit = find(step);
    return visit != nullptr && (visit->is_target || visit->leads_to_target);
  }

  void add_to(const Ref<Step>& step, const Tensor& gradient) {
    Visit& visit = *find(step);
    visit.gradient = sum_of_gradients(visit.gradient, gradient);
    visit.owns_gradient = false;
  }

  /// So that many slices of one tensor do not each cost all of it, even if each is taken from a
  /// reshaping of its own.
  void add_part(const Step& step, const Tensor& gradient, Span<Tensor> saved) {
    SmallVector<const Derivative*, 4> reshapings;
    Visit* visit = find(step.inputs[0]);
    for (; visit->step->derivative.only_reshapes && !visit->is_target;
         visit = find(visit->step->inputs[0]))
      reshapings.push_back(&visit->step->derivative);
    if (!visit->gradient.defined()) {
      visit->gradient = step.derivative.rule(gradient, 0, saved);
      for (const Derivative* each : reshapings)
        visit->gradient = each->rule(visit->gradient, 0, {});
    } else {
      if (!visit->owns_gradient)
        visit->gradient = clone(visit->gradient, MemoryFormat::kContiguous);
      step.derivative.accumulate(visit->gradient, gradient, saved);
    }
    visit->owns_gradient = true;
  }

  static void add_to_result(Visit& work, size_t number, const Tensor& gradient) {
    PooledVector<Tensor>& totals = work.result_gradients;
    if (totals.size() <= number) totals.resize(number + 1);
    totals[number] = sum_of_gradients(totals[number], gradient);
  }

  void propagate_jointly(Visit& visit, Span<Tensor> saved) {
    const Step& step = *visit.step;
    SmallVector<bool, 8> wanted;
    for (const Ref<Step>& input : step.inputs) wanted.push_back(is_wanted(input));
    const SmallVector<Tensor, 2> gradients =
        step.derivative.joint({visit.step, visit.result_gradients, wanted, saved});
    visit.result_gradients.clear();
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i] && gradients[i].defined()) add_to(step.inputs[i], gradients[i]);
    }
  }

  void propagate_singly(const Step& step, const Tensor& gradient, Span<Tensor> saved) {
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      if (!is_wanted(step.inputs[i])) continue;
      if (step.inputs[i]->derivative.joint) {
        add_to_result(*find(step.inputs[i]), step.derivative.result_number, gradient);
      } else if (i == 0 && step.derivative.accumulate && !pass_.create_graph) {
        add_part(step, gradient, saved);
      } else {
        add_to(step.inputs[i], step.derivative.rule(gradient, i, saved));
      }
    }
  }

  void propagate(Visit& visit) {
    Deadline::check();
    const Ref<Step>& history = visit.step;
    Step& step = *history;
    SmallVector<Tensor, 2> saved = step.derivative.saved;
    RL_CHECK(saved.size() == step.versions.size(),
             "an earlier backward pass has freed this graph: give that one retain_graph=True");
    for (size_t i = 0; i < saved.size(); ++i) {
      RL_CHECK(!saved[i].defined() || saved[i].storage().version() == step.versions[i],
               "{} is needed for a gradient, but has been modified in place", describe(saved[i]));
    }
    if (step.derivative.saves_result && pass_.create_graph) {
      // On a handle of its own, or the step would keep itself alive.
      saved.back() = detached(saved.back());
      set_history(saved.back(), history);
    }
    if (step.derivative.joint) {
      propagate_jointly(visit, saved);
    } else {
      propagate_singly(step, visit.gradient, saved);
    }
    if (!pass_.retain_graph) step.derivative.saved.clear();
  }

  const BackwardPass& pass_;
  PooledMap<const Step*, Visit> visits_;
  PooledVector<Visit*> order_;
};

CallState state_for(const BackwardPass& pass) {
  CallState state = call_state();
  state.precision = Precision::kFloat32;
  state.grad_enabled = pass.create_graph;
  return state;
}

}  // namespace

PooledVector<Tensor> gradients_of(const BackwardPass& pass, Span<Tensor> inputs) {
  const CallScope scope(state_for(pass));
  Backpropagation propagation(pass);
  PooledVector<Backpropagation::Visit*> targets;
  for (const Tensor& input : inputs) {
    RL_CHECK(requires_grad(input), "input {} does not require a gradient", targets.size());
    targets.push_back(propagation.find(history_of(input)));
    if (targets.back() != nullptr) targets.back()->is_target = true;
  }
  propagation.run();
  PooledVector<Tensor> gradients(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    // A copy, since one gradient may have reached several inputs, or be the caller's own.
    if (targets[i] != nullptr && targets[i]->gradient.defined())
      gradients[i] = gradient_like(inputs[i], clone(targets[i]->gradient));
  }
  return gradients;
}

void accumulate_gradients(const BackwardPass& pass) {
  const CallScope scope(state_for(pass));
  Backpropagation propagation(pass);
  for (Backpropagation::Visit* visit : propagation.visits())
    visit->is_target = !visit->step->gradient.expired();
  propagation.run();
  for (const Backpropagation::Visit* visit : propagation.visits()) {
    const std::shared_ptr<Tensor> place = visit->step->gradient.lock();
    if (!visit->is_target || !place || !visit->gradient.defined()) continue;
    Tensor& kept = *place;
    if (!kept.defined()) {
      kept = clone(visit->gradient, MemoryFormat::kContiguous);
    } else if (pass.create_graph) {
      kept = sum_of_gradients(kept, visit->gradient);
    } else {
      copy_into(kept, sum_of_gradients(kept, visit->gradient));
    }
    visit->step->plain_gradient = requires_grad(kept) ? nullptr : place;
  }
}

}  // namespace rl::prims
