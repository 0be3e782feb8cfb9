#include "prims/offered.h"

#include "base/text.h"
#include "prims/backend.h"
#include "prims/primitive.h"
#include "tensor/sparsity.h"

namespace rl::prims {
namespace {

class OfferedStep final : public Primitive {
 public:
  OfferedStep(const Operation& operation, Span<ResultForm> forms)
      : operation_(operation), forms_(forms) {}

  Operation operation() const override { return operation_; }

  void infer(Operands, const Placement& placement, Tensor* results) const override {
    for (const ResultForm& form : forms_)
      *results++ = placement.allocate(form.sizes, form.strides, form.dtype);
  }

 private:
  const Operation& operation_;
  Span<ResultForm> forms_;
};

}  // namespace

bool offered(Offer offer, Operands tensors) {
  const Tensor& first = tensors[0];
  if (is_shell(first.dtype())) return false;
  bool has_data = true;
  for (const Operand tensor : tensors) {
    if (!tensor->defined()) continue;
    if (tensor->dtype() != first.dtype() || tensor->device() != first.device()) return false;
    if (tensor->numel() == 0 || tensor->signs() != 0 || is_sparse(tensor)) return false;
    has_data &= tensor->has_data();
  }
  if (needs_history(tensors)) return false;
  return has_data ? backend_for(first.device()).offers(offer, first.dtype())
                  : is_floating(first.dtype());
}

void check_sizes(const Tensor& tensor, Ints sizes, std::string_view what) {
  RL_CHECK(!tensor.defined() || tensor.sizes() == sizes, "expected {} of shape {}, but got {}",
           what, to_string(sizes), to_string(tensor.sizes()));
}

void dispatch_offered(const Operation& operation, Operands inputs, Span<ResultForm> forms,
                      std::span<Tensor> results) {
  dispatch(OfferedStep(operation, forms), inputs, results);
}

}  // namespace rl::prims
