#pragma once

#include "ops/boxing.h"

// Operators that copy tensors into a new arrangement.
namespace rl::ops {

Tensor cat(Span<Tensor> tensors, int64_t dim = 0);
Tensor stack(Span<Tensor> tensors, int64_t dim = 0);
Tensor repeat(const Tensor& self, Ints repeats);
Tensor flip(const Tensor& self, Ints dims);
Tensor tril(const Tensor& self, int64_t diagonal = 0);
Tensor triu(const Tensor& self, int64_t diagonal = 0);

}  // namespace rl::ops
