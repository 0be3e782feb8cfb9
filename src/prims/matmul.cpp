#include "prims/matmul.h"

#include "base/text.h"
#include "prims/autograd/rules.h"
#include "prims/backend.h"
#include "prims/call_state.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/primitive.h"

namespace rl::prims {
namespace {

class Matmul final : public Primitive {
 public:
  Operation operation() const override { return op::Matmul{call_state().precision}; }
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
};

}  // namespace

Tensor matmul(const Tensor& left, const Tensor& right) {
  if (is_float8(left.dtype()) && left.dtype() == right.dtype()) [[unlikely]] {
    const Tensor product = matmul(convert_element_type(left, DType::kFloat32),
                                  convert_element_type(right, DType::kFloat32));
    return convert_element_type(product, left.dtype());
  }
  if (!is_complex(left.dtype()) || left.dtype() != right.dtype()) [[likely]] {
    return dispatch(Matmul(), {left, right});
  }
  const Tensor a = real_part(left);
  const Tensor b = imaginary_part(left);
  const Tensor c = real_part(right);
  const Tensor d = imaginary_part(right);
  return make_complex(
      map([](Term x, Term y) { return (x - y).to(x.dtype()); }, matmul(a, c), matmul(b, d)),
      map([](Term x, Term y) { return (x + y).to(x.dtype()); }, matmul(a, d), matmul(b, c)));
}

}  // namespace rl::prims
