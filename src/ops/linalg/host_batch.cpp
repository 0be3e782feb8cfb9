#include "ops/linalg/host_batch.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/thread_pool.h"
#include "ops/aten/views.h"
#include "ops/linalg/support.h"
#include "tensor/geometry.h"

namespace rl::ops::linalg {

HostBatch::HostBatch(Operands operands)
    : HostWork(operands),
      batch_(batch_of(operands[0])),
      dtype_(double_dtype(operands[0]->dtype())),
      count_(has_data() && operands[0]->numel() > 0 ? element_count(batch_) : 0) {
  // A scalar multiply-add costs about as much as this many in a vector kernel.
  constexpr int64_t kScalarWork = 16;
  const int64_t side =
      std::min<int64_t>(std::max(operands[0]->size(-2), operands[0]->size(-1)), 1 << 16);
  work_ = kScalarWork * side * side * side;
}

Tensor HostBatch::matrices(const Tensor& operand) const {
  const Tensor all = expand_batch(operand, batch_);
  return copy_in(all, dtype_, column_major_strides(all.sizes()));
}

Tensor HostBatch::new_matrices(int64_t rows, int64_t columns, DType dtype) const {
  return transpose(new_items({columns, rows}, dtype), -2, -1);
}

Tensor HostBatch::new_items(Ints sizes, DType dtype) const {
  Dims all = batch_;
  all.append(sizes);
  return zeros(all, dtype);
}

void HostBatch::for_each_index(FunctionRef<void(int64_t)> body) const {
  parallel_for(count_, work_, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      Deadline::check();
      body(i);
    }
  });
}

}  // namespace rl::ops::linalg
