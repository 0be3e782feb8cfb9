#include "prims/derivatives/rules.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Gather and scatter are each other's derivative.
namespace rl::prims {
namespace {

/// Selectors whose indices are a derivative's saved tensors.
class SavedSelectors {
 public:
  explicit SavedSelectors(Span<Selector> selectors) {
    for (const Selector& selector : selectors) axes_.push_back(selector.axis);
  }

  static SmallVector<Tensor, 2> indices(Span<Selector> selectors) {
    SmallVector<Tensor, 2> saved;
    for (const Selector& selector : selectors) saved.push_back(selector.index);
    return saved;
  }

  SmallVector<Selector, 6> with(Span<Tensor> saved) const {
    SmallVector<Selector, 6> selectors;
    for (size_t i = 0; i < axes_.size(); ++i) selectors.push_back({saved[i], axes_[i]});
    return selectors;
  }

 private:
  Dims axes_;
};

}  // namespace

Derivative gather_derivative(const Tensor& source, Span<Selector> selectors,
                             NegativeIndices negatives) {
  const auto rule = [form = TensorForm(source), kept = SavedSelectors(selectors), negatives](
                        const Tensor& gradient, size_t, Span<Tensor> saved) {
    Tensor total = form.zeros();
    scatter_into(total, kept.with(saved), negatives, gradient, Combine::kAdd);
    return total;
  };
  return {rule, SavedSelectors::indices(selectors)};
}

Derivative scatter_derivative(const Tensor& values, Span<Selector> selectors,
                              NegativeIndices negatives, Combine combine) {
  if (combine != Combine::kReplace && combine != Combine::kAdd) {
    return Derivative::missing("a scatter that multiplies, or takes the minimum or maximum,");
  }
  const auto rule = [form = TensorForm(values), kept = SavedSelectors(selectors), negatives,
                     combine](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    if (input == 1) {
      return form.gather_from(gather(gradient, kept.with(saved), negatives, form.sizes,
                                     contiguous_strides(form.sizes)));
    }
    if (combine == Combine::kAdd) return gradient;
    Tensor rest = clone(gradient);
    scatter_into(rest, kept.with(saved), negatives, form.zeros(), Combine::kReplace);
    return rest;
  };
  return {rule, SavedSelectors::indices(selectors)};
}

}  // namespace rl::prims
