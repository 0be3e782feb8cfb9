// A library of operators, written for libtorch.

#include <ATen/Dispatch.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/autograd.h>
#include <torch/library.h>
#include <torch/script.h>

namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

template <typename Signature>
auto handle_of(const char* name) {
  return c10::Dispatcher::singleton().findSchemaOrThrow(name, "").typed<Signature>();
}

Tensor power(const Tensor& x, int64_t exponent, double scale) {
  static const auto op = handle_of<decltype(power)>("sample::power");
  return op.call(x, exponent, scale);
}

Tensor power_on_cpu(const Tensor& x, int64_t exponent, double scale) {
  const Tensor dense = x.contiguous();
  Tensor result = at::empty(x.sizes(), x.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "power", [&] {
    const scalar_t* from = dense.data_ptr<scalar_t>();
    scalar_t* to = result.data_ptr<scalar_t>();
    at::parallel_for(0, x.numel(), 16, [&](int64_t begin, int64_t end) {
      // Here, so that an error has to come back from another thread.
      TORCH_CHECK(exponent >= 0, "the exponent is ", exponent);
      for (const auto i : c10::irange(begin, end)) {
        to[i] = static_cast<scalar_t>(scale);
        for (int64_t k = 0; k < exponent; ++k) to[i] *= from[i];
      }
    });
  });
  return result;
}

struct Power : torch::autograd::Function<Power> {
  static Tensor forward(AutogradContext* context, const Tensor& x, int64_t exponent, double scale) {
    context->save_for_backward({x});
    context->saved_data["exponent"] = exponent;
    context->saved_data["scale"] = scale;
    const at::AutoDispatchBelowADInplaceOrView below;
    return power(x, exponent, scale);
  }
  static variable_list backward(AutogradContext* context, const variable_list& slopes) {
    const int64_t exponent = context->saved_data["exponent"].toInt();
    const double scale = context->saved_data["scale"].toDouble() * static_cast<double>(exponent);
    return {slopes[0] * power(context->get_saved_variables()[0], exponent - 1, scale), {}, {}};
  }
};

Tensor power_with_gradient(const Tensor& x, int64_t exponent, double scale) {
  return Power::apply(x, exponent, scale);
}

void add_to_memory(const Tensor& x, double amount) {
  for (const auto i : c10::irange(x.numel())) x.data_ptr<float>()[i] += static_cast<float>(amount);
}

std::tuple<std::vector<Tensor>, std::string, int64_t> mixed(
    at::TensorList parts, const std::optional<Tensor>& weight, at::IntArrayRef sizes,
    at::OptionalIntArrayRef dims, std::string_view label, const at::Scalar& shift,
    std::optional<at::ScalarType> dtype, std::array<bool, 2> flags) {
  std::vector<Tensor> results;
  for (const Tensor& part : parts) {
    results.push_back(
        ((weight ? part * *weight : part) + shift).view(sizes).sum(dims, false, dtype));
  }
  return {results, std::string(label) + "!", 2 * flags[0] + flags[1]};
}

}  // namespace

// Before the definitions, as in a library whose files are linked in that order.
TORCH_LIBRARY_IMPL(sample, CPU, library) {
  library.impl("power", TORCH_FN(power_on_cpu));
  library.impl("sample::add_", add_to_memory);
  library.impl("place", [](const Tensor&) -> std::string { return "cpu"; });
}
TORCH_LIBRARY_IMPL(sample, CUDA, library) {
  library.impl("place", [](const Tensor&) -> std::string { return "cuda"; });
}
TORCH_LIBRARY_IMPL(sample, Meta, library) {
  library.impl("power", [](const Tensor& x, int64_t, double) { return at::empty_like(x); });
}
TORCH_LIBRARY_IMPL(sample, CompositeExplicitAutograd, library) {
  library.impl("place", [](const Tensor&) -> std::string { return "elsewhere"; });
}
TORCH_LIBRARY_IMPL(sample, Autograd, library) { library.impl("power", &power_with_gradient); }

TORCH_LIBRARY(sample, library) {
  library.def("power(Tensor x, int exponent, *, float scale=1.) -> Tensor");
  library.def("add_(Tensor(a!) x, float amount) -> ()");
  library.def("add_briefly(Tensor! x,\n float amount) -> ()", add_to_memory);
  library.def("place(Tensor x) -> str", {at::Tag::pt2_compliant_tag});
  library.def("first(Tensor(a) x) -> Tensor(a)", [](const Tensor& x) { return x[0]; });
  library.def(
      "mixed(Tensor[] parts, Tensor? weight, int[] sizes, int[]? dims=None, str label='a', "
      "Scalar shift=0, ScalarType? dtype=None, bool[2] flags=[True, False]) -> (Tensor[], str, "
      "int)",
      mixed);
}

// Their schemas are inferred, and so say nothing of what they write.
TORCH_LIBRARY_FRAGMENT(sample, library) {
  library.def("add_unannounced", add_to_memory);
  library.def("same", [](Tensor x) { return x; });
  library.def("note", [](c10::List<int64_t> seen) { seen.push_back(7); });
  library.def("threads", []() -> int64_t { return at::get_num_threads(); });
  library.def("keeps_history", [] { return at::GradMode::is_enabled(); });
}

static const auto older =
    torch::RegisterOperators("older::twice", [](const Tensor& x) {
      return x * 2;
    }).op("older::sum(int a, int b=2) -> int", [](int64_t a, int64_t b) { return a + b; });
