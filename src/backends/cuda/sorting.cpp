#include "backends/cuda/sorting.h"

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"

namespace rl::cuda {

Sorted sort_rows(const Tensor& keys, int64_t length, bool descending) {
  RL_CHECK(!is_complex(keys.dtype()), "{} tensors have no order", to_string(keys.dtype()));
  constexpr int64_t kFirstRun = 128;
  const int64_t count = keys.numel();
  Sorted sorted{keys, {}};
  for (int64_t run = kFirstRun; run == kFirstRun || run / 2 < length; run *= 2) {
    Sorted next{scratch(keys.device(), keys.dtype(), {count}),
                scratch(keys.device(), DType::kInt64, {count})};
    Launch(keys.device(), "sort")
        .type("Element", keys.dtype())
        .tensors({sorted.keys, sorted.positions, next.keys, next.positions})
        .words({count, length, run, descending})
        .run(count);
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

}  // namespace rl::cuda
