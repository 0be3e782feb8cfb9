#include "prims/matmul.h"

#include "base/text.h"
#include "prims/backend.h"
#include "prims/derivatives/rules.h"
#include "prims/primitive.h"

namespace rl::prims {
namespace {

class Matmul final : public Primitive {
 public:
  std::string_view name() const override { return "matmul"; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return matmul_derivative(inputs[0], inputs[1]);
  }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    const Tensor& left = inputs[0];
    const Tensor& right = inputs[1];
    RL_CHECK(left.dim() >= 2 && left.dim() == right.dim() && left.size(-1) == right.size(-2) &&
                 left.sizes().drop_back(2) == right.sizes().drop_back(2),
             "shapes {} and {} cannot be multiplied", to_string(left.sizes()),
             to_string(right.sizes()));
    RL_CHECK(left.dtype() == right.dtype(), "matrices must have the same dtype, but are {} and {}",
             to_string(left.dtype()), to_string(right.dtype()));
    RL_CHECK(left.dtype() != DType::kBool, "bool matrices cannot be multiplied");
    Dims sizes(left.sizes());
    sizes.back() = right.size(-1);
    results[0] = placement.allocate(sizes, left.dtype());
  }
  void run(Backend& backend, Operands inputs, const Tensor* results) const override {
    backend.matmul(inputs[0], inputs[1], results[0]);
  }
};

}  // namespace

Tensor matmul(const Tensor& left, const Tensor& right) { return dispatch(Matmul(), {left, right}); }

}  // namespace rl::prims
