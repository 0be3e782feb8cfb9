#pragma once

#include "ops/boxing.h"

namespace rl::ops {

/// `self` itself when nothing would change and `copy` is false; otherwise a tensor that shares
/// nothing with it. What is not given stays as it is.
Tensor to(const Tensor& self, std::optional<Device> device, std::optional<DType> dtype,
          bool copy = false, std::optional<MemoryFormat> format = {});

}  // namespace rl::ops
