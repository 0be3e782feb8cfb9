#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "faults.h"
#include "network.h"

namespace rushlight::stress {
namespace {

namespace fs = std::filesystem;

/// Fails each allocation of `work` in turn, and returns how many there are. It must throw a
/// LimitError or succeed. `before` and `after` run with no fault.
int64_t fail_each_allocation(const std::function<void()>& before, const std::function<void()>& work,
                             const std::function<void(bool succeeded)>& after) {
  for (int64_t number = 0; !testing::Test::HasFailure(); ++number) {
    before();
    bool succeeded = false;
    bool has_struck = true;
    try {
      const Fault fault(Resource::kMemory, number);
      work();
      succeeded = true;
      has_struck = fault.has_struck();
    } catch (const LimitError&) {
      // What the host is promised.
    } catch (const std::exception& error) {
      ADD_FAILURE() << "allocation " << number << ": " << error.what();
    }
    SCOPED_TRACE(number);
    EXPECT_NO_THROW(after(succeeded));
    if (!has_struck) return number;
  }
  return 0;
}

class Failures : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  std::string contents() const {
    std::ifstream file(path_);
    return {std::istreambuf_iterator(file), {}};
  }

  const fs::path folder_ = testing::TempDir() + "failures-" + std::to_string(getpid());
  const std::string path_ = folder_ / "network.pt";
  const Value input_ = image(4);
  std::optional<Model> model_;
};

TEST_F(Failures, AnyAllocationOfALoad) {
  const std::vector<float> expected = floats(load_network().attribute("weight"));
  const int64_t count =
      fail_each_allocation([] {}, [&] { model_ = load_network(); },
                           [&](bool succeeded) {
                             if (!succeeded) return;
                             EXPECT_EQ(floats(model_->attribute("weight")), expected);
                           });
  EXPECT_GT(count, 100);
}

TEST_F(Failures, AnyAllocationOfAFirstCallLeavesTheModelUsable) {
  for (const char* name : {"forward", "slopes"}) {
    const std::vector<float> expected = floats(load_network().method(name).call({input_}));
    Value result;
    const int64_t count = fail_each_allocation(
        [&] { model_ = load_network(); }, [&] { result = model_->method(name).call({input_}); },
        [&](bool succeeded) {
          EXPECT_EQ(floats(succeeded ? result : model_->method(name).call({input_})), expected);
        });
    EXPECT_GT(count, 100);
  }
}

TEST_F(Failures, AnyAllocationOfTheCompilerLeavesTheModelUsable) {
  constexpr const char* kSource = R"(
import torch
from enum import Enum
from typing import NamedTuple
from torch.nn.functional import *

SCALE = 2.0

class Mode(Enum):
    SOFT = 1

class Pair(NamedTuple):
    mode: Mode
    names: list[str]

@torch.jit.interface
class Sized:
    def size(self) -> int:
        pass

class Box:
    def __init__(self, n: int):
        self.n, self.table = n, {"a": n}

    def size(self) -> int:
        return self.table["a"] + self.n

def measure(box: Sized):
    return box.size()

def forward(x):
    pair = Pair(Mode.SOFT, [str(i) for i in range(2)])
    with torch.no_grad():
        for name in pair.names:
            x = relu(x) * SCALE if pair.mode == Mode.SOFT else x
    return x + measure(Box(3))
)";
  const std::vector<float> expected = floats(Model::compile(kSource).forward({input_}));
  Value result;
  const int64_t count = fail_each_allocation(
      [&] { model_ = Model::compile(kSource); }, [&] { result = model_->forward({input_}); },
      [&](bool succeeded) {
        EXPECT_EQ(floats(succeeded ? result : model_->forward({input_})), expected);
      });
  EXPECT_GT(count, 100);
}

TEST_F(Failures, AnyAllocationOfACloneLeavesTheOriginal) {
  model_ = load_network();
  const std::vector<float> total = floats(model_->method("step").call({input_}));
  const int64_t count =
      fail_each_allocation([] {}, [&] { model_->clone().method("step").call({input_}); },
                           [&](bool) { EXPECT_EQ(floats(model_->attribute("total")), total); });
  EXPECT_GT(count, 10);
}

TEST_F(Failures, AnyAllocationOfASaveLeavesTheOldFile) {
  model_ = load_network();
  const std::string whole = model_->save_bytes();
  const int64_t count =
      fail_each_allocation([&] { std::ofstream(path_) << "old"; }, [&] { model_->save(path_); },
                           [&](bool succeeded) {
                             EXPECT_EQ(contents(), succeeded ? whole : "old");
                             EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
                           });
  EXPECT_GT(count, 10);
}

TEST_F(Failures, AFullDiskLeavesTheOldFile) {
  const Model model = load_network();
  const SaveOptions options{.extra_files = {{"large", std::string(1 << 18, 'x')}}};
  std::ofstream(path_) << "old";
  int64_t number = 0;
  for (;; ++number) {
    try {
      const Fault fault(Resource::kDisk, number);
      model.save(path_, options);
      ASSERT_FALSE(fault.has_struck());
      break;
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find("No space left"), std::string::npos);
      EXPECT_EQ(contents(), "old");
      EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
    }
  }
  EXPECT_GT(number, 3);
  EXPECT_EQ(contents(), model.save_bytes(options));
}

TEST_F(Failures, TheFileIsOverwrittenUnderALoadedModel) {
  std::ofstream(path_) << network_archive();
  const Model model = Model::load(path_);
  std::ofstream(path_) << "something shorter";
  EXPECT_EQ(floats(model.forward({input_})), floats(load_network().forward({input_})));
}

}  // namespace
}  // namespace rushlight::stress
