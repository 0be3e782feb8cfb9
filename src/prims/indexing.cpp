#include "prims/indexing.h"

#include "base/text.h"
#include "prims/autograd/rules.h"
#include "prims/backend.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"
#include "tensor/quantizer.h"

namespace rl::prims {
namespace {

void check_selectors(const Tensor& indexed, Span<Selector> selectors, Ints positions) {
  RL_CHECK(selectors.size() == indexed.sizes().size(), "{} indices cannot address {}",
           selectors.size(), describe(indexed));
  for (size_t dim = 0; dim < selectors.size(); ++dim) {
    const Selector& selector = selectors[dim];
    if (selector.index.defined()) {
      RL_CHECK(selector.index.dtype() == DType::kInt64, "an index must be int64, not {}",
               to_string(selector.index.dtype()));
      RL_CHECK(is_broadcastable_to(selector.index.sizes(), positions),
               "an index of shape {} does not match the shape {}",
               to_string(selector.index.sizes()), to_string(positions));
    } else {
      RL_CHECK(positions[selector.axis] <= indexed.sizes()[dim],
               "the indexed shape {} is larger than the tensor's {} in dimension {}",
               to_string(positions), to_string(indexed.sizes()), dim);
    }
  }
}

SmallVector<Operand, 8> with_indices(Operands tensors, Span<Selector> selectors) {
  SmallVector<Operand, 8> operands(tensors);
  for (const Selector& selector : selectors) {
    if (selector.index.defined()) operands.push_back(selector.index);
  }
  return operands;
}

class Gather final : public Primitive {
 public:
  Gather(Span<Selector> selectors, NegativeIndices negatives, Ints sizes, Ints strides)
      : selectors_(selectors), negatives_(negatives), sizes_(sizes), strides_(strides) {}

  Operation operation() const override { return op::Gather{{selectors_, negatives_}}; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return gather_derivative(inputs[0], selectors_, negatives_);
  }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    check_selectors(inputs[0], selectors_, sizes_);
    results[0] = placement.allocate(sizes_, strides_, inputs[0]->dtype());
    if (is_quantized(inputs[0]->dtype())) pass_quantizer(inputs[0], results[0], false);
  }

 private:
  Span<Selector> selectors_;
  NegativeIndices negatives_;
  Ints sizes_;
  Ints strides_;
};

class Scatter final : public Primitive {
 public:
  Scatter(Span<Selector> selectors, NegativeIndices negatives, Combine combine)
      : selectors_(selectors), negatives_(negatives), combine_(combine) {}

  Operation operation() const override { return op::Scatter{{selectors_, negatives_}, combine_}; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return scatter_derivative(inputs[0], inputs[1], selectors_, negatives_, combine_);
  }
  bool writes_first_input() const override { return true; }
  void infer(Operands inputs, const Placement&, Tensor*) const override {
    RL_CHECK(inputs[0]->dtype() == inputs[1]->dtype(),
             "the destination and the source must have the same dtype, but are {} and {}",
             to_string(inputs[0]->dtype()), to_string(inputs[1]->dtype()));
    check_selectors(inputs[0], selectors_, inputs[1]->sizes());
    RL_CHECK(inputs[0]->numel() > 0 || inputs[1]->numel() == 0,
             "every index is out of bounds for the empty tensor {}", describe(inputs[0]));
  }

 private:
  Span<Selector> selectors_;
  NegativeIndices negatives_;
  Combine combine_;
};

class Nonzero final : public Primitive {
 public:
  explicit Nonzero(int64_t count) : count_(count) {}

  Operation operation() const override { return op::Nonzero{}; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate({count_, inputs[0]->dim()}, DType::kInt64);
  }

 private:
  int64_t count_;
};

}  // namespace

Tensor gather(const Tensor& source, Span<Selector> selectors, NegativeIndices negatives, Ints sizes,
              Ints strides) {
  return dispatch(Gather(selectors, negatives, sizes, strides), with_indices({source}, selectors));
}

void scatter_into(const Tensor& destination, Span<Selector> selectors, NegativeIndices negatives,
                  const Tensor& values, Combine combine) {
  if (is_complex(values.dtype()) && values.dtype() == destination.dtype() &&
      combine != Combine::kReplace) [[unlikely]] {
    RL_CHECK(combine == Combine::kAdd, "a scatter of complex numbers can only replace or add");
    scatter_into(real_part(destination), selectors, negatives, real_part(values), combine);
    return scatter_into(imaginary_part(destination), selectors, negatives, imaginary_part(values),
                        combine);
  }
  dispatch(Scatter(selectors, negatives, combine), with_indices({destination, values}, selectors));
}

Tensor nonzero(const Tensor& mask) {
  RL_CHECK(mask.dtype() == DType::kBool, "a mask must be bool, not {}", to_string(mask.dtype()));
  if (!mask.has_data()) throw MissingData("count the nonzero elements", mask.device());
  const Tensor count = reduce(Reduction::kSum, convert_element_type(mask, DType::kUInt8), ~0ULL);
  return dispatch(Nonzero(item(count).to_int()), {mask});
}

}  // namespace rl::prims
