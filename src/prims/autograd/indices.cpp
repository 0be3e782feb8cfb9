#include "prims/autograd/rules.h"
#include "prims/expression/elementwise.h"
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

/// A scatter that multiplies or takes extremes, which needs the values that met.
struct Meeting {
  /// What `places` holds where each value goes.
  Tensor at_values(const Tensor& places) const {
    return gather(places, selectors, negatives, values.sizes(), contiguous_strides(values.sizes()));
  }
  Tensor combined(const Tensor& start, const Tensor& more, Combine combine) const {
    Tensor result = copy(start, more.dtype(), contiguous_strides(start.sizes()));
    scatter_into(result, selectors, negatives, more, combine);
    return result;
  }
  Tensor totals(Reduction reduction, const Tensor& terms) const {
    const bool adds = reduction == Reduction::kSum;
    return combined(full(before.sizes(), adds ? 0 : 1, terms.dtype(), before.device()), terms,
                    adds ? Combine::kAdd : Combine::kMultiply);
  }

  Tensor product_gradient(const Tensor& gradient, bool of_values) const {
    const auto times = [&](Term a, Term b) { return (a * b).to(values.dtype()); };
    if (!of_values) return map(times, gradient, totals(Reduction::kProduct, values));
    const auto group_totals = [&](Reduction reduction, const Tensor& terms) {
      return at_values(totals(reduction, terms));
    };
    return map(times, at_values(map(times, gradient, before)),
               product_of_others(values, group_totals));
  }

  /// Equal extremes share the gradient.
  Tensor extremum_gradient(Combine combine, const Tensor& gradient, bool of_values) const {
    const Tensor best = combined(detached(before), detached(values), combine);
    const auto is_best = [](Term x, Term top) {
      return equal(x, top).to(compute_dtype(x.dtype()));
    };
    const Tensor kept = map(is_best, detached(before), best);
    const Tensor chosen = map(is_best, detached(values), at_values(best));
    const Tensor shares = map([](Term g, Term count) { return g / count; }, gradient,
                              combined(kept, chosen, Combine::kAdd));
    return map([&](Term share, Term mask) { return (share * mask).to(values.dtype()); },
               of_values ? at_values(shares) : shares, of_values ? chosen : kept);
  }

  Span<Selector> selectors;
  NegativeIndices negatives;
  const Tensor& before;
  const Tensor& values;
};

Derivative meeting_derivative(const Tensor& destination, const Tensor& values,
                              Span<Selector> selectors, NegativeIndices negatives,
                              Combine combine) {
  const auto rule = [kept = SavedSelectors(selectors), negatives, combine](
                        const Tensor& gradient, size_t input, Span<Tensor> saved) {
    const SmallVector<Selector, 6> places = kept.with(saved);
    const Meeting meeting{places, negatives, saved[saved.size() - 2], saved.back()};
    return combine == Combine::kMultiply ? meeting.product_gradient(gradient, input == 1)
                                         : meeting.extremum_gradient(combine, gradient, input == 1);
  };
  SmallVector<Tensor, 2> saved = SavedSelectors::indices(selectors);
  saved.append({clone(destination), values});
  return {rule, std::move(saved)};
}

}  // namespace

Derivative gather_derivative(const Tensor& source, Span<Selector> selectors,
                             NegativeIndices negatives) {
  const auto rule = [form = TensorForm(source), kept = SavedSelectors(selectors), negatives](
                        const Tensor& gradient, size_t, Span<Tensor> saved) {
    Tensor total = form.zeros();
    scatter_into(total, kept.with(saved), negatives, gradient, Combine::kAdd);
    return total;
  };
  return {.rule = rule,
          .saved = SavedSelectors::indices(selectors),
          .accumulate = [sizes = Dims(source.sizes()), kept = SavedSelectors(selectors), negatives](
                            const Tensor& total, const Tensor& gradient, Span<Tensor> saved) {
            scatter_into(view(total, sizes, contiguous_strides(sizes), 0), kept.with(saved),
                         negatives, gradient, Combine::kAdd);
          }};
}

Derivative scatter_derivative(const Tensor& destination, const Tensor& values,
                              Span<Selector> selectors, NegativeIndices negatives,
                              Combine combine) {
  if (combine != Combine::kReplace && combine != Combine::kAdd) {
    return meeting_derivative(destination, values, selectors, negatives, combine);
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
