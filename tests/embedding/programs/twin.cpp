// Builds against libtorch and against rushlight, and must print the same. twin.txt is what the
// libtorch build prints.

#include <torch/script.h>
#include <torch/torch.h>

#include <fstream>
#include <iomanip>
#include <iostream>

namespace {

void show(const char* name, const torch::Tensor& tensor) {
  std::cout << name << ' ' << static_cast<int>(tensor.scalar_type()) << ' ' << tensor.sizes()
            << (tensor.is_contiguous() ? " dense" : " strided");
  const torch::Tensor flat = tensor.detach().to(torch::kDouble).contiguous().view({-1});
  for (int64_t i = 0; i < flat.numel(); ++i) std::cout << ' ' << flat.data_ptr<double>()[i];
  std::cout << '\n';
}

template <typename Work>
void show_failure(const Work& work) {
  try {
    work();
    std::cout << "no error\n";
  } catch (const c10::Error& error) {
    std::cout << "c10::Error " << !error.msg().empty() << '\n';
  }
}

void factories() {
  const auto longs = torch::TensorOptions().dtype(torch::kLong).device(torch::kCPU);
  show("zeros", torch::zeros({2, 2}));
  show("ones", torch::ones(3, longs));
  show("full", torch::full({2}, 7));
  show("arange", torch::arange(1, 8, 3));
  show("linspace", torch::linspace(0, 1, 3, torch::dtype(torch::kDouble)));
  show("eye", torch::eye(2));
  show("tensor", torch::tensor({{1.5, 2.5}, {3.5, 4.5}}));
  show("vector", torch::tensor(std::vector<int>{4, 5}));
  show("number", torch::tensor(2.5, torch::kFloat64));
  show("like", torch::ones_like(torch::empty({2}, torch::kUInt8)));
  torch::manual_seed(7);
  show("rand", torch::rand({3}));
  show("randn", torch::randn({3}));
  show("randint", torch::randint(10, {3}));
}

void host_memory() {
  std::vector<float> memory = {1, 2, 3, 4, 5, 6};
  bool is_released = false;
  {
    torch::Tensor wrapped =
        torch::from_blob(memory.data(), {2, 3}, [&](void*) { is_released = true; });
    wrapped.mul_(2);
    auto elements = wrapped.accessor<float, 2>();
    elements[1][2] = -1;
    std::cout << memory[0] << ' ' << memory[5] << ' ' << elements.size(1) << ' ' << is_released
              << '\n';
  }
  std::cout << "released " << is_released << '\n';
  const torch::Tensor columns = torch::from_blob(memory.data(), {3, 2}, {1, 3}, torch::kFloat32);
  show("columns", columns);
  std::cout << columns.strides() << ' ' << columns.dim() << ' ' << columns.size(-1) << ' '
            << columns.device() << ' ' << columns.nbytes() << ' ' << columns.cpu().is_same(columns)
            << ' ' << (columns.sizes() == at::IntArrayRef({3, 2})) << '\n';
  show_failure([&] { columns.data_ptr<double>(); });
  show_failure([&] { columns.view({6}); });
  show_failure([&] { columns.item<float>(); });
}

void arithmetic() {
  const torch::Tensor x = torch::arange(6, torch::kFloat).view({2, 3}).sin();
  show("infix", (2 - x) * x / 3 + 1 / (x + 2) - (-x));
  show("reversed on integers", 7 - torch::arange(3));
  show("compare", (x > 0.5) == (0.1 <= x));
  show("functions", torch::sigmoid(x).log().abs().sqrt().clamp(0.6, 1.0).pow(2));
  show("matmul", torch::matmul(x, x.t()));
  show("reductions", x.sum(0) + x.mean({0}, true) + x.max() + x.norm());
  show("softmax", torch::softmax(x, 1) + x.log_softmax(-1).cumsum(0));
  show("argmax", x.argmax(1));
  show("max", std::get<1>(x.max(0)));
  show("sort", std::get<0>(x.sort(1, true)));
  show("join", torch::cat({x, torch::stack({x[1], x[0]})}, 1));
  show("reshape", x.unsqueeze(0).permute({2, 0, 1}).squeeze(1).flip({0}).reshape({-1}));
  show("slice", x.slice(1, 1).narrow(0, 1, 1).expand({2, 2}));
  show("chunk", x.chunk(2, 1)[1]);
  show("where", torch::where(x > 0, x, torch::zeros_like(x)).masked_fill(x < -0.9, 5));
  std::cout << torch::allclose(x, x + 1e-9) << x.equal(x + 1) << (x > 2).any().item<bool>() << '\n';

  using namespace torch::indexing;
  torch::Tensor y = torch::arange(24).view({2, 3, 4}).clone();
  show("index", y.index({1, Slice(None, None, 2), None}));
  show("ellipsis", y.index({"...", torch::tensor({3, 0})}));
  show("mask", y.index({y > 20}));
  y[0][0] = 9;
  y[0][1] = y[1][2];
  y.index_put_({1, Slice(1), -1}, 0).index_put_({y == 12}, -3);
  y += 1;
  show("written", y);
}

/// Each operator that the other parts leave out, since only a call finds its overload.
void other_operators() {
  const torch::Tensor x = torch::arange(6, torch::kFloat).view({2, 3}).cos() * 2;
  const torch::Tensor y = x.flip({1}).exp();
  const torch::Tensor picks = torch::tensor({1, 0});
  show("unary", x.square() + x.tanh() + x.relu() + x.floor() + x.ceil() + x.round() + x.neg());
  show("tests", x.isnan().logical_not() == x.isfinite());
  show("binary", x.add(y).sub(1).mul(y).div(y).maximum(y).minimum(y.pow(x) + 3));
  show("bounds", x.clamp_min(-1).clamp_max(y).clamp_min(-y).clamp_max(1).clamp(0));
  for (const auto& each : {x.ne(y), x.le(y), x.ge(y), x.lt(y), x.gt(y), x.ne(2), x.le(0)}) {
    show("compare", each);
  }
  torch::Tensor z = torch::rand_like(x).zero_().add_(y).sub_(0.5).mul_(x).div_(2).div_(y);
  z.clamp_(-0.5, 0.5).unsqueeze_(0).squeeze_(0)[0].fill_(x.min());
  z -= x, z *= 2, z /= y;
  show("in place", z + torch::randn_like(x).copy_(x));
  show("whole",
       torch::stack({x.sum(), x.mean(), x.argmax().toType(x.scalar_type()), x.argmin().to(x)}));
  show("along", torch::stack({x.argmin(0), std::get<1>(x.min(0)), x.argsort()[0]}));
  show("truth", torch::cat({(x > 0).all(0), (x > 0).any(1), (x > 0).all().view(1)}));
  show("shapes", x.transpose(0, 1).repeat({1, 2}).flatten().unsqueeze(1).squeeze());
  show("picked", x.index_select(1, picks).gather(0, picks.view({1, 2})).mm(x));
  show("masked", x.masked_select(x > 0));
  show("nonzero", (x > 0).nonzero().contiguous());
  show("parts", x.split(2, 1)[1] + x.unbind(1)[0] + std::get<0>(x.topk(1)));
  show("options", torch::ones({1}, x.to(torch::kCPU, torch::kHalf).options().dtype(torch::kInt)));
  std::cout << x.ndimension() << x.element_size() << x.stride(0) << x.is_cuda() << ' '
            << x.const_data_ptr<float>()[1] << ' ' << x[0][0].item().toDouble() << ' '
            << torch::Device(torch::kCUDA, 1) << torch::Device("cuda").has_index() << '\n';
}

void values() {
  const c10::IValue numbers(std::vector<double>{0.5, 2});
  const c10::IValue table(std::unordered_map<std::string, int64_t>{{"k", 3}});
  const c10::IValue pair = c10::ivalue::Tuple::create({c10::IValue(true), torch::Device("cpu")});
  const c10::Dict<int64_t, bool> flags;
  flags.insert_or_assign(1, true);
  flags.insert_or_assign(1, false);
  std::cout << numbers.toDoubleList().get(1) << ' ' << numbers.to<std::vector<double>>()[0] << ' '
            << table.toGenericDict().contains("k") << table.isGenericDict() << flags.size()
            << flags.at(1) << pair.toTupleRef().elements()[1].toDevice()
            << c10::IValue(std::optional<int64_t>(4)).to<int64_t>()
            << c10::IValue(c10::nullopt).isNone()
            << c10::IValue(at::IntArrayRef({7, 8})).toIntList().get(1) << '\n';
}

void calls(torch::jit::Module& model) {
  const torch::Tensor x = torch::arange(8, torch::kFloat).view({2, 4}).cos();
  const torch::NoGradGuard no_grad;
  show("forward", model.forward({x}).toTensor());
  show("by name", model.get_method("forward")({x}, {{"scale", 2.0}}).toTensor());
  show("submodule", model.attr("layer").toModule().forward({x}).toTensor());

  c10::Dict<std::string, double> weights;
  weights.insert("half", 0.5);
  weights.insert("twice", 2);
  const c10::List<torch::Tensor> parts({x[0], x[1]});
  const c10::IValue result =
      model.run_method("mixed", parts, weights, std::make_tuple(5, "hi"), c10::IValue());
  const auto& items = result.toTuple()->elements();
  for (const auto& entry : items[0].toGenericDict()) {
    show(entry.key().toStringRef().c_str(), entry.value().toTensor());
  }
  show("at", items[0].toGenericDict().at("twice").toTensor());
  show("list", items[2].toTensorVector()[0]);
  std::cout << items[1].toIntVector()[0] << ' ' << items[1].toList().size() << ' '
            << items[2].isTensorList() << ' ' << items[3].toStringRef() << ' ' << items[4].toBool()
            << '\n';
  show_failure([&] { result.toTensor(); });
  show_failure([&] { model.forward({"text"}); });
  show_failure([&] { model.get_method("absent"); });
}

void state(torch::jit::Module& model, const std::string& copy_path) {
  const torch::Tensor x = torch::ones({1, 4});
  const torch::NoGradGuard no_grad;
  torch::jit::Module clone = model.clone();
  clone.setattr("calls", 100);
  clone.forward({x});
  show("original", model.attr("total").toTensor());
  show("clone", clone.attr("total").toTensor());
  std::cout << model.attr("calls").toInt() << ' ' << clone.attr("calls").toInt() << ' '
            << model.attr("labels").toListRef()[1].toStringRef() << ' ' << model.hasattr("total")
            << model.hasattr("absent") << model.find_method("mixed").has_value() << '\n';
  for (const auto& parameter : model.named_parameters())
    show(parameter.name.c_str(), parameter.value);

  const torch::jit::Module alias = clone;
  clone.to(torch::kCPU, torch::kDouble);
  alias.save(copy_path);
  std::ifstream stream(copy_path, std::ios::binary);
  torch::jit::Module again = torch::jit::load(stream);
  show("double", again.forward({x.to(torch::kDouble)}).toTensor());
  std::cout << again.attr("calls").toInt() << '\n';
}

void gradients(torch::jit::Module& model) {
  const torch::Tensor x = torch::full({1, 4}, 0.25, torch::requires_grad());
  std::cout << x.grad().defined() << '\n';
  model.forward({x}).toTensor().sum().backward();
  show("backward", x.grad());
  const torch::Tensor slope = torch::autograd::grad({x.pow(3).sum()}, {x}, {}, true, true)[0];
  show("second", torch::autograd::grad({slope}, {x}, {torch::ones_like(slope)})[0]);
  const torch::NoGradGuard no_grad;
  std::cout << model.forward({x}).toTensor().requires_grad() << (x * 2).requires_grad() << '\n';
}

}  // namespace

int main(int, char** argv) {
  std::cout << std::fixed << std::setprecision(4);
  at::set_num_threads(1);
  torch::jit::ExtraFilesMap files = {{"note", ""}};
  torch::jit::script::Module model;
  model = torch::jit::load(argv[1], torch::kCPU, files);
  std::cout << files["note"] << ' ' << model.is_training();
  model.eval();
  std::cout << model.is_training() << ' ' << at::get_num_threads() << '\n';
  show_failure([] { torch::jit::load("absent.pt"); });
  factories();
  host_memory();
  arithmetic();
  other_operators();
  values();
  calls(model);
  state(model, std::string(argv[1]) + ".copy");
  gradients(model);
}
