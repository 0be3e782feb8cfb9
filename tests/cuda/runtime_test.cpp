#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "comparison.h"
#include "prims/backend.h"
#include "prims/indexing.h"
#include "prims/matmul.h"
#include "prims/transfer.h"

// Order, errors, threads and devices.
namespace rl::on_gpu {
namespace {

Tensor plus(const Tensor& tensor, int64_t step) {
  return prims::map([&](prims::Term x) { return x + step; }, tensor);
}

Tensor element_at(const Tensor& table, int64_t index) {
  const Tensor where = prims::device_put(prims::from_ints({index}), table.device());
  return prims::gather(table, {prims::Selector::by(where)}, prims::NegativeIndices::kRefuse, {1},
                       {1});
}

std::string error_of(const std::function<void()>& work) {
  try {
    prims::finished(work);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST_F(Cuda, RepeatedWorkSeesNewValuesAndConstants) {
  for (int round = 0; round < 12; ++round) {
    const auto work = [&](const Tensors& x) {
      Tensor value = prims::matmul(x[0], x[0]);
      for (int step = 0; step < 60; ++step) value = plus(value, round / 6);
      return value;
    };
    const Tensor whole_numbers = prims::contiguous(any({110, 110}, DType::kInt8, 3));
    compare({prims::convert_element_type(whole_numbers, DType::kFloat32)}, work);
  }
}

TEST_F(Cuda, AnUploadIsOverForTheHostAtOnce) {
  // More than the pinned memory holds.
  const Tensor source = prims::iota(5'000'000, kCpu);
  const Tensor there = prims::device_put(source, kGpu);
  prims::fill(source, -1);
  const PooledVector<int64_t> back = prims::to_ints(there);
  for (int64_t i = 0; i < std::ssize(back); i += 997) ASSERT_EQ(back[i], i);
}

TEST_F(Cuda, ADownloadIsAwaitedByItsFirstUse) {
  const Tensor there = prims::iota(100, kGpu);
  const Tensor first = prims::start_download(there);
  prims::fill(there, 7);
  const Tensor second = prims::start_download(there);
  expect_close(plus(first, 0), prims::iota(100, kCpu));
  EXPECT_EQ(prims::to_ints(second)[99], 7);
  const Tensor overwritten = prims::start_download(there);
  prims::fill(overwritten, 8);
  prims::finish_pending_work();
  EXPECT_EQ(prims::to_ints(overwritten)[0], 8);
}

TEST_F(Cuda, FaultsAreErrorsAndLeaveTheDeviceUsable) {
  const Tensor table = prims::iota(5, kGpu);
  const auto mentions = [](const char* text, const std::function<void()>& work) {
    const std::string error = error_of(work);
    EXPECT_NE(error.find(text), std::string::npos) << error;
  };
  mentions("index 5 is out of bounds for dimension 0 with size 5", [&] { element_at(table, 5); });
  mentions("index -1 is out", [&] { prims::item(element_at(table, -1)); });
  mentions("index 1099511627776 is out", [&] {
    prims::scatter_into(table, {prims::Selector::by(plus(prims::iota(1, kGpu), int64_t{1} << 40))},
                        prims::NegativeIndices::kWrap, prims::iota(1, kGpu), prims::Combine::kAdd);
  });
  mentions("ZeroDivisionError", [&] { prims::map([](prims::Term x) { return 1 / x; }, table); });
  EXPECT_EQ(prims::item(element_at(table, 4)).to_int(), 4);
}

TEST_F(Cuda, ThreadsGetTheirOwnAnswersAndErrors) {
  const Tensor table = prims::iota(50, kGpu);
  std::vector<std::jthread> threads;
  for (int64_t number = 0; number < 4; ++number) {
    threads.emplace_back([&table, number] {
      for (int64_t i = 0; i < 50; ++i) {
        const std::string error = error_of([&] {
          const Tensor found = element_at(table, number == 0 ? 50 : i);
          EXPECT_EQ(prims::item(plus(found, number)).to_int(), i + number);
        });
        EXPECT_EQ(error == "no error", number != 0) << error;
      }
    });
  }
}

TEST_F(Cuda, CopiesBetweenDevices) {
  if (prims::device_count(DeviceType::kCuda) < 2) GTEST_SKIP() << "it needs two GPUs";
  constexpr Device kSecond{DeviceType::kCuda, 1};
  const Tensor start = any({5, 6}, DType::kInt64, 100);
  Tensor value = mirrored(start);
  for (int hop = 0; hop < 8; ++hop) {
    value = prims::device_put(hop == 0 ? value : plus(value, 1), hop % 2 == 0 ? kSecond : kGpu);
  }
  expect_close(value, plus(start, 7));
  const Tensor other = mirrored(start, kSecond);
  EXPECT_THROW(prims::concatenate({value, other}, 0), prims::DeviceMismatch);
}

TEST_F(Cuda, RunningOutOfMemoryLosesNothing) {
  const Tensor kept = plus(prims::iota(9, kGpu), 1);
  EXPECT_THROW(prims::empty({int64_t{1} << 44}, DType::kUInt8, kGpu), LimitError);
  expect_close(kept, plus(prims::iota(9, kCpu), 1));
}

TEST_F(Cuda, AForkedChildIsRefused) {
  std::optional<Tensor> inherited = prims::iota(3, kGpu);
  const pid_t child = fork();
  if (child == 0) {
    inherited.reset();
    const bool is_refused =
        error_of([] { prims::iota(3, kGpu); }).find("forked") != std::string::npos;
    _exit(is_refused && prims::item(plus(prims::iota(1, kCpu), 2)).to_int() == 2 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  expect_close(*inherited, prims::iota(3, kCpu));
}

}  // namespace
}  // namespace rl::on_gpu
