#pragma once

#include <optional>

#include "tensor/scalar.h"
#include "tensor/tensor.h"

namespace rl {

/// `torch.promote_types`
DType promote_types(DType a, DType b);
/// Whether a result of `from` may be written to `to`: not down from complex, float or integer.
bool can_cast(DType from, DType to);

/// `torch.result_type`. Tensors with dimensions decide; those without, and then Python numbers,
/// count only where they are of a higher kind (bool, integer, float, complex).
class ResultType {
 public:
  ResultType& add(const Tensor& tensor);
  ResultType& add(const Scalar& number) { return add_number(number.dtype()); }
  DType dtype() const;

 private:
  ResultType& add_number(DType dtype);

  std::optional<DType> dimensioned_;
  std::optional<DType> dimensionless_;
  std::optional<DType> numbers_;
};

DType result_type(Operands tensors);

}  // namespace rl
