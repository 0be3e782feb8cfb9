#include <algorithm>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cuda {

void Backend::attention(const Tensor& query, const Tensor& key, const Tensor& value,
                        const Tensor& mask, double scale, prims::fused::Masking masking,
                        const Tensor& result) {
  const int64_t heads = query.size(0) * query.size(1);
  const int64_t rows = query.size(2);
  const int64_t width = value.size(3);
  // More rows for each warp read the keys less often, but leave a large GPU short of blocks.
  const int64_t warp_rows = rows >= kWarp && heads * rows >= 8192 ? 4 : 1;
  const int64_t slices = std::min<int64_t>(ceil_div(width, kWarp), 4);
  Launch launch(result.device(), "attention");
  launch.type("Element", query.dtype()).setting("kRows", warp_rows).setting("kSlices", slices);
  for (const Tensor* tensor : {&result, &query, &key, &value}) {
    launch.tensors({*tensor}).words(tensor->strides());
  }
  const Dims scores{query.size(0), query.size(1), rows, key.size(2)};
  launch.tensors({mask})
      .words(mask.defined() ? broadcast_strides(mask, scores) : Dims(4, 0))
      .words({query.size(1), query.size(1) / key.size(1), rows, key.size(2), query.size(3), width,
              masking.is_causal, masking.spoils_empty_rows, masking.mask_replaces})
      .real(scale)
      .run(heads * ceil_div(rows, warp_rows * kBlock / kWarp) * ceil_div(width, slices * kWarp) *
           kBlock);
}

}  // namespace rl::cuda
