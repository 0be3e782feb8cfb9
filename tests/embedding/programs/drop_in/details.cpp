// More that hosts write. details.txt is what the libtorch build prints.

#include <ATen/CPUGeneratorImpl.h>
#include <caffe2/serialize/inline_container.h>
#include <torch/script.h>

#include "show.h"

namespace {

using torch::IValue;
using torch::Tensor;
namespace F = torch::nn::functional;

const Tensor& grid() {
  static const Tensor x = torch::arange(6.).view({2, 3});
  return x;
}

void tensors() {
  const Tensor& x = grid();
  const Tensor y = x.clone().requires_grad_();
  say(x.toString(), x.type().is_cuda(), x.layout(), x.is_alias_of(x[1]), x.is_alias_of(y),
      y.grad_fn() == nullptr, (y * 2).grad_fn() == nullptr, x[c10::Scalar(1)], x.sym_size(-1));
  torch::autograd::backward({(y * y).sum()});
  y.set_data(x[0]);
  say(y, y.grad(), y.requires_grad());
  const auto last = torch::MemoryFormat::ChannelsLast;
  say(last, torch::empty({1, 2, 2, 2}, x.options().memory_format(last)).strides(),
      torch::zeros({1, 2, 2, 2}).to(last).strides());
  Tensor out = torch::empty({0});
  say(at::add_outf(x, x, 2, out).is_same(out));
  say(out);
  say(c10::promoteTypes(torch::kInt, torch::kHalf), c10::canCast(torch::kFloat, torch::kInt),
      fails<c10::IndexError>([&] { x.size(2); }),
      fails<c10::ValueError>([] { TORCH_CHECK_VALUE(false, "no"); }));
  const c10::InferenceMode inference;
  const c10::OptionalDeviceGuard guard(at::device_of(x));
  say(c10::InferenceMode::is_enabled(), c10::multiply_integers(x.sizes()),
      c10::Join("x", x.sizes()));
}

template <typename Short>
void short_floats(torch::ScalarType dtype) {
  using Limits = std::numeric_limits<Short>;
  Short third = Short(1) / 3;
  third += third * third;
  say(third.x, (-third).x, Limits::max().x, Limits::lowest().x, Limits::min().x,
      Limits::epsilon().x);
  // Every number, and every point halfway between two.
  const Tensor all = torch::arange(-32768, 32768).to(torch::kShort).view(dtype).to(torch::kFloat);
  const Tensor wide = torch::cat({all, all / 2 + all.roll(1) / 2}).nan_to_num(0, INFINITY);
  const Tensor narrow = wide.to(dtype), back = narrow.to(torch::kFloat);
  const float *from = wide.data_ptr<float>(), *again = back.data_ptr<float>();
  const Short* to = narrow.data_ptr<Short>();
  int wrong = 0;
  for (const auto i : c10::irange(wide.numel())) {
    wrong += Short(from[i]).x != to[i].x || float{to[i]} != again[i];
  }
  say(wrong);
}

void generators() {
  auto first = at::detail::createCPUGenerator(5);
  auto second = at::make_generator<at::CPUGeneratorImpl>(6);
  torch::manual_seed(1);
  say(torch::rand({2}, first), torch::randperm(4, second), torch::rand({2}));
  const at::Generator copy = first.clone();
  say(torch::empty({3}).normal_(0, 1, first), torch::empty({3}).normal_(0, 1, copy));
  second.set_current_seed(5);
  say(second.current_seed(), torch::rand({2}, second));
  say(torch::multinomial(grid() + 1, 2, true, second));
}

void values() {
  const c10::List<int64_t> list({1, 2});
  list.append(list.copy());
  list.resize(5, 7);
  const IValue copy = IValue(list).deepcopy();
  say(IValue(list), copy == IValue(list), copy.isSameIdentity(list), IValue("a") != IValue("b"));
  list.pop_back();
  say(copy == IValue(list), copy.toIntList().size(), list.elementType()->str());
  const c10::Dict<std::string, Tensor> table;
  say(IValue(table).type()->annotation_str(), c10::impl::toGenericDict(table).valueType()->str());
  const auto maybe = c10::OptionalType::create(c10::IntType::get());
  say(c10::TupleType::create({maybe, c10::ListType::ofTensors()})->str(),
      c10::IntType::get()->isSubtypeOf(*maybe), maybe->isSubtypeOf(*c10::IntType::get()));
}

void modules(const std::string& path) {
  torch::jit::Module model = torch::jit::load(path);
  say(model.type()->name()->name(), model.get_method("record").function().getSchema());
  const c10::List<int64_t> log({1});
  model.setattr("log", log);
  log.push_back(2);
  say(model.run_method("sum"));
  model.run_method("record", c10::List<int64_t>(), c10::Dict<std::string, double>());
  say(IValue(log));
  model.run_method("restart");
  log.push_back(3);
  say(model.run_method("sum"), IValue(log));

  const IValue own = model.run_method("choose", log, true), pair = model.run_method("lend");
  model.run_method("record", c10::List<int64_t>(), c10::Dict<std::string, double>());
  for (const IValue& each : pair.toTupleRef().elements()) each.toIntList().push_back(10);
  say(own, pair, model.run_method("sum"), own.isSameIdentity(model.attr("log")),
      model.run_method("choose", log, false).toIntList().is(log));
  model.setattr("log", c10::List<int64_t>({4}));
  own.toIntList().push_back(20);
  say(own, model.run_method("sum"));

  torch::manual_seed(2);
  for (Tensor weight : model.parameters()) weight.set_requires_grad(false).uniform_();
  for (const bool wanted : {false, true, true, false}) {
    for (Tensor weight : model.parameters()) weight.set_requires_grad(wanted);
    const Tensor y = model.forward({grid().t()}).toTensor();
    if (y.requires_grad()) y.square().sum().backward();
    for (const Tensor& weight : model.parameters()) wanted ? put(weight.grad()) : put(y);
    say(y.requires_grad());
  }
}

void layers() {
  const Tensor x = grid() - 2, image = x.view({1, 1, 2, 3}), classes = torch::tensor({0, 2});
  say(F::leaky_relu(x, F::LeakyReLUFuncOptions().negative_slope(0.5)),
      F::elu(x, F::ELUFuncOptions().alpha(2)), F::gelu(x, F::GELUFuncOptions().approximate("tanh")),
      F::softplus(x, F::SoftplusFuncOptions().beta(2)), F::glu(x, 0), F::hardtanh(x),
      F::logsigmoid(x), F::relu(x.clone(), true));
  say(F::layer_norm(x, F::LayerNormFuncOptions({3}).eps(1e-3)), F::group_norm(x, 1),
      F::batch_norm(x, torch::ones(3), torch::ones(3) * 4), F::embedding(classes, x.t()),
      F::dropout(x, F::DropoutFuncOptions().training(false)), F::pairwise_distance(x, x * 2));
  say(F::mse_loss(x, x * 2), F::l1_loss(x, x * 2, F::L1LossFuncOptions(torch::kNone)),
      F::cross_entropy(x, classes),
      F::nll_loss(x, classes, F::NLLLossFuncOptions().reduction(torch::kSum)));
  say(F::adaptive_avg_pool2d(image, F::AdaptiveAvgPool2dFuncOptions(1)),
      F::adaptive_max_pool2d(image, F::AdaptiveMaxPool2dFuncOptions({1, 2})),
      F::unfold(image, F::UnfoldFuncOptions(2)),
      F::grid_sample(
          image, F::affine_grid(x.view({1, 2, 3}), {1, 1, 2, 2}),
          F::GridSampleFuncOptions().padding_mode(torch::kReflection).align_corners(true)));
  say(F::conv_transpose1d(x.unsqueeze(0), torch::ones({2, 1, 2}),
                          F::ConvTranspose1dFuncOptions().stride(2))
          .sum(),
      F::conv1d(x.unsqueeze(0), torch::ones({1, 2, 3}),
                F::Conv1dFuncOptions().padding(torch::kSame)));
}

/// Reads what Python wrote, and leaves a file for Python to read.
void files(const std::string& folder) {
  std::vector<Tensor> given;
  torch::load(given, folder + "/given.pt");
  say(given.size(), given[0], given[1]);
  torch::save(std::vector<Tensor>{grid().t(), grid()[1], given[1]}, folder + "/left.pt");

  std::stringstream stream;
  torch::save(grid().t(), stream);
  Tensor target = torch::zeros(1);
  const Tensor handle = target;
  torch::load(target, stream);
  say(handle, handle.strides(), fails([&] { torch::load(target, folder + "/absent.pt"); }));

  caffe2::serialize::PyTorchStreamReader reader(folder + "/given.pt");
  const auto [data, size] = reader.getRecord("extra/note");
  say(reader.hasRecord("data.pkl"), reader.hasRecord("note"),
      std::string(static_cast<char*>(data.get()), size));
}

}  // namespace

int main(int /*count*/, char** words) {
  tensors();
  short_floats<at::Half>(torch::kHalf);
  short_floats<at::BFloat16>(torch::kBFloat16);
  generators();
  values();
  modules(std::string(words[1]) + "/keeper.pt");
  layers();
  files(words[1]);
}
