#pragma once

#include "ops/boxing.h"

namespace rl::ops::nn {

/// The input is first converted to `dtype`. The result is contiguous.
Tensor softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype = {});
Tensor log_softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype = {});
/// Gives zeros, not NaNs, where every element along `dim` is minus infinity.
Tensor safe_softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype = {});

}  // namespace rl::ops::nn
