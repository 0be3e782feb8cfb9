#include "prims/ordering.h"

#include "prims/operation.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

class Argsort final : public Primitive {
 public:
  Argsort(int64_t dim, bool descending) : dim_(dim), descending_(descending) {}

  Operation operation() const override { return op::Argsort{dim_, descending_}; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(inputs[0]->sizes(), DType::kInt64);
  }

 private:
  int64_t dim_;
  bool descending_;
};

}  // namespace

Tensor argsort(const Tensor& input, int64_t dim, bool descending) {
  RL_CHECK(!is_complex(input.dtype()), "complex numbers have no order, but got {}",
           describe(input));
  return dispatch(Argsort(wrap_dim(dim, input.dim()), descending), {input});
}

}  // namespace rl::prims
