#include <cmath>
#include <vector>

#include "base/deadline.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"

// Functions that are made of matrix products.
namespace rl::ops::linalg {
namespace {

Tensor matrix_power(const Tensor& a, int64_t exponent) {
  RL_CHECK(a.dim() >= 2 && a.size(-2) == a.size(-1),
           "matrix_power needs square matrices, but got {}", describe(a));
  if (exponent == 0 || exponent == 1) {
    if (exponent == 1) return prims::clone(a, MemoryFormat::kContiguous);
    return add(prims::nothing_from({a}, a.sizes(), a.dtype()),
               identity_like(a, a.size(-1), a.size(-1)));
  }
  Tensor square = exponent < 0 ? inverse(a) : a;
  Tensor result;
  const auto count = static_cast<uint64_t>(exponent);
  for (uint64_t bits = exponent < 0 ? -count : count; bits != 0; bits >>= 1) {
    if ((bits & 1) != 0) result = result.defined() ? matmul(result, square) : square;
    if (bits > 1) square = matmul(square, square);
  }
  return result;
}

/// Halves each matrix until Taylor's series is exact in a few terms, and squares the sum as often.
Tensor matrix_exp(const Tensor& a) {
  RL_CHECK(a.dim() >= 2 && a.size(-2) == a.size(-1) && is_floating(prims::real_dtype(a.dtype())),
           "matrix_exp needs square matrices of floats or complex numbers, but got {}",
           describe(a));
  if (a.numel() == 0) return prims::clone(a);
  const Tensor wide = prims::convert_element_type(a, double_dtype(a.dtype()));
  if (a.size(-1) == 1) return prims::convert_element_type(exp(wide), a.dtype());
  const auto halvings_for = [](Term norm) {
    const Term count = maximum(apply(ScalarOp::kCeil, apply(ScalarOp::kLog2, norm)) + 1, 0);
    return select(count < HUGE_VAL, count, count.constant(0));
  };
  const Tensor halvings =
      prims::map(halvings_for, amax(sum(abs(prims::detached(wide)), {-2}, true), {-1}, true));
  const Tensor small =
      mul(wide, prims::map([](Term n) { return apply(ScalarOp::kPow, 0.5, n); }, halvings));
  const Tensor identity = identity_like(wide, a.size(-1), a.size(-1));
  // With a norm of at most 1/2, the rest of the series is below 2^-55.
  constexpr int kDegree = 14;
  Tensor result = add(identity, small, 1.0 / kDegree);
  for (int k = kDegree - 1; k > 0; --k) result = add(identity, matmul(small, result), 1.0 / k);
  const int64_t most = a.has_data() ? prims::item(amax(halvings)).to_int() : 0;
  for (int64_t done = 0; done < most; ++done) {
    Deadline::check();
    result = where(gt(halvings, done), matmul(result, result), result);
  }
  return prims::contiguous(prims::convert_element_type(result, a.dtype()));
}

/// Multiplies matrices in the order that takes the fewest steps.
class Chain {
 public:
  explicit Chain(Span<Tensor> matrices)
      : matrices_(matrices), plans_(matrices.size() * matrices.size()) {
    for (size_t last = 1; last < matrices.size(); ++last) {
      Deadline::check();
      for (size_t first = last; first-- > 0;) choose_split(first, last);
    }
  }

  Tensor product(size_t first, size_t last) const {
    if (first == last) return matrices_[first];
    const size_t split = plans_[place(first, last)].split;
    return matmul(product(first, split), product(split + 1, last));
  }

 private:
  struct Plan {
    double cost = 0;
    size_t split = 0;
  };

  size_t place(size_t first, size_t last) const { return first * matrices_.size() + last; }

  void choose_split(size_t first, size_t last) {
    const double area = double(matrices_[first].size(0)) * double(matrices_[last].size(1));
    Plan& best = plans_[place(first, last)];
    for (size_t split = first; split < last; ++split) {
      const double cost = plans_[place(first, split)].cost + plans_[place(split + 1, last)].cost +
                          area * double(matrices_[split].size(1));
      if (split == first || cost <= best.cost) best = {cost, split};
    }
  }

  Span<Tensor> matrices_;
  std::vector<Plan> plans_;
};

Tensor chain_matmul(Span<Tensor> matrices) {
  constexpr size_t kLongestChain = 256;
  RL_CHECK(!matrices.empty(), "a chain of matrices must not be empty");
  for (const Tensor& matrix : matrices) {
    RL_CHECK(matrix.dim() == 2, "a chain of products needs matrices, but got {}", describe(matrix));
  }
  if (matrices.size() == 1) return prims::clone(matrices[0]);
  // Planning takes cubic time, and a frame of the stack for each matrix.
  if (matrices.size() > kLongestChain) return product_of(matrices);
  return Chain(matrices).product(0, matrices.size() - 1);
}

Tensor multi_dot(Span<Tensor> tensors) {
  RL_CHECK(tensors.size() >= 2, "multi_dot needs at least 2 tensors, but got {}", tensors.size());
  Tensors matrices(tensors);
  if (tensors.front().dim() == 1) matrices.front() = unsqueeze(tensors.front(), 0);
  if (tensors.back().dim() == 1) matrices.back() = unsqueeze(tensors.back(), 1);
  Tensor product = chain_matmul(matrices);
  if (tensors.back().dim() == 1) product = squeeze(product, 1);
  return tensors.front().dim() == 1 ? squeeze(product, 0) : product;
}

Tensor vecdot(const Tensor& x, const Tensor& y, int64_t dim) {
  RL_CHECK(x.dtype() == y.dtype() && is_floating(prims::real_dtype(x.dtype())),
           "linalg.vecdot needs floats or complex numbers of one dtype, but got {} and {}",
           describe(x), describe(y));
  const Tensor products =
      mul(prims::conjugated(x), prims::convert_element_type(y, compute_dtype(y.dtype())));
  return prims::convert_element_type(sum(products, {dim}), x.dtype());
}

}  // namespace

void declare_products(Registry& registry) {
  registry.add("aten::linalg_matrix_power(Tensor self, int n) -> Tensor", matrix_power,
               kDecomposes);
  registry.add("aten::matrix_power(Tensor self, int n) -> Tensor", matrix_power, kDecomposes);
  registry.add("aten::linalg_matrix_exp(Tensor self) -> Tensor", matrix_exp, kOut);
  registry.add("aten::matrix_exp(Tensor self) -> Tensor", matrix_exp);
  registry.add("aten::linalg_multi_dot(Tensor[] tensors) -> Tensor", multi_dot, kOut);
  registry.add("aten::chain_matmul(Tensor[] matrices) -> Tensor", chain_matmul, kOut);
  registry.add("aten::linalg_vecdot(Tensor x, Tensor y, *, int dim=-1) -> Tensor", vecdot, kOut);
  registry.add(
      "aten::linalg_diagonal(Tensor(a) A, *, int offset=0, int dim1=-2, int dim2=-1) -> Tensor(a)",
      diagonal);
}

}  // namespace rl::ops::linalg
