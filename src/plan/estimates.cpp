#include "plan/estimates.h"

#include "base/checked.h"
#include "tensor/merged_dims.h"

namespace rl::plan {
namespace {

/// For an element that is moved alone.
constexpr double kAlone = 0.3;
/// For beginning a run of elements, and a matrix of them.
constexpr double kRun = 1.2;
constexpr double kMatrix = 8;
constexpr double kKernel = 100;
constexpr int64_t kVectorLanes = 16;

/// For an element that is moved in a whole vector.
double in_vector(DType dtype) { return item_size(dtype) == 8 ? 0.04 : 0.02; }

/// For an element of a matrix whose shorter side is so long.
double transposed(int64_t side, double dense) {
  return dense * (side <= 4 || side >= kVectorLanes ? 6 : 10);
}

double estimate_loop(Ints sizes, Span<Dims> strides, double dense) {
  constexpr int64_t kTile = 256;
  SmallVector<Dims, 8> result_first{strides.back()};
  result_first.append(strides.drop_back(1));
  const MergedDims dims(sizes, result_first);
  const int64_t run = dims.size(0);
  const int64_t matrix = dims.rank() > 2 ? run * dims.size(1) : kTile;
  for (int64_t dim = 1; strides.size() == 2 && dim < dims.rank(); ++dim) {
    if (dims.stride(dim, 1) == 1 && dims.stride(0, 1) > 1 &&
        std::max(run, dims.size(dim)) >= kVectorLanes)
      return transposed(std::min(run, dims.size(dim)), dense) * double(dims.count());
  }
  double each = 0;
  for (size_t i = 0; i < dims.operand_count(); ++i) {
    bool is_dense = true;
    bool is_steady = true;
    for (int64_t dim = 1, inner = run; dim < dims.rank() && inner < kTile;
         inner *= dims.size(dim++)) {
      is_dense &= dims.stride(dim, i) == inner * dims.stride(0, i);
      is_steady &= dims.stride(dim, i) == 0;
    }
    each += dims.stride(0, i) > 1 && (run >= kTile || !is_steady) ? kAlone : dense;
    if (!is_dense && !is_steady) each += dense + kRun / double(run) + kMatrix / double(matrix);
  }
  return each * double(dims.count());
}

double estimate_reduction(Ints sizes, Ints kept_sizes, Span<Dims> strides, double dense) {
  Dims kept(strides[1]);
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (kept_sizes[dim] == 1) kept[dim] = 0;
  }
  const MergedDims dims(sizes, {strides[0], kept});
  // Short rows that lie end to end are transposed in registers.
  const double run = dims.rank() == 2 && dims.stride(0, 1) == 0 ? kRun / 3 : kRun;
  return ((dims.stride(0, 0) > 1 ? kAlone : 2 * dense) + run / double(dims.size(0))) *
         double(dims.count());
}

double estimate_product(const Step& step, Span<Dims> strides, double dense) {
  const View& result = step.result();
  const size_t last = result.rank - 1;
  const int64_t depth = step.views[0].size_list[last];
  const int64_t columns = result.size_list[last];
  const int64_t rows = result.size_list[last - 1];
  std::array walked{strides[2], strides[0], strides[1]};
  walked[1][last] = walked[2][last - 1] = 0;
  const MergedDims dims(result.sizes(), walked);
  const int64_t run = dims.size(0);
  const bool is_by_rows = columns > 1 ? strides[2][last] == 1 : dims.stride(0, 1) > 1;
  if (!is_by_rows)
    return double(result.numel) / double(run) *
           (kRun + double(round_up(run, kVectorLanes) * (depth + 1)) * dense);
  const bool is_repacked = columns > 1 && strides[1][last] != 1;
  return double(result.numel) / double(rows * columns) *
         (kRun +
          kAlone *
              double(std::max<int64_t>(rows, 3) * (depth + 1) * ceil_div(columns, kVectorLanes)) +
          (is_repacked ? 2 * kAlone * double(depth * columns) : 0));
}

}  // namespace

double estimate(const Step& step, Span<Dims> strides) {
  const double dense = in_vector(step.result().dtype);
  if (step.as<op::Map>() != nullptr) return estimate_loop(step.result().sizes(), strides, dense);
  if (step.as<op::Matmul>() != nullptr) return estimate_product(step, strides, dense);
  return estimate_reduction(step.views[0].sizes(), step.result().sizes(), strides, dense);
}

double estimate_transposition(int64_t rows, int64_t width, DType dtype) {
  return kKernel + double(rows * width) * transposed(width, in_vector(dtype));
}

}  // namespace rl::plan
