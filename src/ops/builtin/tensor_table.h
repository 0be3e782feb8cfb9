#pragma once

#include <string>

#include "tensor/tensor.h"

namespace rl::ops::builtin {

/// A tensor as `str` and `print` show it in TorchScript, which is not as Python does: every
/// element, in aligned columns, and then "[ CPUFloatType{2,3} ]".
std::string tensor_as_table(const Tensor& tensor);

}  // namespace rl::ops::builtin
