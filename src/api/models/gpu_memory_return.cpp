#include "api/models/model_state.h"
#include "backends/cuda/host_streams.h"

namespace rushlight::detail {

void GpuMemoryReturn::arm() { blocks_before_ = rl::cuda::blocks_given_up(); }

GpuMemoryReturn::~GpuMemoryReturn() {
  if (!blocks_before_ || *blocks_before_ == rl::cuda::blocks_given_up()) return;
  try {
    rl::cuda::empty_caches();
  } catch (const std::exception&) {
    // The GPU is broken, or the process is ending and the driver has gone first.
  }
}

}  // namespace rushlight::detail
