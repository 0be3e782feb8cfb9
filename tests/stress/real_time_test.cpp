// A warm call on one thread goes to no heap and takes no lock.
#include <gtest/gtest.h>

#include <functional>

#include "faults.h"
#include "network.h"
#include "rushlight/c_api.h"

// A sanitizer's build keeps no blocks.
#ifndef RL_SANITIZE

namespace rushlight::stress {
namespace {

constexpr const char* kRealTimeSource = R"(
import torch
import torch.nn.functional as F

def recurrent(x, state: tuple[torch.Tensor, torch.Tensor]):
    weight = torch.cos(torch.arange(256.0)).view(32, 8)
    hidden, cell = torch.lstm_cell(x[0, :, 0, :1].t(), [state[0], state[1]], weight, weight)
    return hidden.sum(), (hidden, cell)

def containers(inputs: dict[str, torch.Tensor], gains: list[float]):
    parts = [inputs["image"].mean() * gain for gain in gains]
    return {"a name that is too long for a short string": torch.stack(parts)}, parts

def spectrum(x):
    frames = torch.stft(x.flatten(), 64, 16, window=torch.hann_window(64), return_complex=True)
    return torch.istft(frames * frames.abs().tanh(), 64, 16, window=torch.hann_window(64))

def noisy(x):
    return x + torch.randn_like(x) * torch.rand(1)

def attention(x):
    rows = F.layer_norm(x, [x.size(-1)])
    return F.scaled_dot_product_attention(rows, rows, rows, is_causal=True).softmax(-1)

def choices(x):
    flat = x.flatten()
    best, places = flat.topk(5)
    if bool(best[0] > 0):
        flat = flat[flat > 0]
    return flat.sort()[0].cumsum(0)[-1].item(), places.argmax()

def resized(x):
    larger = F.interpolate(F.pad(x, [1, 1, 1, 1], "reflect"), scale_factor=2.0, mode="bilinear")
    return F.conv_transpose2d(F.group_norm(F.avg_pool2d(larger, 2), 2), x[:, :, :3, :3].transpose(0, 1))

def forces(x):
    positions = x.view(-1, 4)[:40].detach().requires_grad_()
    pairs = (torch.cdist(positions, positions) < 2).triu(1).nonzero()
    lengths = (positions[pairs[:, 0]] - positions[pairs[:, 1]]).norm(2, 1)
    energy = torch.einsum("i,i->", lengths, lengths.cos()) * torch.linalg.det(positions[:4])
    return torch.autograd.grad([energy], [positions])[0]
)";

class RealTime : public testing::Test {
 protected:
  void SetUp() override { set_thread_count(1); }
  void TearDown() override { set_thread_count(0); }

  /// `call` is given 0 while it warms up, and then each number up to 20.
  static int64_t detours(const std::function<void(int)>& call) {
    for (int i = 0; i < 4; ++i) call(0);
    const int64_t before = heap_calls_and_locks();
    for (int i = 0; i < 20; ++i) call(i);
    return heap_calls_and_locks() - before;
  }

  /// Of sides that fall from 24.
  static std::vector<Value> images() {
    std::vector<Value> all;
    for (int64_t side = 24; side > 4; --side) all.push_back(image(side));
    return all;
  }

  const Model network_ = load_network();
  const Model source_ = Model::compile(kRealTimeSource);
  const std::vector<Value> images_ = images();
};

TEST_F(RealTime, TheCountSeesTheHeap) {
  EXPECT_GT(detours([&](int) { floats(network_.forward({images_[0]})); }), 0);
}

TEST_F(RealTime, WeightsStateAndGradientsAtEverySmallerSize) {
  for (const char* name : {"forward", "step", "slopes"}) {
    EXPECT_EQ(detours([&](int i) { network_.method(name).call({images_[i]}); }), 0) << name;
  }
}

TEST_F(RealTime, EveryKindOfOperatorAtEverySmallerSize) {
  for (const char* name : {"spectrum", "noisy", "attention", "choices", "resized", "forces"}) {
    EXPECT_EQ(detours([&](int i) { source_.method(name).call({images_[i]}); }), 0) << name;
  }
}

TEST_F(RealTime, ANumberThatTheHostSets) {
  const auto call = [&](int i) {
    network_.set_attribute("steps", i);
    network_.method("step").call({images_[0]});
  };
  EXPECT_EQ(detours(call), 0);
}

TEST_F(RealTime, ContainersInAndOut) {
  const Value zeros = Tensor::zeros(DType::kFloat32, {1, 8});
  Value state = Value::tuple({zeros, zeros});
  const auto step = [&](int i) {
    state = source_.method("recurrent").call({images_[i], state}).at(1);
  };
  EXPECT_EQ(detours(step), 0);
  const Value key = "image";
  const auto call = [&](int i) {
    source_.method("containers")
        .call({Value::dict({{key, images_[i]}}), Value::list({0.5 * i, 1.0})});
  };
  EXPECT_EQ(detours(call), 0);
}

TEST_F(RealTime, ThroughC) {
  rushlight_model* model = nullptr;
  rushlight_method* method = nullptr;
  const std::string& archive = network_archive();
  ASSERT_EQ(rushlight_model_load_bytes(archive.data(), archive.size(), nullptr, &model),
            RUSHLIGHT_OK);
  ASSERT_EQ(rushlight_model_method(model, "step", &method), RUSHLIGHT_OK);
  std::vector<float> samples(size_t{8} * 32, 0.5F);
  int failures = 0;
  const auto call = [&](int i) {
    const int64_t sizes[] = {1, 8, 1, 32 - i};
    rushlight_value* block = nullptr;
    rushlight_value* result = nullptr;
    rushlight_tensor_wrap(samples.data(), RUSHLIGHT_FLOAT32, sizes, nullptr, 4, nullptr, nullptr,
                          nullptr, &block);
    failures += rushlight_method_call(method, &block, nullptr, 1, &result) != RUSHLIGHT_OK ? 1 : 0;
    rushlight_value_free(result);
    rushlight_value_free(block);
  };
  EXPECT_EQ(detours(call), 0);
  EXPECT_EQ(failures, 0);
  rushlight_method_free(method);
  rushlight_model_free(model);
}

}  // namespace
}  // namespace rushlight::stress

#endif
