#include <algorithm>

#include "backends/cuda/backend.h"
#include "backends/cuda/blas.h"
#include "backends/cuda/ending.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

/// Up to so many multiply-adds, or so many rows, one launch with the ending beats two.
constexpr double kSmallProduct = 1 << 20;
constexpr int64_t kFewRows = 4;
/// Each of those rows reads the weights anew, which must then be in cache.
constexpr int64_t kCachedWeights = 1 << 21;

/// The operands of a product at the positions of its result, and their steps along the sum.
struct Factors {
  const Tensor& left;
  const Tensor& right;
  Dims left_strides;
  Dims right_strides;
  int64_t left_step;
  int64_t right_step;
};

void multiply_directly(const Factors& factors, const Ending& ending, const Tensor& result) {
  const DType dtype = factors.left.dtype();
  const int64_t depth = factors.left.size(-1);
  const bool shares = depth >= kWarp && !is_complex(dtype) &&
                      (factors.right_step == 1 || result.numel() <= 64 * kBlock);
  const int64_t team = !shares                                           ? 1
                       : depth >= 64 * kWarp && result.numel() <= kBlock ? kBlock
                                                                         : kWarp;
  Launch(result.device(), "product")
      .type("Element", dtype)
      .setting("kTeam", team)
      .tensors(
          {result, factors.left, factors.right, ending.scale(), ending.bias(), ending.residual()})
      .words({depth, factors.left_step, factors.right_step})
      .layout("kDims",
              MergedDims(result.sizes(),
                         {Dims(result.strides()), factors.left_strides, factors.right_strides,
                          ending.strides_of(ending.bias()), ending.strides_of(ending.residual())}))
      .formula(ending.formula(compute_dtype(dtype)))
      .run(checked_mul(result.numel(), team));
}

bool suits_cublas(const Tensor& left, const Tensor& result) {
  const int64_t depth = left.size(-1);
  const int64_t longest = std::max({depth, result.size(-1), result.numel() / result.size(-1)});
  return is_floating(left.dtype()) && longest <= INT32_MAX &&
         double(result.numel()) * double(depth) > kSmallProduct;
}

Tensor as_one_batch(const Tensor& matrix) {
  return alias(matrix, {1, matrix.size(0), matrix.size(1)},
               {0, matrix.stride(0), matrix.stride(1)});
}

bool linear_with_cublas(const Tensor& input, const Tensor& weight, const Ending& ending,
                        const Tensor& result) {
  // Halves are rounded once, after the bias.
  const DType exact = compute_dtype(result.dtype());
  const bool stays = exact == result.dtype() || !ending.bias().defined();
  const Tensor sums = stays ? result : scratch(result.device(), exact, result.sizes());
  const Tensor transposed =
      alias(weight, {weight.size(1), weight.size(0)}, {weight.stride(1), weight.stride(0)});
  if (!Blas::multiply(as_one_batch(with_one_leading_dim(input, 1)), as_one_batch(transposed),
                      as_one_batch(with_one_leading_dim(sums, 1)))) {
    return false;
  }
  ending.apply(sums);
  return true;
}

}  // namespace

void Backend::matmul(const Tensor& left, const Tensor& right, const Tensor& result) {
  if (suits_cublas(left, result) &&
      Blas::multiply(with_one_leading_dim(left, 2), with_one_leading_dim(right, 2),
                     with_one_leading_dim(result, 2))) {
    return;
  }
  Factors factors{
      left, right, Dims(left.strides()), Dims(right.strides()), left.stride(-1), right.stride(-2)};
  factors.left_strides.back() = 0;
  factors.right_strides[right.dim() - 2] = 0;
  multiply_directly(factors, Ending({}, 0, {}, result), result);
}

// The result may also have the compute type, with a residual of that type.
void Backend::linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
                     const prims::fused::Epilogue& epilogue, const Tensor& result) {
  const Ending ending(bias, result.dim() - 1, epilogue, result);
  const bool is_narrow = result.numel() <= kFewRows * result.size(-1) && weight.stride(1) == 1 &&
                         weight.numel() <= kCachedWeights;
  if (!is_narrow && suits_cublas(input, result) &&
      linear_with_cublas(input, weight, ending, result))
    return;
  Factors factors{input,
                  weight,
                  Dims(input.strides()),
                  Dims(input.sizes().size(), 0),
                  input.stride(-1),
                  weight.stride(1)};
  factors.left_strides.back() = 0;
  factors.right_strides.back() = weight.stride(0);
  multiply_directly(factors, ending, result);
}

}  // namespace rl::cuda
