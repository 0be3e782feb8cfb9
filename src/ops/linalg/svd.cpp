#include <algorithm>

#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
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

enum class Vectors : uint8_t { kNone, kThin, kFull };

/// From this size on, Jacobi's method gains more from a first guess at V than that costs.
constexpr int64_t kWorthGuessing = 32;

// These three work on the host's own tensors, and give U, S and V.

Three decompose_square(const Tensor& a, Vectors vectors) {
  const HostBatch host({a});
  const int64_t size = a.size(-1);
  const Tensor matrices = host.matrices(a);
  const Tensor values = host.new_items({size}, DType::kFloat64);
  const Tensor u = host.new_matrices(size, vectors == Vectors::kNone ? 0 : size, host.dtype());
  const Tensor v = host.new_matrices(size, u.size(-1), host.dtype());
  host.for_each([&]<typename T>(T, int64_t i) {
    RL_CHECK(solve_singular(matrix_at<T>(matrices, i), vector_at<double>(values, i),
                            matrix_at<T>(u, i), matrix_at<T>(v, i)),
             "linalg.svd failed to converge");
  });
  return {u, values, v};
}

Three decompose_by_qr(const Tensor& a, Vectors vectors) {
  const int64_t size = a.size(-1);
  const auto [q, r] = qr_of_width(a, vectors == Vectors::kFull ? a.size(-2) : size);
  const auto [u, values, v] = decompose_square(narrow(r, -2, 0, size), vectors);
  return {cat({matmul(narrow(q, -1, 0, size), u), slice(q, -1, size, {})}, -1), values, v};
}

Three decompose_any(const Tensor& a, Vectors vectors) {
  if (a.size(-1) > a.size(-2)) {
    const auto [v, values, u] = decompose_any(adjoint(a), vectors);
    return {u, values, v};
  }
  if (a.size(-1) < kWorthGuessing) {
    return a.size(-1) == a.size(-2) ? decompose_square(a, vectors) : decompose_by_qr(a, vectors);
  }
  // The eigenvectors of A^H A are a poor V for small values, but they are unitary, so no accuracy
  // is lost by starting from them.
  const Tensor scaled = div(a, maximum(amax(abs(a), {-2, -1}, true), 1e-300));
  const Tensor guess =
      flip(std::get<1>(hermitian_eigen(matmul(adjoint(scaled), scaled), false)), {-1});
  const auto [u, values, v] = decompose_by_qr(matmul(a, guess), vectors);
  return {u, values, matmul(guess, v)};
}

/// The gradient of a = u diag(values) v^H from that of u. The phase that a complex pair of vectors
/// shares is counted on one side only.
Tensor vectors_gradient(const Tensor& u, const Tensor& values, const Tensor& v, const Tensor& given,
                        bool counts_phase) {
  const Tensor gradient = narrow(given, -1, 0, values.size(-1));
  const Tensor inner = matmul(adjoint(u), gradient);
  const Tensor skew = sub(inner, adjoint(inner));
  const Tensor identity = identity_like(values, values.size(-1), values.size(-1));
  Tensor core =
      scale_columns(div(mul(skew, sub(1, identity)), gaps_between(mul(values, values))), values);
  const Tensor reciprocals = div(1, values);
  if (counts_phase && is_complex(u.dtype())) {
    core = add(core, scale_columns(mul(skew, identity), reciprocals), 0.5);
  }
  Tensor left = matmul(u, core);
  if (u.size(-2) > u.size(-1))
    left = add(left, scale_columns(sub(gradient, matmul(u, inner)), reciprocals));
  return matmul(left, adjoint(v));
}

/// The thin decomposition is taken anew, so that the gradient has one in its turn.
prims::Derivative svd_derivative(const Tensor& a, int result) {
  const auto rule = [result](const Tensor& gradient, size_t, Span<Tensor> saved) {
    const auto [u, values, vh] = svd(saved[0], false);
    if (result == 0) return vectors_gradient(u, values, adjoint(vh), gradient, true);
    if (result == 1) return matmul(scale_columns(u, gradient), vh);
    return adjoint(vectors_gradient(adjoint(vh), values, u, adjoint(gradient), false));
  };
  return {rule, {a}};
}

Three decompose(const Tensor& a, Vectors vectors) {
  check_matrices(a, "linalg.svd");
  const HostBatch host({a});
  const Tensor matrices = host.matrices(a);
  check_finite(matrices, "linalg.svd");
  const auto [u, values, v] = decompose_any(matrices, vectors);
  const auto finish = [&](const Tensor& result, DType dtype, int place) {
    return prims::with_derivative(host.result(result, dtype), {a}, svd_derivative(a, place));
  };
  return {finish(column_major(u), a.dtype(), 0), finish(values, prims::real_dtype(a.dtype()), 1),
          finish(column_major(adjoint(v)), a.dtype(), 2)};
}

Three old_svd(const Tensor& a, bool thin, bool computes_vectors) {
  if (computes_vectors) {
    const auto [u, values, vh] = svd(a, !thin);
    return {u, values, adjoint(vh)};
  }
  const Tensor values = singular_values(a);
  const auto blank = [&](int64_t size) { return new_zeros(a, batch_and(a, {size, size})); };
  return {blank(a.size(-2)), values, blank(a.size(-1))};
}

using Driver = std::optional<std::string_view>;

}  // namespace

Three svd(const Tensor& a, bool full_matrices) {
  return decompose(a, full_matrices ? Vectors::kFull : Vectors::kThin);
}

Tensor singular_values(const Tensor& a) { return std::get<1>(decompose(a, Vectors::kNone)); }

void declare_svd(Registry& registry) {
  registry.add(
      "aten::linalg_svd(Tensor A, bool full_matrices=True, *, str? driver=None) -> "
      "(Tensor U, Tensor S, Tensor Vh)",
      [](const Tensor& a, bool full_matrices, Driver) { return svd(a, full_matrices); },
      kDecomposes);
  registry.add(
      "aten::linalg_svdvals(Tensor A, *, str? driver=None) -> Tensor",
      [](const Tensor& a, Driver) { return singular_values(a); }, kDecomposes);
  registry.add(
      "aten::svd(Tensor self, bool some=True, bool compute_uv=True) -> (Tensor U, Tensor S, Tensor "
      "V)",
      old_svd, kDecomposes);
}

}  // namespace rl::ops::linalg
