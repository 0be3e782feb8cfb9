#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "backends/cpu/cpu_backend.h"
#include "backends/cuda/cuda_backend.h"
#include "base/text.h"
#include "ops/aten/views.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/pending_work.h"
#include "tensor/geometry.h"

// For comparing work on a GPU with the same work on the CPU, over seeded random tensors.
namespace rl::on_gpu {

inline constexpr Device kGpu{DeviceType::kCuda, 0};
inline constexpr DType kFloats[] = {DType::kFloat32, DType::kFloat64, DType::kFloat16,
                                    DType::kBFloat16};

using Tensors = std::vector<Tensor>;

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    cpu::install();
    cuda::install();
  }
  void TearDown() override { prims::finish_pending_work(); }

  int64_t between(int64_t least, int64_t most) {
    return std::uniform_int_distribution<int64_t>(least, most)(engine_);
  }

  /// Floats in [-scale, scale], or integers in [least, scale]. The dimensions lie in any order, and
  /// may have gaps.
  Tensor any(Ints sizes, DType dtype = DType::kFloat32, double scale = 1,
             std::optional<double> least = {}) {
    const Tensor values = prims::empty(sizes, DType::kFloat64, kCpu);
    std::uniform_real_distribution<double> real(least.value_or(-scale), scale);
    for (int64_t i = 0, n = values.numel(); i < n; ++i) {
      const double value = real(engine_);
      values.data<double>()[i] =
          is_floating(dtype) || is_complex(dtype) ? value : std::round(value);
    }
    Dims order;
    for (size_t dim = sizes.size(); dim-- > 0;) order.push_back(dim);
    if (between(0, 1) == 0) std::shuffle(order.begin(), order.end(), engine_);
    const int64_t gap = between(0, 3) == 0 ? 1 : 0;
    Dims strides(sizes.size());
    int64_t step = 1;
    for (const int64_t dim : order) strides[dim] = std::exchange(step, step * sizes[dim] + gap);
    Tensor tensor = prims::view(prims::full({step + 1}, 0, dtype, kCpu), sizes, strides, gap);
    prims::copy_into(tensor, values);
    return tensor;
  }

  /// Sets one element.
  void spoil(const Tensor& tensor, double value) {
    Tensor element = tensor;
    while (element.dim() > 0) element = ops::select(element, 0, between(0, element.size(0) - 1));
    prims::fill(element, value);
  }

  /// With the same strides and offset.
  static Tensor mirrored(const Tensor& tensor, Device device = kGpu) {
    if (!tensor.defined()) return tensor;
    const auto count = static_cast<int64_t>(tensor.storage().bytes() / item_size(tensor.dtype()));
    const Tensor whole = prims::view(tensor, {count}, {1}, 0);
    return prims::view(prims::device_put(whole, device), tensor.sizes(), tensor.strides(),
                       tensor.offset());
  }

  static double epsilon(DType dtype) {
    if (dtype == DType::kFloat16) return 0x1p-10;
    if (dtype == DType::kBFloat16) return 0x1p-7;
    return dtype == DType::kFloat64 || dtype == DType::kComplex128 ? 0x1p-52 : 0x1p-23;
  }

  /// Elements may differ by `tolerance` times their size or 1, whichever is greater.
  static void expect_close(const Tensor& actual, const Tensor& expected, double tolerance = 0) {
    ASSERT_EQ(to_string(actual.sizes()), to_string(expected.sizes()));
    const auto flat = [](const Tensor& tensor) {
      const Tensor host = prims::read_on_host(tensor, "compare");
      return is_complex(host.dtype()) ? prims::as_pairs(host) : host;
    };
    const Tensor ours = flat(actual);
    const Tensor theirs = flat(expected);
    for (int64_t i = 0, n = ours.numel(); i < n; ++i) {
      const auto at = [&](const Tensor& t) {
        return Scalar::load(t.dtype(), t.data() + i * item_size(t.dtype()));
      };
      const double got = at(ours).to_double();
      const double want = at(theirs).to_double();
      if (at(ours).is_int()
              ? at(ours).to_int() == at(theirs).to_int()
              : got == want || (std::isnan(got) && std::isnan(want)) ||
                    (std::isfinite(want) &&
                     std::abs(got - want) <= tolerance * std::max(std::abs(want), 1.0))) {
        continue;
      }
      FAIL() << fmt::format("element {} of {} is {}, not {}", i, describe(actual), got, want);
    }
  }

  /// `work` must give the same on both devices, within so many roundings of its result.
  static void compare(const Tensors& inputs, const std::function<Tensor(const Tensors&)>& work,
                      double roundings = 0) {
    Tensors there;
    for (const Tensor& input : inputs) there.push_back(mirrored(input));
    const Tensor actual = work(there);
    const Tensor expected = work(inputs);
    ASSERT_EQ(actual.device(), kGpu);
    ASSERT_EQ(actual.dtype(), expected.dtype());
    EXPECT_EQ(to_string(actual.strides()), to_string(expected.strides()));
    expect_close(actual, expected, roundings * epsilon(expected.dtype()));
  }

 private:
  std::mt19937_64 engine_{1};
};

}  // namespace rl::on_gpu
