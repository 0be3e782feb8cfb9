#pragma once

#include <string>

#include "tensor/tensor.h"

namespace rl {

/// A tensor as PyTorch prints it, with a large one summarized by its edges. The elements of a
/// tensor that is not in host memory are left out.
std::string format_tensor(const Tensor& tensor);
/// The same, for the host copy of a tensor that lives on `device`.
std::string format_tensor(const Tensor& host_copy, Device device);

}  // namespace rl
