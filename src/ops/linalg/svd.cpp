#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"

namespace rl::ops::linalg {
namespace {

enum class Vectors : uint8_t { kNone, kThin, kFull };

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
  // The transpose of u s v^H is conj(v) s u^T.
  const bool is_wide = a.size(-1) > a.size(-2);
  const Tensor tall = is_wide ? transpose(a, -2, -1) : a;
  if (vectors == Vectors::kNone) {
    const Tensor values = std::get<1>(prims::linalg::svd(tall, std::nullopt));
    return {Tensor(), prims::with_derivative(values, {a}, svd_derivative(a, 1)), Tensor()};
  }
  const auto [u, values, v] =
      prims::linalg::svd(tall, tall.size(vectors == Vectors::kFull ? -2 : -1));
  const auto finish = [&](const Tensor& result, int place) {
    return prims::with_derivative(result, {a}, svd_derivative(a, place));
  };
  return {finish(column_major(is_wide ? prims::conjugated(v) : u), 0), finish(values, 1),
          finish(column_major(is_wide ? transpose(u, -2, -1) : adjoint(v)), 2)};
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
