#pragma once

#include "ops/boxing.h"

// No `dims` at all means every dimension.
namespace rl::ops {

Tensor sum(const Tensor& self, Ints dims = {}, bool keepdim = false,
           std::optional<DType> dtype = {});
Tensor mean(const Tensor& self, Ints dims = {}, bool keepdim = false,
            std::optional<DType> dtype = {});
Tensor amax(const Tensor& self, Ints dims = {}, bool keepdim = false);
Tensor amin(const Tensor& self, Ints dims = {}, bool keepdim = false);
Tensor any(const Tensor& self, Ints dims = {}, bool keepdim = false);
Tensor all(const Tensor& self, Ints dims = {}, bool keepdim = false);
Tensor argmax(const Tensor& self, std::optional<int64_t> dim = {}, bool keepdim = false);
Tensor logsumexp(const Tensor& self, Ints dims, bool keepdim = false);
/// The variance and the mean. The divisor is the count less `correction`.
std::tuple<Tensor, Tensor> var_mean(const Tensor& self, Ints dims, double correction, bool keepdim);
Tensor vector_norm(const Tensor& self, double order, Ints dims = {}, bool keepdim = false,
                   std::optional<DType> dtype = {});

Tensor cumsum(const Tensor& self, int64_t dim, std::optional<DType> dtype = {});
/// The values and their positions. Stable.
std::tuple<Tensor, Tensor> sort(const Tensor& self, int64_t dim = -1, bool descending = false);

}  // namespace rl::ops
