#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/seccomp.h>

#include <random>

#include "rushlight/rushlight.h"

// What calls cost, other than time, once a model is warm.
namespace rushlight {
namespace {

constexpr const char* kSteadySource = R"(
import torch
import torch.nn.functional as F

def network(x, filters, weight):
    image = F.max_pool2d(F.conv2d(x, filters, padding=1).relu(), 2)
    rows = F.gelu(F.linear(image.flatten(2).transpose(1, 2), weight))
    return F.scaled_dot_product_attention(rows, rows, rows).mean(1).softmax(-1)

def forces(positions, cutoff: float):
    moving = positions.detach().requires_grad_()
    pairs = (torch.cdist(positions, positions) < cutoff).triu(1).nonzero()
    lengths = (moving[pairs[:, 0]] - moving[pairs[:, 1]]).norm(2, 1)
    return torch.autograd.grad([torch.exp(-lengths * 2).sum()], [moving])[0]
)";

class SteadyState : public testing::Test {
 protected:
  void SetUp() override { set_thread_count(1); }
  void TearDown() override {
    set_memory_limit(0);
    set_thread_count(0);
  }

  Value call_network() const { return network_.call(inputs_); }

  const Model model_ = Model::compile(kSteadySource);

 private:
  static Value random(std::initializer_list<int64_t> sizes) {
    return Tensor::random(DType::kFloat32, std::span(sizes), 1);
  }

  const Method network_ = model_.method("network");
  const Value inputs_[3] = {random({1, 8, 32, 32}), random({24, 8, 3, 3}), random({40, 24})};
};

TEST_F(SteadyState, TheSameInputGivesTheSameBitsOnAnyThreads) {
  const auto bytes = [&] {
    const Tensor result = call_network().as_tensor();
    return std::string(static_cast<const char*>(result.data()), 40 * sizeof(float));
  };
  const std::string first = bytes();
  for (const int threads : {1, 3, 3}) {
    set_thread_count(threads);
    EXPECT_EQ(bytes(), first);
  }
}

// A sanitizer's build keeps no blocks, and has a heap of its own.
#ifndef RL_SANITIZE

TEST_F(SteadyState, AWarmCallTakesNoMemoryForTensors) {
  call_network();
  call_network();
  // Any block that is not at hand would pass this.
  set_memory_limit(1);
  EXPECT_NO_THROW(call_network());
}

TEST_F(SteadyState, AWarmCallMakesNoSystemCall) {
  constexpr int kNoSeccomp = 77;
  const pid_t child = fork();
  if (child == 0) {
    call_network();
    call_network();
    // From here on, any but read, write and exit kills the process.
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) != 0) _exit(kNoSeccomp);
    call_network();
    syscall(SYS_exit, 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNoSeccomp) GTEST_SKIP() << "there is no seccomp";
  EXPECT_EQ(status, 0);
}

TEST_F(SteadyState, MemoryIsFlatWhileTheNeighboursChange) {
  const Method forces = model_.method("forces");
  const int64_t sizes[] = {24, 3};
  const auto held_after = [&](int first, int last) {
    for (int call = first; call < last; ++call) {
      const Value arguments[] = {Tensor::random(DType::kFloat64, sizes, call),
                                 1 + call % 37 / 10.0};
      forces.call(arguments);
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const size_t warm = held_after(0, 1000);
  // Less than the smallest allocation for each call.
  EXPECT_LT(held_after(1000, 11000), warm + 8 * 10000);
}

TEST_F(SteadyState, MemoryIsFlatOverRandomShapes) {
  const Method network = model_.method("network");
  const Value filters = Tensor::random(DType::kFloat32, {24, 8, 3, 3});
  const Value weight = Tensor::random(DType::kFloat32, {40, 24});
  std::minstd_rand generator;
  const auto held_after = [&](int calls) {
    for (int call = 0; call < calls; ++call) {
      const auto below = [&](int64_t limit) { return static_cast<int64_t>(generator()) % limit; };
      network.call({Tensor::zeros(DType::kFloat32, {1 + below(3), 8, 2 + below(20), 2 + below(20)}),
                    filters, weight});
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const size_t warm = held_after(5000);
  EXPECT_LT(held_after(10000), warm + 8 * 10000);
}

#endif

}  // namespace
}  // namespace rushlight
