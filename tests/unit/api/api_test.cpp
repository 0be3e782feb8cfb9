#include <gtest/gtest.h>
#include <unistd.h>

#include <thread>

#include "formats/zip/zip_writer.h"
#include "rushlight/rushlight.h"

namespace rushlight {
namespace {

constexpr const char* kSource = R"(
import torch

def affine(x: int, scale: float = 2.0, *, shift: float = 0.0) -> float:
    return x * scale + shift

def pair(x: torch.Tensor):
    return x, x.sum(0)

def count(n: int) -> int:
    total = 0
    for i in range(n):
        total += i % 3
    return total
)";

TEST(Api, CallsByPositionAndByKeyword) {
  const Model model = Model::compile(kSource);
  EXPECT_EQ(model.method_names(), (std::vector<std::string>{"affine", "pair", "count"}));
  const Method affine = model.method("affine");
  EXPECT_EQ(affine.signature(),
            "affine(x: int, scale: float = 2.0, *, shift: float = 0.0) -> float");
  const Value three[] = {3};
  const Keyword shift[] = {{"shift", 1}};
  EXPECT_EQ(affine.call(three).as_float(), 6.0);
  EXPECT_EQ(affine.call(three, shift).as_float(), 7.0);
  const Value too_many[] = {3, 1.0, 1.0};
  EXPECT_THROW(affine.call(too_many), Error);
  EXPECT_THROW(affine.call(three).as_int(), Error);
}

TEST(Api, EachCallGetsItsOwnDefaults) {
  constexpr const char* kGrowing = R"(
def grow(items: list[int] = [1], table: tuple[dict[str, list[int]]] = ({"a": [2]},)) -> int:
    items.append(0)
    table[0]["a"].append(0)
    return len(items) + len(table[0]["a"])
)";
  const Method grow = Model::compile(kGrowing).method("grow");
  EXPECT_EQ(grow.call({}).as_int(), 4);
  EXPECT_EQ(grow.call({}).as_int(), 4);
}

TEST(Api, AMethodOutlivesItsModelAndMovesItsArguments) {
  const Method pair = Model::compile(kSource, "pair.py", {.device = Device("meta")}).method("pair");
  const int64_t sizes[] = {2, 3};
  const Value arguments[] = {Tensor::random(DType::kFloat64, sizes)};
  const Tensor sum = pair.call(arguments).items().at(1).as_tensor();
  EXPECT_EQ(sum.device(), Device("meta"));
  EXPECT_EQ(sum.dtype(), DType::kFloat64);
  EXPECT_EQ(Value(sum).outline(), "float64[3] on meta");
  EXPECT_EQ(arguments[0].as_tensor().device(), Device("cpu"));
}

TEST(Api, AModelSurvivesATimeLimit) {
  const Method count = Model::compile(kSource).method("count");
  {
    const TimeLimit limit(0.01);
    const Value endless[] = {INT64_MAX};
    EXPECT_THROW(count.call(endless), LimitError);
  }
  const Value six[] = {6};
  EXPECT_EQ(count.call(six).as_int(), 6);
}

/// An archive whose `forward` adds one to an attribute, which `total` reads. The file is gone.
Model load_counter(const LoadOptions& options) {
  const std::string path = testing::TempDir() + "rushlight-counter-" + std::to_string(getpid());
  rl::formats::OutputFile file(path);
  rl::formats::ZipWriter zip(file);
  zip.add("counter/version", "3");
  zip.add("counter/constants.pkl", ").");
  zip.add("counter/data.pkl", "c__torch__\nCounter\n)\x81}U\x01nK\x01sb.");
  zip.add("counter/code/__torch__.py", R"(class Counter(Module):
  __parameters__ = []
  n : int
  def forward(self: __torch__.Counter) -> NoneType:
    self.n = torch.add(self.n, 1)
    return None
  def total(self: __torch__.Counter) -> int:
    return self.n
)");
  zip.finish();
  file.commit();
  Model model = Model::load(path, options);
  unlink(path.c_str());
  return model;
}

TEST(Api, CallsThatWriteTakeTurns) {
  for (const bool optimize : {true, false}) {
    const Model model = load_counter({.optimize = optimize});
    const auto count_up = [&] {
      for (int i = 0; i < 5000; ++i) {
        const int64_t before = model.method("total").call({}).as_int();
        model.method("forward").call({});
        ASSERT_GT(model.method("total").call({}).as_int(), before);
      }
    };
    std::thread other(count_up);
    count_up();
    other.join();
    EXPECT_EQ(model.method("total").call({}).as_int(), 10001);
  }
}

TEST(Api, ThreadsShareAModel) {
  const Model model = Model::compile(kSource);
  std::vector<int64_t> totals(4);
  std::vector<std::thread> threads;
  for (int64_t& total : totals) {
    threads.emplace_back([&] {
      const Value arguments[] = {300};
      for (int i = 0; i < 100; ++i) total += model.method("count").call(arguments).as_int();
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(totals, std::vector<int64_t>(4, 30000));
}

}  // namespace
}  // namespace rushlight
