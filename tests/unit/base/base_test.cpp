#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

#include "base/cores.h"
#include "base/deadline.h"
#include "base/large_stack.h"
#include "base/platform/linux/linux.h"
#include "base/small_vector.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"

namespace rl {
namespace {

int64_t parallel_sum(int64_t count) {
  std::atomic<int64_t> sum = 0;
  parallel_for(count, kParallelWork, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) sum += i;
  });
  return sum;
}

class ThreadPool : public testing::Test {
  void SetUp() override { set_thread_count(3); }
  void TearDown() override { set_thread_count(0); }
};

TEST_F(ThreadPool, CoversEachItemOnce) {
  for (const int64_t count : {0, 1, 2, 11, 12, 13, 1000}) {
    EXPECT_EQ(parallel_sum(count), count * (count - 1) / 2);
  }
}

TEST_F(ThreadPool, KeepsSmallWorkOnTheCaller) {
  int calls = 0;
  parallel_for(100, 10, [&, caller = std::this_thread::get_id()](int64_t, int64_t) {
    ++calls;
    EXPECT_EQ(std::this_thread::get_id(), caller);
  });
  EXPECT_EQ(calls, 1);
}

TEST_F(ThreadPool, PassesOnAnErrorAndStaysUsable) {
  const auto failing = [](int64_t begin, int64_t end) {
    RL_CHECK(begin > 50 || end <= 50, "fifty");
  };
  EXPECT_THROW(parallel_for(100, kParallelWork, failing), Error);
  EXPECT_EQ(parallel_sum(100), 4950);
}

TEST_F(ThreadPool, ServesConcurrentAndNestedCallers) {
  std::atomic<int64_t> total = 0;
  const auto caller = [&] {
    for (int i = 0; i < 50; ++i) {
      parallel_for(4, kParallelWork,
                   [&](int64_t begin, int64_t end) { total += (end - begin) * parallel_sum(10); });
    }
  };
  std::thread other(caller);
  caller();
  other.join();
  EXPECT_EQ(total, 2 * 50 * 4 * 45);
}

TEST_F(ThreadPool, WorksInAForkedChild) {
  ASSERT_EQ(parallel_sum(100), 4950);
  const pid_t child = fork();
  if (child == 0) _exit(parallel_sum(100) == 4950 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Memory, RefusesPastTheLimitAndRecovers) {
  set_memory_limit(size_t{1} << 30);
  EXPECT_THROW(Scratch<char>(size_t{2} << 30), LimitError);
  EXPECT_THROW(Scratch<double>(SIZE_MAX / 2), LimitError);
  set_memory_limit(0);
  const Scratch<char> block(1000);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(block.data()) % kAlignment, 0U);
}

TEST(SmallVector, KeepsItsItemsWhenItOutgrowsItsBuffer) {
  SmallVector<std::string, 2> words{"one", "two"};
  words.insert_at(0, std::string(100, 'z'));
  words.erase_at(1);
  const SmallVector<std::string, 2> moved = std::move(words);
  EXPECT_EQ(moved, (SmallVector<std::string, 2>{std::string(100, 'z'), "two"}));
}

TEST(LargeStack, PassesOnErrors) {
  EXPECT_THROW(run_on_large_stack([] { run_on_large_stack([] { fail("inner"); }); }), Error);
}

TEST(Deadline, EndsWithItsScope) {
  {
    const Deadline deadline(1e-3);
    const auto spin = [] {
      for (;;) Deadline::check();
    };
    EXPECT_THROW(spin(), LimitError);
  }
  EXPECT_FALSE(Deadline::is_set());
}

TEST(Text, WritesFloatsAsPythonDoes) {
  EXPECT_EQ(float_repr(1), "1.0");
  EXPECT_EQ(float_repr(-0.0), "-0.0");
  EXPECT_EQ(float_repr(1e-5), "1e-05");
  EXPECT_EQ(float_repr(1e16), "1e+16");
}

TEST(Text, SuggestsOnlyCloseNames) {
  EXPECT_EQ(closest_name("sofmtax", {"sort", "softmax"}), "softmax");
  EXPECT_EQ(closest_name("banana", {"sort", "softmax"}), "");
}

TEST(Float16, RoundTripsAndRoundsTiesToEven) {
  for (uint16_t bits = 0; bits < 0x7C00; ++bits) {
    Float16 low{};
    Float16 high{};
    low.bits = bits;
    high.bits = bits + 1;
    ASSERT_EQ(Float16(float(low)).bits, bits);
    const float middle = bits == 0x7BFF ? 65520.F : (low + high) / 2;
    ASSERT_EQ(Float16(middle).bits, bits + bits % 2);
  }
}

TEST(Device, ParsesOnlyCanonicalStrings) {
  EXPECT_EQ(to_string(Device::parse("cuda:12")), "cuda:12");
  EXPECT_EQ(Device::parse("cuda").index, Device::kNoIndex);
  for (const char* text :
       {"", "CPU", "cuda:", "cuda:01", "cuda:-1", "cuda:1:2", " cpu", "cuda:999"}) {
    EXPECT_THROW(Device::parse(text), Error) << text;
  }
}

TEST(Tensor, RefusesAViewOutsideItsStorage) {
  const Ref<Storage> storage = Storage::on_host(24);
  EXPECT_EQ(Tensor(storage, DType::kFloat32, {2, 3}, {3, 1}).numel(), 6);
  EXPECT_THROW(Tensor(storage, DType::kFloat32, {2, 3}, {3, 1}, 1), Error);
  EXPECT_THROW(Tensor(storage, DType::kFloat32, {2}, {-1}, 3), Error);
  EXPECT_THROW(Tensor(storage, DType::kFloat32, {3}, {INT64_MAX / 2 + 1}), Error);
  EXPECT_THROW(Tensor(storage, DType::kFloat32, {INT64_MAX, 2}, {0, 0}), Error);
}

TEST(Promotion, LetsLesserOperandsCountOnlyByKind) {
  const Tensor bytes(Storage::on_host(8), DType::kUInt8, {1}, {1});
  const Tensor long_scalar(Storage::on_host(8), DType::kInt64, {}, {});
  const Tensor double_scalar(Storage::on_host(8), DType::kFloat64, {}, {});
  EXPECT_EQ(result_type({bytes, long_scalar}), DType::kUInt8);
  EXPECT_EQ(result_type({bytes, double_scalar}), DType::kFloat64);
  EXPECT_EQ(ResultType().add(bytes).add(Scalar(0.5)).dtype(), DType::kFloat32);
  EXPECT_EQ(promote_types(DType::kUInt8, DType::kInt8), DType::kInt16);
  EXPECT_EQ(promote_types(DType::kFloat16, DType::kBFloat16), DType::kFloat32);
}

TEST(Cores, TheTightestQuotaOfNestedCgroupsCounts) {
  const std::string root = testing::TempDir() + "cgroups-" + std::to_string(getpid());
  const auto write = [&](const std::filesystem::path& path, std::string_view text) {
    std::filesystem::create_directories(root / path.parent_path());
    std::ofstream(root / path) << text;
  };
  const auto set_quota = [&](const std::filesystem::path& folder, std::string_view quota) {
    write(folder / "cpu.cfs_quota_us", quota);
    write(folder / "cpu.cfs_period_us", "100000");
  };
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/pods/a/b\n0::/unit\n");
  write("proc/self/mountinfo",
        "1 0 0:1 /pods /v1 rw shared:1 - cgroup cgroup rw,cpu,cpuacct\n"
        "2 0 0:2 / /v2 rw - cgroup2 cgroup2 rw\n");
  EXPECT_EQ(platform::cgroup_cores(root), 0);
  set_quota("v1", "800000");
  set_quota("v1/a", "250000");
  set_quota("v1/a/b", "-1");
  write("v2/unit/cpu.max", "max 100000");
  EXPECT_EQ(platform::cgroup_cores(root), 3);
  write("v2/cpu.max", "200000 100000");
  EXPECT_EQ(platform::cgroup_cores(root), 2);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace rl
