// What object detectors do with boxes.
#include <algorithm>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/checked.h"

namespace rl::cuda {

// A strip at a time, so that memory does not grow with the square of the count.
void Backend::suppress(const Tensor& boxes, double threshold, const Tensor& result) {
  constexpr int64_t kStrip = 4096;
  const Device device = result.device();
  const int64_t count = result.numel();
  const int64_t words = ceil_div(count, 64);
  const Tensor dense = row_major(boxes);
  const Tensor hidden = scratch(device, DType::kInt64, {words});
  const Tensor hides = scratch(device, DType::kInt64, {std::min(count, kStrip), words});
  for (int64_t first = 0; first < count; first += kStrip) {
    const int64_t rows = std::min(count - first, kStrip);
    Launch(device, "overlaps")
        .type("Element", boxes.dtype())
        .tensors({hides, dense})
        .words({count, first, rows, words})
        .real(threshold)
        .run(rows * words);
    Launch(device, "suppress")
        .tensors({result, hidden, hides})
        .words({first, rows, words})
        .run(kBlock);
  }
}

void Backend::align_regions(const prims::op::AlignRegions& pooling, const Tensor& images,
                            const Tensor& regions, const Tensor& result) {
  const Tensor dense = row_major(regions);
  Launch(result.device(), "regions")
      .type("Element", images.dtype())
      .tensors({result, images, dense})
      .fault()
      .words(images.sizes())
      .words(images.strides())
      .words({result.numel(), result.size(2), result.size(3), pooling.samples, pooling.is_aligned})
      .real(pooling.scale)
      .run(result.numel());
}

}  // namespace rl::cuda
