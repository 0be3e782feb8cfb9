#pragma once

#include "base/pooled.h"
#include "ops/boxing.h"

namespace rl::ops::nn {

/// The batch sizes of a packed sequence, checked against its `data`.
PooledVector<int64_t> read_batch_sizes(const Tensor& batch_sizes, const Tensor& data);

}  // namespace rl::ops::nn
