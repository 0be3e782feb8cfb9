#pragma once

#include "base/function_ref.h"
#include "ops/host.h"
#include "ops/linalg/matrix_view.h"

namespace rl::ops::linalg {

/// Work on each matrix of a batch, on the host and in double precision.
class HostBatch : public HostWork {
 public:
  /// The batch, and whether it is complex, are those of the first operand.
  explicit HostBatch(Operands operands);

  /// A column-major copy of matrices that broadcast to the batch.
  Tensor matrices(const Tensor& operand) const;
  /// Zeros for each of the batch: a column-major matrix, or a tensor with these sizes.
  Tensor new_matrices(int64_t rows, int64_t columns, DType dtype) const;
  Tensor new_items(Ints sizes, DType dtype) const;
  DType dtype() const { return dtype_; }

  /// Calls `body(T(), i)` for each of the batch, with T double or Complex. Without data or
  /// elements, there is nothing to do.
  template <typename Body>
  void for_each(const Body& body) const {
    for_each_index([&](int64_t i) { is_complex(dtype_) ? body(Complex(), i) : body(0.0, i); });
  }

 private:
  void for_each_index(FunctionRef<void(int64_t)> body) const;

  Dims batch_;
  DType dtype_;
  int64_t count_;
  int64_t work_;
};

template <typename T>
MatrixView<T> matrix_at(const Tensor& matrices, int64_t index) {
  const int64_t rows = matrices.size(-2);
  const int64_t columns = matrices.size(-1);
  return {matrices.data<T>() + index * rows * columns, rows, columns};
}

template <typename T>
T* vector_at(const Tensor& vectors, int64_t index) {
  return vectors.data<T>() + index * vectors.size(-1);
}

}  // namespace rl::ops::linalg
