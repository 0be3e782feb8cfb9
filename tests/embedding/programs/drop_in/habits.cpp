// Builds against libtorch and against rushlight, and must print the same. habits.txt is what the
// libtorch build prints.

#include <ATen/Parallel.h>
#include <c10/core/DeviceGuard.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/script.h>
#include <torch/torch.h>
#include <torch/version.h>

namespace {

using torch::IValue;
using torch::Tensor;

template <typename... Parts>
void say(const Parts&... parts) {
  ((std::cout << parts << ' '), ...);
  std::cout << '\n';
}

void show(const Tensor& tensor) {
  std::cout << tensor.scalar_type() << ' ' << tensor.sizes();
  const Tensor flat = tensor.detach().to(torch::kDouble).flatten();
  for (int64_t i = 0; i < flat.numel(); ++i) std::cout << ' ' << flat[i].item<double>();
  std::cout << '\n';
}

template <typename Work>
bool fails(const Work& work) {
  try {
    work();
    return false;
  } catch (const std::exception&) {
    return true;
  }
}

template <typename... Types>
void narrowings(const c10::Scalar& number) {
  say(number, fails([&] { number.to<Types>(); })...);
}

template <typename... Types>
void vectors() {
  say(torch::tensor(std::vector<Types>{1, 2}).dtype()...);
}

void numbers() {
  for (const c10::Scalar& number :
       std::vector<c10::Scalar>{200, -200, -256, 70000, -1.5, 3e10, 1e300, NAN, INFINITY, true}) {
    narrowings<bool, uint8_t, int8_t, int16_t, int, int64_t, at::Half, float, double>(number);
  }
  say(fails([] { torch::tensor({int64_t{1} << 40}).item<int>(); }));
  vectors<uint8_t, int8_t, int16_t, int, int64_t, float, double>();
  show(torch::tensor({{{1, 2}}, {{3, 4}}}));
  show(torch::tensor({true, false}));
  show(torch::tensor(uint8_t{7}));
  say(torch::tensor({0.1}, torch::kDouble).item<double>() == 0.1, torch::tensor({}).sizes());
  for (const float number : {0.F, -0.1F, 1e-7F, 2049.F, 65519.F, 65520.F, 1e-40F, INFINITY}) {
    say(at::Half(number).x, at::BFloat16(number).x, static_cast<float>(at::Half(number)));
  }
  say(static_cast<float>(torch::full({1}, 1.5, torch::kHalf).data_ptr<at::Half>()[0]));
  const Tensor none;
  say(none.numel(), none.dim(), none.sizes(), none.scalar_type(), none.is_cuda(), none.is_cpu(),
      none.requires_grad(), none.is_same(Tensor()), none.is_contiguous(), IValue(none).isTensor(),
      fails([&] { none.device(); }), none);
  for (int code = 0; code <= static_cast<int>(c10::kPrivateUse1); ++code) {
    std::cout << static_cast<c10::DeviceType>(code) << ' ';
  }
  say(static_cast<int>(torch::Device("meta").type()), torch::Device(torch::kMPS, 0));
  say(fails([] { TORCH_CHECK(1 > 2); }), fails([] { TORCH_CHECK(true, "never ", 1); }));
}

void operators() {
  const Tensor x = torch::arange(6, torch::kFloat).view({2, 3}).square();
  const Tensor picks = torch::tensor({1, 0});
  show(torch::sub(x, x, 3).sum({0}, true, torch::kDouble));
  show(x.var(0) + x.var(0, false) + x.std({0}, true, true) + torch::var(x, false));
  show(x.div(4, "floor") + x.clamp({}, 5) + x.where(x > 3, -x) + x % 3);
  show(~(x > 1) ^ ((x > 4) | (x == 0)));
  show(torch::einsum("ij,kj->ik", {x, x}).index_add(0, picks, torch::eye(2), 2));
  show(torch::conv2d(x.view({1, 1, 2, 3}), torch::ones({1, 1, 2, 2}), {}, 1, 1));
  show(torch::real(torch::fft::rfft(x, 4)));
  show(torch::linalg_vector_norm(x, 1, 1) + torch::special::expit(x[0][0]));
  show(std::get<2>(torch::unique_consecutive(picks, false, true)));
  show(x.new_full({1}, 2, torch::kInt) + torch::randperm(1) + torch::randint(1, {1}));
  show(x.index(c10::List<c10::optional<Tensor>>({c10::optional<Tensor>(), picks})));
  show(x.view(torch::kInt).gt(0).cumsum(1).roll(1, 1));
  Tensor out = torch::empty({0});
  Tensor places = torch::empty({0}, torch::kLong);
  say(&torch::mul_out(out, x, x).add_(1) == &out, torch::result_type(picks, 0.5));
  show(out);
  Tensor most = torch::empty({0});
  torch::max_out(most, places, x, 1);
  show(places);
  say(torch::ones({1, 2, 2, 2}).contiguous(at::MemoryFormat::ChannelsLast).strides(),
      torch::zeros_like(x, torch::requires_grad()).requires_grad());

  namespace F = torch::nn::functional;
  show(F::pad(x, F::PadFuncOptions({1, 1}).mode(torch::kReflect)));
  show(F::normalize(x) + F::softmax(x, 1) + F::relu(x));
  show(F::interpolate(x.unsqueeze(0), F::InterpolateFuncOptions()
                                          .size(std::vector<int64_t>{2})
                                          .mode(torch::kLinear)
                                          .align_corners(true)));
  show(F::avg_pool1d(F::max_pool1d(x, F::MaxPool1dFuncOptions(2).stride(1)),
                     F::AvgPool1dFuncOptions(2)));
  show(F::conv1d(x, torch::ones({1, 2, 2}), F::Conv1dFuncOptions().padding(1)));
  show(torch::nn::utils::rnn::pad_sequence({x[0], x[1].slice(0, 1)}, true, -1));
  const auto packed =
      torch::nn::utils::rnn::pack_padded_sequence(x, picks.flip(0) + 1, true, false);
  show(packed.data());
  show(std::get<0>(torch::nn::utils::rnn::pad_packed_sequence(packed, true, -1, 3)));
}

void printing() {
  const Tensor x = torch::arange(1, 5, torch::kDouble);
  for (const Tensor& each :
       {x[0] / 3, x[1], x.to(torch::kInt), x / 3, x / 7e3, x * 1e10, x.pow(12) / 7,
        (x / 7e3).view({2, 2}), x.view({2, 1, 2}) / 8, x.view({2, 2, 1, 1}), x.repeat({2, 4}) / 3,
        x.repeat({1, 2, 4}) / 3e3, x.slice(0, 0, 0), x > 2}) {
    std::cout << each << '\n';
  }
}

void containers(torch::jit::Module& model) {
  for (const IValue& name : model.attr("names").toListRef()) say(name.toStringRef());
  const std::vector<IValue>& pair = model.attr("pair").toTuple()->elements();
  const std::string& text = model.attr("pair").toTupleRef().elements()[1].toStringRef();
  c10::List<int64_t> log = model.attr("log").toIntList();
  log.push_back(5);
  c10::List<int64_t> seen;
  c10::Dict<std::string, double> table;
  model.run_method("record", seen, table);
  log[0] = 7;
  say(pair[0].toInt(), text, log.vec()[1], seen.get(0), table.at("size"), model.run_method("sum"));
  model.run_method("restart");
  log.push_back(1);
  say(log.size(), model.attr("log").toIntList().size(), IValue(c10::List<double>()).isDoubleList());
  const IValue shared(seen);
  seen.clear();
  say(shared.toListRef().size(), shared.tagKind(), table.insert("size", 0).second);
  say(table.erase("size"));
  const IValue again = torch::pickle_load(torch::pickle_save(std::make_tuple(3, torch::ones({2}))));
  show(std::get<1>(again.to<std::tuple<int64_t, Tensor>>()));
}

void modules(torch::jit::Module& model) {
  for (const auto& each : model.named_modules())
    say("module", each.name, each.value.parameters(false).size());
  for (const auto& each : model.named_attributes()) say(each.name, each.value.tagKind());
  const c10::FunctionSchema& schema = model.get_method("record").function().getSchema();
  say(schema.name(), schema.arguments().size(), schema.arguments()[2].name(),
      schema.arguments()[2].type()->annotation_str(),
      schema.arguments()[1].type()->expect<c10::ListType>()->getElementType() ==
          c10::IntType::get());
  std::stringstream bytes;
  model.save(bytes);
  say(torch::jit::load(bytes).attr("names").toList().size(), model.attr("absent", 4));
  const auto unit = torch::jit::compile(R"(
    def twice(x, by: int):
        return torch.relu(x) * by
  )");
  show(unit->run_method("twice", torch::ones({1}), 2).toTensor());

  const Tensor weight = *model.parameters().begin();
  weight.set_requires_grad(true);
  for (int pass = 0; pass < 3; ++pass) {
    if (pass == 2) weight.mutable_grad().reset();
    model.forward({torch::ones({2})}).toTensor().sum().backward();
    show(weight.grad());
  }
}

}  // namespace

int main(int, char** argv) {
  const c10::DeviceGuard guard{torch::Device(torch::kCPU)};
  torch::jit::getProfilingMode() = false;
  torch::jit::Module model = torch::jit::load(std::string(argv[1]) + "/keeper.pt");
  numbers();
  operators();
  printing();
  containers(model);
  modules(model);
}
