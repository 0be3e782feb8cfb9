#include "runtime/vm/executable.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "frontend/compilation_unit.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "prims/memory.h"
#include "values/containers.h"

namespace rl::vm {
namespace {

constexpr std::string_view kModule = R"(class Net(Module):
  __parameters__ = ["weight", ]
  __buffers__ = []
  training : bool
  weight : Tensor
  gains : List[int]
  calls : int
  def forward(self: __torch__.Net, x: Tensor) -> Tensor:
    if self.training:
      self.calls = torch.add(self.calls, 1)
    else:
      pass
    doubled = torch.mul(self.weight, (self.gains)[0])
    return torch.relu(torch.linear(x, doubled))
  def bump(self: __torch__.Net, x: Tensor) -> Tensor:
    _0 = torch.add_(x, 1)
    return torch.add(torch.mul(self.weight, 2), x)
)";

Tensor filled(double value) { return prims::full({1, 1}, value, DType::kFloat32, kCpu); }

class Frozen : public testing::Test {
 protected:
  enum Slot { kTraining, kWeight, kGains, kCalls };

  Frozen() {
    frontend::ArchiveCode code;
    code.load = [](std::string_view prefix) {
      return prefix == "__torch__"
                 ? std::make_unique<ir::Source>(ir::Source{"net.py", std::string(kModule)})
                 : nullptr;
    };
    unit_ = frontend::CompilationUnit::from_archive(std::move(code));
    self_ = make_ref<Object>(unit_->find_type("__torch__.Net"));
    slots() = {false, filled(3), make_int_list({2}), 0};
  }

  Values& slots() const { return self_.as<Object>().slots; }
  void set(Slot slot, Value value) const { self_.as<Object>().exchange(slot, std::move(value)); }
  Executable method(std::string_view name) const {
    return {*unit_->find_method(*self_.as<Object>().type, name), *unit_, {}};
  }
  double call(const Executable& executable, const Tensor& x) const {
    return prims::item(executable.call({self_, x}).as_tensor()).to_double();
  }

  std::unique_ptr<frontend::CompilationUnit> unit_;
  Value self_;
};

TEST_F(Frozen, AttributesFoldIntoConstants) {
  const Executable forward = method("forward");
  ir::verify(*forward.graph(self_));
  EXPECT_EQ(to_string(*forward.graph(self_)), R"(graph(%self: __torch__.Net, %x: Tensor):
  %0: Tensor = aten::linear(%x, float32[1, 1], None)
  %1: Tensor = aten::relu(%0)
  return %1
)");
  EXPECT_FALSE(forward.may_write_state(self_));
}

TEST_F(Frozen, EveryChangeByTheHostIsSeen) {
  const Executable forward = method("forward");
  EXPECT_EQ(call(forward, filled(1)), 6);
  for (int round = 1; round <= 4; ++round) {
    set(kWeight, filled(round));
    EXPECT_EQ(call(forward, filled(1)), round * (round + 1));
    prims::fill(slots()[kWeight].as_tensor(), 10);
    EXPECT_EQ(call(forward, filled(1)), 10 * (round + 1));
    slots()[kGains].as<List>().items[0] = round + 2;
    EXPECT_EQ(call(forward, filled(1)), 10 * (round + 2));
  }
  set(kTraining, true);
  EXPECT_TRUE(forward.may_write_state(self_));
  call(forward, filled(1));
  EXPECT_EQ(slots()[kCalls].as_int(), 1);
}

TEST_F(Frozen, WhatKeepsChangingStopsBeingFrozen) {
  const Executable forward = method("forward");
  std::shared_ptr<const ir::Graph> settled;
  for (int round = 0; round < 6; ++round) {
    set(kWeight, filled(round));
    if (round == 3) settled = forward.graph(self_);
    EXPECT_EQ(call(forward, filled(1)), 2 * round);
  }
  EXPECT_EQ(forward.graph(self_), settled);
}

TEST_F(Frozen, ALongListIsReadInsteadOfChecked) {
  set(kGains, make_int_list(Dims(1000, 2)));
  const Executable forward = method("forward");
  const std::shared_ptr<const ir::Graph> first = forward.graph(self_);
  slots()[kGains].as<List>().items[0] = 5;
  EXPECT_EQ(call(forward, filled(1)), 15);
  EXPECT_EQ(forward.graph(self_), first);
}

TEST_F(Frozen, AnArgumentMayBeAFrozenWeight) {
  const Executable bump = method("bump");
  EXPECT_EQ(call(bump, filled(0)), 3 * 2 + 1);
  EXPECT_EQ(call(bump, slots()[kWeight].as_tensor()), 4 * 2 + 4);
  EXPECT_EQ(call(bump, filled(0)), 4 * 2 + 1);
}

TEST_F(Frozen, ManyThreadsShareOneExecutable) {
  const Executable forward = method("forward");
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads;
  for (int id = 1; id <= 4; ++id) {
    threads.emplace_back([&, id] {
      for (int i = 0; i < 200; ++i) wrong += call(forward, filled(id)) != 6 * id ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(wrong, 0);
}

TEST(Verifier, RefusesAUseBeforeItsDefinition) {
  ir::Graph graph;
  ir::Node* one = graph.create_constant(1, int_type());
  ir::Node* cast = graph.create(ir::Kind::kCast, {one->output()}, {int_type()});
  graph.body().results = {cast->output()};
  graph.body().nodes = {one, cast};
  ir::verify(graph);
  graph.body().nodes = {cast, one};
  EXPECT_THROW(ir::verify(graph), Error);
}

}  // namespace
}  // namespace rl::vm
