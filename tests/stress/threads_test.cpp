#include <gtest/gtest.h>
#include <sys/wait.h>

#include <atomic>
#include <latch>
#include <thread>

#include "network.h"

namespace rushlight::stress {
namespace {

constexpr int kThreads = 8;
constexpr int kRounds = 6;

void on_many_threads(const std::function<void(int)>& work) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  for (int number = 0; number < kThreads; ++number) {
    threads.emplace_back([&, number] {
      start.arrive_and_wait();
      EXPECT_NO_THROW(work(number));
    });
  }
}

class Threads : public testing::Test {
 protected:
  void SetUp() override { set_thread_count(3); }
  void TearDown() override { set_thread_count(0); }
};

// It comes first, so that the threads also race for what the process makes only once.
TEST_F(Threads, LoadAndCompileSideBySide) {
  std::vector<float> results[kThreads];
  on_many_threads([&](int number) {
    const Model source = Model::compile(
        "import torch\ndef forward(x):\n    return torch.nn.functional.softmax(x, 0)\n");
    results[number] = floats(source.forward({load_network().forward({image(8)})}));
  });
  for (const std::vector<float>& result : results) EXPECT_EQ(result, results[0]);
}

TEST_F(Threads, ShareAModelFromItsFirstCall) {
  const Model reference = load_network();
  const Model shared = load_network();
  const Value inputs[] = {image(4), image(5), image(9), image(12), image(16), image(64)};
  std::map<std::pair<std::string, int>, std::vector<float>> expected;
  for (const char* name : {"forward", "slopes"}) {
    for (int i = 0; i < kRounds; ++i)
      expected[{name, i}] = floats(reference.method(name).call({inputs[i]}));
  }
  on_many_threads([&](int number) {
    for (int round = 0; round < 2 * kRounds; ++round) {
      const std::pair<std::string, int> call{round % 2 == 0 ? "forward" : "slopes",
                                             (round / 2 + number) % kRounds};
      EXPECT_EQ(floats(shared.method(call.first).call({inputs[call.second]})), expected.at(call));
    }
  });
}

TEST_F(Threads, ShareTheBlocksOfAPlan) {
  const Model model = Model::compile(R"(
import torch
import torch.nn.functional as F

def forward(x):
    filters = torch.arange(1152.0).sin().view(16, 8, 3, 3)
    images = F.max_pool2d(F.conv2d(x, filters, padding=1).relu(), 2)
    rows = images.permute(0, 2, 3, 1).reshape(-1, 16)
    index = torch.arange(rows.size(0)) % 7
    hidden = F.layer_norm(rows @ filters.flatten(1), [72]).softmax(1)
    return torch.zeros(7, 72).index_add(0, index, hidden * hidden.sum(1, True))
)");
  const Value batch = Tensor::random(DType::kFloat32, {8, 8, 48, 48});
  set_thread_count(1);
  const std::vector<float> expected = floats(model.forward({batch}));
  set_thread_count(4);
  for (int round = 0; round < 3; ++round) EXPECT_EQ(floats(model.forward({batch})), expected);
}

TEST_F(Threads, GiveEachCloneItsOwnState) {
  const Model reference = load_network();
  const Value input = image(8);
  for (int round = 0; round < kRounds; ++round) reference.method("step").call({input});
  const Model original = load_network();
  on_many_threads([&](int) {
    const Model stream = original.clone();
    for (int round = 0; round < kRounds; ++round) stream.method("step").call({input});
    EXPECT_EQ(floats(stream.attribute("total")), floats(reference.attribute("total")));
  });
  EXPECT_EQ(floats(original.attribute("total")), std::vector<float>(8));
}

TEST_F(Threads, WriteReadCloneAndSaveOneModel) {
  const Model model = load_network();
  const Value input = image(8);
  const Tensor weight = model.attribute("weight").as_tensor().clone();
  const std::vector<float> expected = floats(load_network().forward({input}));
  on_many_threads([&](int number) {
    for (int round = 0; round < kRounds; ++round) {
      model.method("step").call({input});
      if (number == 0) model.set_attribute("weight", weight.clone());
      if (number == 1) model.save_bytes();
      if (number == 2) summarize(model);
      EXPECT_EQ(floats((number % 2 == 0 ? model : model.clone()).forward({input})), expected);
    }
  });
  EXPECT_EQ(model.attribute("steps").as_int(), kThreads * kRounds);
}

TEST_F(Threads, ReadAListThatOthersAppendTo) {
  const Model model = load_network();
  on_many_threads([&](int number) {
    for (int round = 0; round < 50; ++round) {
      const Value log = number % 2 == 0 ? model.method("note").call({0}) : model.attribute("log");
      EXPECT_EQ(log.items().back().as_int() + 1, static_cast<int64_t>(log.size()));
    }
  });
}

TEST_F(Threads, SavingACloneLeavesTheOthersAlone) {
  const Model model = load_network();
  on_many_threads([&](int) { model.clone().save_bytes(); });
  EXPECT_EQ(floats(model.attribute("saves")), std::vector<float>{0});
}

TEST_F(Threads, AWaitForATurnEndsAtTheTimeLimit) {
  const Model model = load_network();
  std::atomic<bool> has_begun = false;
  const std::jthread endless([&](const std::stop_token& stop) {
    const Interruptible watch([&] { return has_begun = true, stop.stop_requested(); });
    EXPECT_THROW(model.method("note").call({INT64_MAX}), LimitError);
  });
  while (!has_begun) std::this_thread::yield();
  const TimeLimit limit(0.02);
  EXPECT_THROW(model.attribute("steps"), LimitError);
}

TEST_F(Threads, AForkedChildCallsTheModel) {
  const Model model = load_network();
  const std::vector<float> expected = floats(model.forward({image(64)}));
  const pid_t child = fork();
  if (child == 0) {
#ifdef RL_THREAD_SANITIZER
    // It cannot follow a thread that starts after a fork.
    set_thread_count(1);
#endif
    _exit(floats(model.forward({image(64)})) == expected ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(floats(model.forward({image(64)})), expected);
}

}  // namespace
}  // namespace rushlight::stress
