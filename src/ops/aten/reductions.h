#pragma once

#include "ops/boxing.h"

// No `dims` at all means every dimension.
namespace rl::ops {

/// The dimensions that a reduction of one tensor runs over.
class ReducedDims {
 public:
  ReducedDims(const Tensor& input, Ints dims, bool keepdim);

  /// One bit for each dimension.
  uint64_t mask() const { return mask_; }
  /// How many elements go into each result.
  int64_t count() const { return count_; }
  /// Takes the dimensions out of a result that still has them, unless they are to be kept.
  Tensor finish(const Tensor& result) const;

 private:
  uint64_t mask_;
  int64_t count_ = 1;
  bool keepdim_;
};

/// The values and the positions along a dimension.
using Selection = std::tuple<Tensor, Tensor>;

/// The elements of `self` at `positions`, which has size 1 along `dim`. For a `self` with no
/// dimensions, it is a vector.
Selection select_along(const Tensor& self, int64_t dim, bool keepdim, const Tensor& positions);
/// `self` as the dtype that its sum or product has.
Tensor as_summand(const Tensor& self, std::optional<DType> dtype);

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
/// For each of `values`, how many elements in the matching row of `sorted` are less, or with
/// `right` no greater.
Tensor searchsorted(const Tensor& sorted, const Tensor& values, bool right);
/// The values and their positions. Stable.
Selection sort(const Tensor& self, int64_t dim = -1, bool descending = false);

}  // namespace rl::ops
