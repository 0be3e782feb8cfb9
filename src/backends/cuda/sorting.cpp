#include <algorithm>
#include <bit>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/checked.h"

namespace rl::cuda {
namespace {

/// As in kernels/keys.cuh and kernels/radix.cuh.
constexpr int64_t kSortedTile = 2048;
constexpr int64_t kRadixDigits = 256;

Sorted room_to_sort(const Tensor& keys) {
  return {scratch(keys.device(), keys.dtype(), {keys.numel()}),
          scratch(keys.device(), DType::kInt64, {keys.numel()})};
}

Sorted sort_in_blocks(const Tensor& keys, int64_t length, bool descending) {
  const int64_t rows = keys.numel() / length;
  const auto padded = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(length)));
  // A pair for each thread, if the rows are short enough.
  const int64_t tile = std::max(padded, 2 * kBlock);
  Sorted sorted = room_to_sort(keys);
  Launch(keys.device(), "sort")
      .type("Element", keys.dtype())
      .tensors({keys, sorted.keys, sorted.positions})
      .words({rows, length, padded, tile, descending})
      .run(ceil_div(rows, tile / padded) * kBlock);
  return sorted;
}

/// The range of bits in which the keys of a dtype can differ. Narrow floats are keyed as float32.
std::pair<int64_t, int64_t> telling_bits(DType dtype) {
  if (compute_dtype(dtype) != DType::kFloat32) return {0, 8 * item_size(dtype)};
  return {dtype == DType::kFloat32 ? 0 : dtype == DType::kFloat16 ? 8 : 16, 32};
}

}  // namespace

Sorted Backend::sort_rows(const Tensor& keys, int64_t length, bool descending, int64_t most_bits) {
  RL_CHECK(!is_complex(keys.dtype()), "{} tensors have no order", to_string(keys.dtype()));
  if (length <= kSortedTile) return sort_in_blocks(keys, length, descending);
  const int64_t rows = keys.numel() / length;
  const int64_t tiles = ceil_div(length, kSortedTile);
  const Tensor counts = scratch(keys.device(), DType::kInt64, {rows, kRadixDigits * tiles});
  const auto [first, end] = telling_bits(keys.dtype());
  Sorted sorted{keys, {}};
  for (int64_t shift = first; shift < std::min(end, most_bits); shift += 8) {
    Sorted next = room_to_sort(keys);
    for (const bool moves : {false, true}) {
      if (moves) scan(prims::Reduction::kSum, counts, 1, counts);
      Launch(keys.device(), "radix")
          .type("Element", keys.dtype())
          .setting("kMoves", moves)
          .tensors({counts, sorted.keys, sorted.positions, next.keys, next.positions})
          .words({length, tiles, shift, descending})
          .run(rows * tiles * kBlock);
    }
    sorted = std::move(next);
  }
  return sorted;
}

void Backend::argsort(const Tensor& input, int64_t dim, bool descending, const Tensor& result) {
  const int64_t length = input.dim() == 0 ? 1 : input.size(dim);
  Dims strides(input.sizes().size(), 1);
  int64_t step = length;
  for (int64_t other = input.dim() - 1; other >= 0; --other) {
    if (other != dim) strides[other] = std::exchange(step, step * input.size(other));
  }
  const Sorted sorted = sort_rows(with_strides(input, strides), length, descending);
  copy_on_gpu(result, alias(sorted.positions, input.sizes(), strides));
}

void Backend::search(const Tensor& sorted, const Tensor& values, bool right, const Tensor& result) {
  const Tensor dense[] = {row_major(sorted), row_major(values)};
  Launch(result.device(), "search")
      .type("Element", sorted.dtype())
      .tensors({result, dense[0], dense[1]})
      .words({result.numel(), sorted.size(-1), sorted.dim() == 1 ? values.numel() : values.size(-1),
              right})
      .run(result.numel());
}

}  // namespace rl::cuda
