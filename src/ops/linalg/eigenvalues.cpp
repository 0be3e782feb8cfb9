#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "ops/linalg/host_batch.h"
#include "ops/linalg/solvers.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"

namespace rl::ops::linalg {
namespace {

/// The gradients take the decomposition anew, so that they have gradients in their turn.
using EigenGradient = Tensor (*)(const Tensor& a, bool reads_upper, const Tensor& gradient,
                                 bool is_of_values);

Two with_eigen_derivatives(const Two& results, const Tensor& a, bool reads_upper,
                           EigenGradient of) {
  const auto attach = [&](const Tensor& result, bool is_of_values) {
    const auto rule = [=](const Tensor& gradient, size_t, Span<Tensor> saved) {
      return of(saved[0], reads_upper, gradient, is_of_values);
    };
    return result.defined() ? prims::with_derivative(result, {a}, {rule, {a}}) : result;
  };
  return {attach(std::get<0>(results), true), attach(std::get<1>(results), false)};
}

/// inner[i, j] / conj(values[j] - values[i]), with a zero diagonal.
Tensor over_gaps(const Tensor& inner, const Tensor& values) {
  return div(add(tril(inner, -1), triu(inner, 1)), prims::conjugated(gaps_between(values)));
}

Tensor hermitian_gradient(const Tensor& a, bool reads_upper, const Tensor& gradient,
                          bool is_of_values) {
  const auto [values, vectors] = hermitian_eigen(a, reads_upper);
  const Tensor turned = adjoint(vectors);
  if (is_of_values) return matmul(scale_columns(vectors, gradient), turned);
  const Tensor inner = matmul(turned, gradient);
  return product_of({vectors, over_gaps(mul(sub(inner, adjoint(inner)), 0.5), values), turned});
}

Two decompose_hermitian(const Tensor& a, bool reads_upper, bool wants_vectors) {
  check_square(a, "linalg.eigh");
  return with_eigen_derivatives(
      prims::linalg::hermitian_eigen(reads_upper ? adjoint(a) : a, wants_vectors), a, reads_upper,
      hermitian_gradient);
}

Two decompose_general(const Tensor& a, bool wants_vectors);

Tensor general_gradient(const Tensor& a, bool, const Tensor& gradient, bool is_of_values) {
  const auto [values, vectors] = decompose_general(a, true);
  const Tensor turned = adjoint(vectors);
  const Tensor undone = std::get<0>(inverse_with_info(turned));
  Tensor whole;
  if (is_of_values) {
    whole = matmul(scale_columns(undone, gradient), turned);
  } else {
    // The vectors keep their length, so the part of the gradient that would stretch them is
    // dropped.
    const Tensor inner = matmul(turned, gradient);
    const Tensor stretch =
        matmul(turned, scale_columns(vectors, prims::real_part(diagonal(inner, 0, -2, -1))));
    whole = product_of({undone, over_gaps(sub(inner, stretch), values), turned});
  }
  return prims::convert_element_type(whole, a.dtype());
}

Two decompose_general(const Tensor& a, bool wants_vectors) {
  check_square(a, "linalg.eig");
  const HostBatch host({a});
  const int64_t size = a.size(-1);
  const Tensor matrices = host.matrices(a);
  check_finite(matrices, "linalg.eig");
  const Tensor values = host.new_items({size}, DType::kComplex128);
  const Tensor vectors = host.new_matrices(size, wants_vectors ? size : 0, DType::kComplex128);
  host.for_each([&]<typename T>(T, int64_t i) {
    RL_CHECK(solve_general(matrix_at<T>(matrices, i), vector_at<Complex>(values, i),
                           matrix_at<Complex>(vectors, i)),
             "linalg.eig failed to converge");
  });
  const DType dtype = prims::complex_dtype(a.dtype());
  return with_eigen_derivatives({host.result(values, dtype), host.result(vectors, dtype)}, a, false,
                                general_gradient);
}

bool names_upper(std::string_view triangle) {
  RL_CHECK(triangle == "U" || triangle == "u" || triangle == "L" || triangle == "l",
           "UPLO must be 'L' or 'U', not '{}'", triangle);
  return triangle == "U" || triangle == "u";
}

}  // namespace

Two hermitian_eigen(const Tensor& a, bool reads_upper) {
  return decompose_hermitian(a, reads_upper, true);
}

Tensor hermitian_eigenvalues(const Tensor& a, bool reads_upper) {
  return std::get<0>(decompose_hermitian(a, reads_upper, false));
}

void declare_eigenvalues(Registry& registry) {
  registry.add(
      "aten::linalg_eigh(Tensor self, str UPLO='L') -> (Tensor eigvals, Tensor eigvecs)",
      [](const Tensor& a, std::string_view triangle) {
        return hermitian_eigen(a, names_upper(triangle));
      },
      kDecomposes);
  registry.add(
      "aten::linalg_eigvalsh(Tensor self, str UPLO='L') -> Tensor",
      [](const Tensor& a, std::string_view triangle) {
        return hermitian_eigenvalues(a, names_upper(triangle));
      },
      kDecomposes);
  registry.add(
      "aten::linalg_eig(Tensor self) -> (Tensor eigenvalues, Tensor eigenvectors)",
      [](const Tensor& a) { return decompose_general(a, true); }, kDecomposes | kOnHost);
  registry.add(
      "aten::linalg_eigvals(Tensor self) -> Tensor",
      [](const Tensor& a) { return std::get<0>(decompose_general(a, false)); },
      kDecomposes | kOnHost);
}

}  // namespace rl::ops::linalg
