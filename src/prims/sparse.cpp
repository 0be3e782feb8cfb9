#include "prims/sparse.h"

#include "prims/autograd/tape.h"
#include "prims/primitive.h"
#include "prims/signs.h"

namespace rl::prims {
namespace {

Tensor with_history_of(const Tensor& source, const Tensor& result) {
  if (!needs_history({source})) return result;
  return with_derivative(result, {source},
                         {[](const Tensor& gradient, size_t, Span<Tensor>) { return gradient; }});
}

}  // namespace

Tensor sparse_from(const Pattern& pattern, const Tensor& values) {
  const Tensor plain = resolved(values);
  return with_history_of(plain, with_pattern(plain, pattern));
}

Tensor values_of(const Tensor& sparse) { return with_history_of(sparse, stored_values(sparse)); }

Tensor gradient_like(const Tensor& tensor, const Tensor& gradient) {
  if (!gradient.defined() || !is_sparse(tensor)) return gradient;
  return sparse_from(pattern_of(tensor), gradient);
}

}  // namespace rl::prims
