#include "comparison.h"
#include "ops/operator.h"
#include "prims/operation.h"

// Transforms, decompositions, sorts and boxes, against the CPU's kernels.
namespace rl::on_gpu {
namespace {

namespace linalg = prims::linalg;
using CudaFamilies = Cuda;

TEST_F(CudaFamilies, TransformsOfMoreShapesThanThereArePlans) {
  for (int64_t lines = 1; lines < 270; ++lines) {
    const auto transform = [](const Tensors& t) {
      return prims::fourier(t[0], {1, 4, prims::Spectrum::kHalf, true, 0.5}, {3, 1});
    };
    compare({any({lines, 3})}, transform, 8);
  }
}

TEST_F(CudaFamilies, Decompositions) {
  for (const auto& [dtype, size] : {std::pair{DType::kFloat32, 3},
                                    {DType::kFloat64, 12},
                                    {DType::kComplex128, 34},
                                    {DType::kFloat32, 65}}) {
    const Tensor a = any({2, size, size}, dtype);
    for (int64_t i = 0; i < size; ++i) prims::fill(ops::select(ops::select(a, 1, i), 1, i), size);
    const auto check = [&](const std::function<Tensor(const Tensor&)>& work) {
      compare(
          {a}, [&](const Tensors& t) { return work(t[0]); }, 256);
    };
    check([](const Tensor& x) { return std::get<0>(linalg::cholesky(x, false, {})); });
    check([](const Tensor& x) {
      const auto [factors, pivots, codes] = linalg::lu(x, true, {});
      return linalg::lu_solve(factors, pivots, x, true);
    });
    check([](const Tensor& x) { return linalg::qr(x).times({}, x.size(-1)); });
    check([](const Tensor& x) { return std::get<0>(linalg::hermitian_eigen(x, true)); });
    check([](const Tensor& x) { return std::get<1>(linalg::svd(x, x.size(-1))); });
  }
}

TEST_F(CudaFamilies, LongSortsAndSearches) {
  for (const DType dtype : {DType::kBFloat16, DType::kInt32}) {
    const Tensors rows{any({2, 4100}, dtype, 1000)};
    compare(rows, [](const Tensors& t) { return prims::argsort(t[0], 1, true); });
    compare(rows, [](const Tensors& t) {
      return prims::search(prims::iota(999, t[0].device()),
                           prims::convert_element_type(t[0], DType::kInt64), true);
    });
  }
}

TEST_F(CudaFamilies, AttentionByProducts) {
  const Dims sizes{1, 2, 90, 72};
  const auto attend = [&](const Tensors& t) {
    return prims::fused::attention(t[0], t[1], t[2], t[3], 0.2, {.mask_replaces = true},
                                   contiguous_strides(sizes));
  };
  Tensors there;
  Tensors precise;
  for (const Tensor& input :
       {any(sizes, DType::kBFloat16), any(sizes, DType::kBFloat16), any(sizes, DType::kBFloat16),
        prims::convert_element_type(any({90, 90}, DType::kInt64), DType::kBFloat16)}) {
    there.push_back(mirrored(input));
    precise.push_back(prims::convert_element_type(input, DType::kFloat32));
  }
  expect_close(attend(there), attend(precise), epsilon(DType::kBFloat16) / 4);
}

TEST_F(CudaFamilies, Suppression) {
  for (const int64_t count : {1, 64, 200, 4200}) {
    const Tensor corners = any({count, 2}, DType::kFloat32, 50);
    const Tensor ends = prims::map([](prims::Term x, prims::Term side) { return x + side; },
                                   corners, any({count, 2}, DType::kFloat32, 12, 4));
    spoil(ends, NAN);
    compare({prims::concatenate({corners, ends}, 1)},
            [](const Tensors& t) { return prims::surviving_boxes(t[0], 0.3); });
  }
}

TEST_F(CudaFamilies, AlignedRegions) {
  for (const double scale : {0.5, 60.0}) {
    for (const int64_t samples : {0, 2}) {
      const auto align = [&](const Tensors& t) {
        const Values arguments{t[0], t[1], scale, int64_t{3}, int64_t{2}, samples, samples == 0};
        return ops::find_operator("torchvision::roi_align").call(arguments)[0].as_tensor();
      };
      const Tensor regions = prims::concatenate(
          {any({40, 1}, DType::kFloat32, 1.9, 0), any({40, 4}, DType::kFloat32, 20, -8)}, 1);
      compare({any({2, 3, 9, 7}), regions}, align, 16);
    }
  }
}

}  // namespace
}  // namespace rl::on_gpu
