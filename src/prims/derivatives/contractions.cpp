#include "prims/derivatives/rules.h"
#include "prims/elementwise.h"
#include "prims/matmul.h"
#include "prims/memory.h"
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

/// The product of the other elements, with zeros kept out of the division. A single other zero
/// still counts for a second derivative, so it stays as a factor.
Tensor product_gradient(uint64_t dims, const Tensor& gradient, const Tensor& input) {
  const DType wide = compute_dtype(input.dtype());
  const Tensor nonzeros = map([](Term x) { return select(equal(x, 0), x.constant(1), x); }, input);
  const Tensor zeros = map([](Term x) { return select(equal(x, 0), x, x.constant(0)); }, input);
  const Tensor is_zero = map([wide](Term x) { return equal(x, 0).to(wide); }, input);
  const Tensor other_zeros = map(
      [](Term count, Term own, Term sum, Term x) {
        const Term others = count - own;
        return select(equal(others, 0), x.constant(1),
                      select(equal(others, 1), sum - x, x.constant(0)));
      },
      reduce(Reduction::kSum, is_zero, dims), is_zero, reduce(Reduction::kSum, zeros, dims), zeros);
  return map([&](Term g, Term product, Term own,
                 Term rest) { return (g * (product / own) * rest).to(input.dtype()); },
             gradient, reduce(Reduction::kProduct, nonzeros, dims), nonzeros, other_zeros);
}

Tensor transposed_matrices(const Tensor& tensor) {
  Dims sizes(tensor.sizes());
  Dims strides(tensor.strides());
  std::swap(sizes[sizes.size() - 2], sizes.back());
  std::swap(strides[sizes.size() - 2], strides.back());
  return view(tensor, sizes, strides, tensor.offset());
}

}  // namespace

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
  if (reduction != Reduction::kSum)
    return Derivative::missing("a running product, minimum or maximum");
  return {[dim, dtype = input.dtype()](const Tensor& gradient, size_t, Span<Tensor>) {
    return convert_element_type(
        reversed_along(scan(Reduction::kSum, reversed_along(gradient, dim), dim), dim), dtype);
  }};
}

Derivative matmul_derivative(const Tensor& left, const Tensor& right) {
  if (is_complex(left.dtype())) return Derivative::missing("a complex product");
  const auto rule = [](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    return input == 0 ? matmul(gradient, transposed_matrices(saved[1]))
                      : matmul(transposed_matrices(saved[0]), gradient);
  };
  return {rule, {requires_grad(right) ? left : Tensor(), requires_grad(left) ? right : Tensor()}};
}

}  // namespace rl::prims
