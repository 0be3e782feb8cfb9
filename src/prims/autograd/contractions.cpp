#include "prims/autograd/rules.h"
#include "prims/expression/elementwise.h"
#include "prims/matmul.h"
#include "prims/memory.h"
#include "prims/shifting.h"
#include "tensor/geometry.h"

// Reductions, scans and the matrix product.
namespace rl::prims {
namespace {

Tensor reversed_along(const Tensor& tensor, int64_t dim) {
  if (tensor.dim() == 0) return tensor;
  const int64_t last = tensor.size(dim) - 1;
  Dims shape(tensor.sizes().size(), 1);
  shape[dim] = last + 1;
  const Tensor positions =
      map([last](Term i) { return last - i; }, iota(last + 1, tensor.device()));
  SmallVector<Selector, 6> selectors;
  for (int64_t axis = 0; axis < tensor.dim(); ++axis) selectors.push_back(Selector::along(axis));
  selectors[dim] = Selector::by(view(positions, shape, contiguous_strides(shape), 0));
  return gather(tensor, selectors, NegativeIndices::kRefuse, tensor.sizes(),
                contiguous_strides(tensor.sizes()));
}

/// Equal extremes share the gradient.
Tensor extremum_gradient(Reduction reduction, uint64_t dims, const Tensor& gradient,
                         const Tensor& input) {
  const Tensor values = detached(input);
  const Tensor chosen =
      map([](Term x, Term best) { return (equal(x, best) | not_equal(x, x)).to(best.dtype()); },
          values, reduce(reduction, values, dims));
  return map([&](Term g, Term mask, Term count) { return (g / count * mask).to(input.dtype()); },
             gradient, chosen, reduce(Reduction::kSum, chosen, dims));
}

Tensor product_gradient(uint64_t dims, const Tensor& gradient, const Tensor& input) {
  const auto totals = [dims](Reduction reduction, const Tensor& terms) {
    return reduce(reduction, terms, dims);
  };
  return map([&](Term g, Term others) { return (g * others).to(input.dtype()); }, gradient,
             product_of_others(input, totals));
}

/// The product before x[i], times s[i] = g[i] + x[i + 1] s[i + 1]. Nothing is divided, so zeros are
/// no special case. Each round doubles how many terms of `s` are summed.
Tensor running_product_gradient(int64_t dim, const Tensor& gradient, const Tensor& input) {
  if (input.dim() == 0) return convert_element_type(gradient, input.dtype());
  const Tensor factors = convert_element_type(input, DType::kFloat64);
  Tensor sums = convert_element_type(gradient, DType::kFloat64);
  Tensor links = shifted_along(factors, dim, -1, 0);
  for (uint64_t reach = 1; reach < static_cast<uint64_t>(input.size(dim)); reach *= 2) {
    const int64_t back = -static_cast<int64_t>(reach);
    sums = map([](Term own, Term link, Term later) { return own + link * later; }, sums, links,
               shifted_along(sums, dim, back, 0));
    links = map([](Term a, Term b) { return a * b; }, links, shifted_along(links, dim, back, 0));
  }
  return map([&](Term before, Term sum) { return (before * sum).to(input.dtype()); },
             shifted_along(scan(Reduction::kProduct, factors, dim), dim, 1, 1), sums);
}

Tensor transposed_matrices(const Tensor& tensor) {
  Dims sizes(tensor.sizes());
  Dims strides(tensor.strides());
  std::swap(sizes[sizes.size() - 2], sizes.back());
  std::swap(strides[sizes.size() - 2], strides.back());
  return view(tensor, sizes, strides, tensor.offset());
}

}  // namespace

Tensor product_of_others(const Tensor& factors,
                         FunctionRef<Tensor(Reduction, const Tensor&)> totals) {
  // Zeros are kept out of the division. A single other zero still counts for a second derivative,
  // so it stays as a factor.
  const DType wide = compute_dtype(factors.dtype());
  const Tensor nonzeros =
      map([](Term x) { return select(equal(x, 0), x.constant(1), x); }, factors);
  const Tensor zeros = map([](Term x) { return select(equal(x, 0), x, x.constant(0)); }, factors);
  const Tensor is_zero = map([wide](Term x) { return equal(x, 0).to(wide); }, detached(factors));
  const Tensor other_zeros = map(
      [](Term count, Term own, Term sum, Term x) {
        const Term others = count - own;
        return select(equal(others, 0), x.constant(1),
                      select(equal(others, 1), sum - x, x.constant(0)));
      },
      totals(Reduction::kSum, is_zero), is_zero, totals(Reduction::kSum, zeros), zeros);
  return map([](Term product, Term own, Term rest) { return product / own * rest; },
             totals(Reduction::kProduct, nonzeros), nonzeros, other_zeros);
}

Derivative reduce_derivative(Reduction reduction, const Tensor& input, uint64_t dims) {
  if (reduction == Reduction::kSum) {
    return {[form = TensorForm(input)](const Tensor& gradient, size_t, Span<Tensor>) {
      const Tensor narrow = convert_element_type(gradient, form.dtype);
      return view(narrow, form.sizes, broadcast_strides(narrow, form.sizes), narrow.offset());
    }};
  }
  const auto rule = [reduction, dims](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return reduction == Reduction::kProduct
               ? product_gradient(dims, gradient, saved[0])
               : extremum_gradient(reduction, dims, gradient, saved[0]);
  };
  return {rule, {input}};
}

Derivative scan_derivative(Reduction reduction, const Tensor& input, int64_t dim) {
  if (reduction == Reduction::kProduct) {
    const auto rule = [dim](const Tensor& gradient, size_t, Span<Tensor> saved) {
      return running_product_gradient(dim, gradient, saved[0]);
    };
    return {rule, {input}};
  }
  // An operator gathers its running extremes, by the positions that it finds for them.
  if (reduction != Reduction::kSum) return Derivative::missing("a running minimum or maximum");
  return {[dim, dtype = input.dtype()](const Tensor& gradient, size_t, Span<Tensor>) {
    return convert_element_type(
        reversed_along(scan(Reduction::kSum, reversed_along(gradient, dim), dim), dim), dtype);
  }};
}

Derivative matmul_derivative(const Tensor& left, const Tensor& right) {
  const auto rule = [](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    return input == 0 ? matmul(gradient, transposed_matrices(saved[1]))
                      : matmul(transposed_matrices(saved[0]), gradient);
  };
  return {rule, {requires_grad(right) ? left : Tensor(), requires_grad(left) ? right : Tensor()}};
}

}  // namespace rl::prims
