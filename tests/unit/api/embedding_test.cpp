#include <gtest/gtest.h>

#include "rushlight/rushlight.h"

namespace rushlight {
namespace {

using Floats = std::vector<float>;

constexpr const char* kHostSource = R"(
import torch
from torch import Tensor

def twice(x: Tensor) -> Tensor:
    return x.mul_(2)

def gather(sizes: list[float], table: dict[str, Tensor], pair: tuple[int, torch.device]):
    return {"sum": table["a"] * sum(sizes)}, pair

def cube(x: Tensor) -> Tensor:
    return x ** 3

def spin():
    while True:
        pass

def use_host(x: Tensor):
    y, n = torch.ops.host.both(x)
    return y.add_(n)
)";

Tensor tensor_of(const Floats& elements) {
  return Tensor::copy_of(elements.data(), {static_cast<int64_t>(elements.size())});
}

TEST(HostTensors, WrappedMemoryIsWrittenInPlaceAndReleasedOnce) {
  auto memory = std::make_shared<Floats>(Floats{1, 2, 3, 4, 5, 6});
  {
    const Tensor column = Tensor::wrap(memory->data(), {2}, {.strides = {3}, .owner = memory});
    const Tensor result = Model::compile(kHostSource).method("twice").call({column}).as_tensor();
    EXPECT_TRUE(result.is(column));
    EXPECT_EQ(result.data<float>(), memory->data());
    EXPECT_EQ(result.to_vector<int>(), (std::vector<int>{2, 8}));
    EXPECT_EQ(memory.use_count(), 2);
  }
  EXPECT_EQ(memory.use_count(), 1);
  EXPECT_EQ(*memory, (Floats{2, 2, 3, 8, 5, 6}));
}

TEST(HostTensors, BadMemoryIsRefused) {
  float memory[4] = {};
  EXPECT_THROW(Tensor::wrap(nullptr, DType::kFloat32, {1}), Error);
  EXPECT_THROW(Tensor::wrap(reinterpret_cast<char*>(memory) + 1, DType::kFloat32, {1}), Error);
  EXPECT_THROW(Tensor::wrap(memory, {-1}), Error);
  EXPECT_THROW(Tensor::wrap(memory, {2}, {.strides = {-1}}), Error);
  EXPECT_THROW(Tensor::wrap(memory, {2}, {.strides = {1, 1}}), Error);
  EXPECT_THROW(Tensor::wrap(memory, {INT64_MAX, 2}), Error);
  EXPECT_THROW(Tensor::wrap(memory, {1}, {.device = Device("meta")}), Error);
  EXPECT_THROW(Tensor::wrap(memory, DType::kQInt8, {1}), Error);
  EXPECT_THROW(Tensor::wrap(memory, {4}).data<double>(), Error);
  EXPECT_THROW(Tensor::wrap(memory, {2}).read(memory, sizeof memory), Error);
  EXPECT_THROW(Tensor::without_data(DType::kBool, {1}).data(), Error);
  EXPECT_EQ(Tensor::wrap(nullptr, DType::kFloat32, {0, 3}).numel(), 0);
}

TEST(HostTensors, MovingGivesTheSameTensorWhenNothingChanges) {
  const Tensor x = tensor_of({1, 2});
  EXPECT_TRUE(x.cpu().is(x));
  EXPECT_TRUE(x.to(DType::kFloat32).is(x));
  EXPECT_FALSE(x.clone().is(x));
  const PackedSequence packed{x, Tensor::zeros(DType::kInt64, {1}),
                              Tensor::zeros(DType::kInt64, {2})};
  EXPECT_TRUE(packed.cpu().sorted_indices->is(*packed.sorted_indices));
  const auto moved = PackedSequence::from(packed.to(Device("meta"), DType::kFloat64));
  EXPECT_EQ(moved.data.dtype(), DType::kFloat64);
  EXPECT_EQ(moved.batch_sizes.device(), Device());
  EXPECT_EQ(moved.sorted_indices->device(), Device("meta"));
  EXPECT_EQ(moved.sorted_indices->dtype(), DType::kInt64);
  EXPECT_FALSE(moved.unsorted_indices);
}

TEST(HostValues, ContainersTakeTheTypesThatACallDeclares) {
  const Value result = Model::compile(kHostSource)
                           .method("gather")
                           .call({Value::list({1, 0.5}), Value::dict({{"a", tensor_of({2})}})},
                                 {{"pair", Value::tuple({size_t{7}, "cuda:1"})}});
  EXPECT_EQ(result.at(0).at("sum").as_tensor().item().as_float(), 3);
  EXPECT_EQ(result.at(-1).at(1).as_device(), Device("cuda", 1));
  EXPECT_EQ(result.type_name(), "Tuple[Dict[str, Tensor], Tuple[int, Device]]");
  EXPECT_THROW(result.at(2), Error);
  EXPECT_THROW(result.at(0).at("absent"), Error);
}

TEST(HostGradients, FlowBackThroughACall) {
  const Method cube = Model::compile(kHostSource).method("cube");
  const Tensor x = tensor_of({1, 2}).set_requires_grad();
  const Tensor slope = gradients({cube.call({x}).as_tensor()}, {x}, {.create_graph = true})[0];
  EXPECT_EQ(slope.to_vector<float>(), (Floats{3, 12}));
  EXPECT_FALSE(x.grad());
  slope.backward(tensor_of({1, 10}));
  EXPECT_EQ(x.grad()->to_vector<float>(), (Floats{6, 120}));
  const GradMode off(false);
  EXPECT_FALSE(cube.call({x}).as_tensor().requires_grad());
}

TEST(HostGradients, OutliveTheModel) {
  const Tensor x = tensor_of({0, 0}).set_requires_grad();
  const Tensor y = Model::compile("def forward(x): return (x * 2 + 1).log().tanh() * 3")
                       .forward({x})
                       .as_tensor();
  EXPECT_EQ(gradients({y}, {x})[0].to_vector<float>(), (Floats{6, 6}));
}

TEST(HostOperators, AreMatchedAsInScript) {
  const Tensor x = tensor_of({3, 1, 2, 4});
  const auto run = [](std::string_view name, Span<Value> arguments, Span<Keyword> keywords = {}) {
    return call_operator(name, arguments, keywords).as_tensor().to_vector<float>();
  };
  EXPECT_EQ(run("aten::add", {x, x}, {{"alpha", 2}}), (Floats{9, 3, 6, 12}));
  EXPECT_EQ(run("aten::sum", {call_operator("aten::reshape", {x, 2, 2}), 0}), (Floats{5, 5}));
  EXPECT_EQ(run("aten::full", {Value::list({}), 2}), Floats{2});
  EXPECT_EQ(call_operator("aten::max", {x, 0}).at(1).as_tensor().item().as_int(), 3);
  EXPECT_THROW(call_operator("aten::add", {x, "text"}), Error);
  EXPECT_THROW(call_operator("aten::absent", {}), Error);
}

TEST(HostOperators, ATypeWithTooFewPartsIsNamed) {
  try {
    register_operator("host::odd(Dict(str) table) -> ()", [](Span<Value>) { return Value(); });
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "a type in a schema has 1 parts, not 2");
  }
}

TEST(HostOperators, ACustomOneCannotAliasAgainstItsSchema) {
  constexpr const char* kSchema = "host::both(Tensor x, int n=5) -> (Tensor, int)";
  register_operator(kSchema, [](Span<Value> arguments) {
    if (arguments[0].as_tensor().numel() == 0) throw std::invalid_argument("nothing was given");
    return arguments[0].as_tensor().numel() == 1 ? Value::tuple(arguments) : Value(1);
  });
  const Method method = Model::compile(kHostSource).method("use_host");
  const Tensor x = tensor_of({1});
  EXPECT_EQ(method.call({x}).as_tensor().to_vector<float>(), Floats{6});
  EXPECT_EQ(x.to_vector<float>(), Floats{1});
  EXPECT_THROW(method.call({tensor_of({})}), Error);
  EXPECT_THROW(method.call({tensor_of({1, 2})}), Error);
  const auto nothing = [](Span<Value>) { return Value(); };
  EXPECT_THROW(register_operator(kSchema, nothing), Error);
  EXPECT_THROW(register_operator("bare() -> ()", nothing), Error);
  EXPECT_THROW(register_operator("host::broken(Tensor", nothing), Error);
}

TEST(HostLimits, ACallCanBeInterrupted) {
  const Interruptible stop([] { return true; });
  EXPECT_THROW(Model::compile(kHostSource).method("spin").call({}), LimitError);
}

TEST(HostSaving, SourceGoesThroughMemory) {
  const std::string bytes =
      Model::compile(kHostSource)
          .save_bytes({.extra_files = {{"note", std::string("a\0b", 3)}}, .functions = {"cube"}});
  const Model model = Model::load_bytes(bytes.data(), bytes.size()).clone();
  EXPECT_EQ(model.method("cube").call({tensor_of({2})}).as_tensor().to_vector<float>(), Floats{8});
  EXPECT_EQ(model.extra_file("note"), std::string("a\0b", 3));
  EXPECT_FALSE(model.extra_file("absent"));
  model.set_training(true);
  EXPECT_TRUE(model.to(Device("meta")).attribute("training").as_bool());
  EXPECT_THROW(model.attribute("training.more"), Error);
  EXPECT_THROW(Model::load_bytes(bytes.data(), bytes.size() / 2), Error);
}

}  // namespace
}  // namespace rushlight
