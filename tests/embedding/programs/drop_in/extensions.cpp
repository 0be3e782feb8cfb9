// Uses operators.cpp and gradients of its own. extensions.txt is what the libtorch build prints.

#include <ATen/Parallel.h>
#include <torch/script.h>

#include "show.h"

namespace {

using torch::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::Function;
using torch::autograd::grad;
using torch::autograd::variable_list;

Tensor leaf() { return torch::tensor({0.5, 1.0, 2.0}).requires_grad_(); }

void operators_in_a_model(const std::string& folder) {
  torch::jit::Module model = torch::jit::load(folder + "/extended.pt");
  for (const char* name : {"kernels", "writes", "aliases", "kinds", "forces"}) {
    // Often enough for the calls to be optimized and replayed.
    for (int call = 1; call <= 3; ++call) {
      const torch::IValue result = model.run_method(name, leaf().detach() / call);
      for (const auto& each : result.toTupleRef().elements()) {
        each.isTensor() ? put(each.toTensor()) : put(each);
      }
      say(name);
    }
  }
}

void operators_by_name() {
  auto& dispatcher = c10::Dispatcher::singleton();
  const auto power = dispatcher.findSchemaOrThrow("sample::power", "")
                         .typed<Tensor(const Tensor&, int64_t, double)>();
  const Tensor x = leaf();
  const Tensor first = grad({power.call(x, 3, 2).sum()}, {x}, {}, true, true)[0];
  say(first, grad({first.sum()}, {x})[0], power.call(x.to(torch::kHalf) / 3, 3, 1));
  say(power.call(x.to(torch::kMeta), 2, 1).sizes(), power.call(torch::ones(999), 2, 2).sum());
  say(fails<c10::Error>([&] { power.call(x, -1, 1); }),
      fails([&] { power.call(x.to(torch::kInt), 1, 1); }),
      dispatcher.findSchema({"sample::power", "other"}).has_value(),
      power.schema().arguments()[2].name());

  torch::jit::Stack stack{1, x.to(torch::kMeta)};
  dispatcher.findSchemaOrThrow("sample::place", "").callBoxed(&stack);
  say(stack.size(), stack.back());

  const Tensor saved = x.detach().clone();
  const Tensor product = (x * saved).sum();
  dispatcher.findSchemaOrThrow("aten::add_", "Tensor")
      .typed<Tensor&(Tensor&, const Tensor&, const at::Scalar&)>()
      .call(const_cast<Tensor&>(saved), x.detach(), 2)
      .neg_();
  say(saved, fails([&] { product.backward(); }));
  dispatcher.findSchemaOrThrow("sample::add_briefly", "")
      .typed<void(const Tensor&, double)>()
      .call(saved, 1);
  say(saved);
}

/// Gives exp(a), a * b and the order of a.
struct Several : Function<Several> {
  static variable_list forward(AutogradContext* context, const Tensor& a, bool makes_zeros,
                               const std::optional<Tensor>& b) {
    const Tensor grown = a.exp(), order = a.argsort().to(torch::kFloat);
    context->save_for_backward({a, *b, grown, Tensor()});
    context->mark_non_differentiable({order});
    context->set_materialize_grads(makes_zeros);
    return {grown, a * *b, order};
  }
  static variable_list backward(AutogradContext* context, variable_list slopes) {
    const variable_list saved = context->get_saved_variables();
    say("backward", context->needs_input_grad(0), context->needs_input_grad(1), slopes[1].defined(),
        saved[3].defined(), torch::GradMode::is_enabled());
    if (!slopes[1].defined()) return {slopes[0] * saved[2], {}, {}};
    return {slopes[0] * saved[2] + slopes[1] * saved[1], {}, slopes[1] * saved[0]};
  }
};

void several_results() {
  const Tensor a = leaf(), b = torch::tensor({3.0}, torch::kDouble).requires_grad_();
  const variable_list results = Several::apply(a, true, std::optional(b));
  say(results[0].requires_grad(), results[2].requires_grad(), results[0].is_leaf());
  const Tensor total = results[0].sum() + results[1].sum() + results[0].sum();
  const Tensor first = grad({total}, {a}, {}, true, true)[0];
  say(first, grad({first.sum()}, {a}, {}, true)[0]);
  total.backward();
  say(a.grad(), b.grad(), fails([&] { total.backward(); }));

  const Tensor unused = leaf();
  Several::apply(a, false, std::optional(unused * 2))[0].sum().backward();
  say(a.grad(), unused.grad());
  const variable_list spoiled = Several::apply(a, true, std::optional(b));
  spoiled[0].add_(1);
  say(fails([&] { spoiled[1].sum().backward(); }));
  const torch::NoGradGuard no_history;
  say(Several::apply(a, true, std::optional(b))[0].requires_grad());
}

struct InPlace : Function<InPlace> {
  static Tensor forward(AutogradContext* context, const Tensor& x) {
    context->mark_dirty({x.exp_()});
    context->save_for_backward({x});
    return x;
  }
  static variable_list backward(AutogradContext* context, variable_list slopes) {
    return {slopes[0] * context->get_saved_variables()[0]};
  }
};

/// Returns its input. `plan` says how many gradients to give, and how often to repeat the first.
struct Reversed : Function<Reversed> {
  static Tensor forward(AutogradContext* context, const Tensor& x, std::vector<int64_t> plan) {
    context->saved_data["plan"] = plan;
    return x;
  }
  static variable_list backward(AutogradContext* context, variable_list slopes) {
    const std::vector<int64_t> plan = context->saved_data["plan"].toIntVector();
    variable_list gradients(static_cast<size_t>(plan[0]));
    gradients[0] = -slopes[0].repeat({plan[1], plan[2]});
    return gradients;
  }
};

void writes_and_mistakes() {
  const Tensor x = leaf(), y = x * 2;
  say(InPlace::apply(y).is_same(y));
  say(grad({y.sum()}, {x})[0]);
  const Tensor z = x * 1;
  InPlace::apply(z.slice(0, 1));
  say(z, grad({z.sum()}, {x})[0], fails([] { InPlace::apply(leaf()); }));
  const auto slope = [&](std::vector<int64_t> plan) {
    return grad({Reversed::apply(x, plan).sum()}, {x})[0];
  };
  say(slope({2, 1, 1}), slope({4, 5, 1}), x.is_leaf(), fails([&] {
        slope({1, 1, 1});
      }),
      fails([&] {
        slope({2, 1, 2});
      }));
}

void threads() {
  at::set_num_threads(3);
  std::vector<int64_t> totals(static_cast<size_t>(at::get_num_threads()));
  at::parallel_for(5, 1005, 10, [&](int64_t begin, int64_t end) {
    const Tensor numbers = torch::arange(begin, end);
    totals.at(static_cast<size_t>(at::get_thread_num())) += numbers.sum().item<int64_t>();
  });
  const auto count = [](int64_t begin, int64_t end, int64_t start) { return start + end - begin; };
  say(std::accumulate(totals.begin(), totals.end(), int64_t{0}), at::in_parallel_region(),
      at::parallel_reduce(0, 100, 7, int64_t{0}, count, std::plus<>()), fails<std::range_error>([] {
        at::parallel_for(0, 99, 1, [](int64_t, int64_t end) {
          if (end == 99) throw std::range_error("the last");
        });
      }));
}

void on_two_gpus() {
  const auto fresh = [] { return torch::empty({1}, torch::kCUDA); };
  {
    const c10::DeviceGuard second{torch::Device("cuda:1")};
    c10::OptionalDeviceGuard inner;
    say(fresh().device(), torch::ones(1).cuda().device());
    std::thread([&] { say(fresh().device()); }).join();
    inner.reset_device(torch::Device("cuda:0"));
    say(fresh().device(), fails([&] { inner.reset_device(torch::Device("cuda:2")); }));
  }
  const auto place = c10::Dispatcher::singleton().findSchemaOrThrow("sample::place", "");
  say(fresh().device(), place.typed<std::string(const Tensor&)>().call(fresh()));
}

}  // namespace

int main(int /*count*/, char** words) {
  if (words[1] == std::string("gpus")) return on_two_gpus(), 0;
  operators_in_a_model(words[1]);
  operators_by_name();
  several_results();
  writes_and_mistakes();
  threads();
}
