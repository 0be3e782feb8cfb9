#include <algorithm>
#include <bit>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

using prims::Reduction;

/// Enough to fill a large GPU.
constexpr int64_t kWantedThreads = int64_t{1} << 17;
/// A thread is not worth starting for fewer elements.
constexpr int64_t kLeastShare = 32;

/// Floats are added and multiplied in float64, as on the CPU.
DType total_dtype(Reduction reduction, DType dtype) {
  RL_CHECK(reduction < Reduction::kMin || !is_complex(dtype), "{} tensors have no order",
           to_string(dtype));
  if (reduction >= Reduction::kMin) return compute_dtype(dtype);
  if (is_complex(dtype)) return DType::kComplex128;
  return is_floating(dtype) ? DType::kFloat64 : compute_dtype(dtype);
}

/// Values, their positions, or both.
struct Found {
  Tensor values;
  Tensor positions;
};

/// Reduces to `sizes`, which the tensors of `result` have, contiguously.
void reduce_to(Reduction reduction, const Found& input, Ints sizes, const Found& result) {
  const Tensor& values = input.values;
  Dims reduced_sizes(values.sizes());
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] == reduced_sizes[dim]) reduced_sizes[dim] = 1;
  }
  const MergedDims kept(sizes, {Dims(values.strides()), contiguous_strides(sizes)});
  const MergedDims reduced(reduced_sizes, {Dims(values.strides())});

  const bool interleaves = kept.size(0) >= 8 && kept.stride(0, 0) < reduced.stride(0, 0);
  const int64_t widest =
      interleaves ? kBlock / std::min<int64_t>(kWarp, std::bit_floor<uint64_t>(kept.size(0)))
                  : kBlock;
  const int64_t team = std::min<int64_t>(std::bit_ceil<uint64_t>(reduced.count() / 4), widest);
  const int64_t blocks = ceil_div(kept.count(), kBlock / team);
  const int64_t parts = std::max<int64_t>(
      std::min(kWantedThreads / (blocks * kBlock), reduced.count() / (team * kLeastShare)), 1);

  const DType total = total_dtype(reduction, values.dtype());
  Found written = result;
  if (parts > 1) {
    written.values = scratch(values.device(), total, {kept.count(), parts});
    if (result.positions.defined()) {
      written.positions = scratch(values.device(), DType::kInt64, {kept.count(), parts});
    }
  }
  Launch(values.device(), "reduce")
      .type("Element", values.dtype())
      .type("Total", total)
      .type("Result", written.values.defined() ? written.values.dtype() : total)
      .setting("kReduction", static_cast<int64_t>(reduction))
      .setting("kFindsPosition", result.positions.defined())
      .tensors({values, written.values, input.positions, written.positions})
      .words({parts, team, interleaves})
      .layout("kKeptDims", kept)
      .layout("kReducedDims", reduced)
      .run(checked_mul(blocks * parts, kBlock));
  if (parts > 1) reduce_to(reduction, written, {kept.count(), 1}, result);
}

/// Both tensors are contiguous, as [outer, length, inner].
void scan_lines(Reduction reduction, const Tensor& input, int64_t length, int64_t inner,
                const Tensor& result) {
  const int64_t lines = input.numel() / length;
  const int64_t segment =
      lines >= kWantedThreads || length <= 4 * kLeastShare ? length : kLeastShare;
  const int64_t segments = ceil_div(length, segment);
  const DType total = total_dtype(reduction, input.dtype());
  const auto launch = [&](Operands outputs_and_carries) {
    Launch(input.device(), "scan")
        .type("Element", input.dtype())
        .type("Total", total)
        .type("Result", result.dtype())
        .setting("kReduction", static_cast<int64_t>(reduction))
        .tensors({input})
        .tensors(outputs_and_carries)
        .words({lines * segments, length, inner, segment, segments})
        .run(lines * segments);
  };
  Tensor carries;
  if (segments > 1) {
    carries = scratch(input.device(), total, {lines * segments});
    launch({Tensor(), carries, Tensor()});
    scan_lines(reduction, carries, segments, inner, carries);
  }
  launch({result, Tensor(), carries});
}

}  // namespace

void Backend::reduce(Reduction reduction, const Tensor& input, const Tensor& result) {
  reduce_to(reduction, {input}, result.sizes(), {result});
}

void Backend::arg_reduce(Reduction reduction, const Tensor& input, int64_t, const Tensor& result) {
  reduce_to(reduction, {input}, result.sizes(), {Tensor(), result});
}

void Backend::scan(Reduction reduction, const Tensor& input, int64_t dim, const Tensor& result) {
  if (input.dim() == 0) return scan_lines(reduction, input, 1, 1, result);
  scan_lines(reduction, row_major(input), input.size(dim),
             element_count(input.sizes().drop_front(dim + 1)), result);
}

}  // namespace rl::cuda
