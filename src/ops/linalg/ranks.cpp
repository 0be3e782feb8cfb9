#include <algorithm>
#include <cfloat>

#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/linalg/decompositions.h"
#include "ops/linalg/families.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// What depends on which singular values count as zero: rank, pseudoinverse and least squares.
namespace rl::ops::linalg {
namespace {

using Tolerance = std::optional<TensorOrNumber>;

double usual_tolerance(const Tensor& a) {
  const double epsilon =
      prims::real_dtype(a.dtype()) == DType::kFloat32 ? FLT_EPSILON : DBL_EPSILON;
  return epsilon * static_cast<double>(std::max(a.size(-2), a.size(-1)));
}

/// Whether each singular value of `a`, among `sizes`, is above both tolerances.
Tensor is_significant(const Tensor& a, const Tensor& sizes, const Tolerance& absolute,
                      const Tolerance& relative) {
  if (sizes.size(-1) == 0) return gt(sizes, 0);
  const auto for_rows = [&](const TensorOrNumber& tolerance) {
    RL_CHECK(!is_complex(tolerance.dtype()), "a tolerance must not be complex");
    return unsqueeze(tolerance.is_tensor()
                         ? prims::device_put(tolerance.tensor(), a.device())
                         : full({}, tolerance.number(), DType::kFloat64, a.device()),
                     -1);
  };
  const auto formula = [&](Term size, Term largest, Term least, Term share) {
    // An absolute tolerance takes the place of the usual relative one.
    const Term in_force = relative ? share : select(least > 0, share.constant(0), share);
    return size > maximum(least, largest * in_force);
  };
  return pointwise(Promotion::kPredicate, formula, sizes, amax(sizes, {-1}, true),
                   for_rows(absolute.value_or(0)), for_rows(relative.value_or(usual_tolerance(a))));
}

Tensor matrix_rank(const Tensor& a, Tolerance absolute, Tolerance relative, bool hermitian) {
  const Tensor plain = prims::detached(a);
  const Tensor sizes =
      hermitian ? abs(hermitian_eigenvalues(plain, false)) : singular_values(plain);
  return sum(is_significant(a, sizes, absolute, relative), {-1});
}

/// It holds while the rank does, and unlike that of an SVD, also where two singular values are
/// equal.
Tensor pseudoinverse_gradient(const Tensor& gradient, size_t, Span<Tensor> saved) {
  const Tensor& a = saved[0];
  const Tensor& p = saved[1];
  const Tensor ph = adjoint(p);
  const Tensor gh = adjoint(gradient);
  const Tensor left = product_of({gh, p, ph});
  const Tensor right = matmul(ph, matmul(p, gh));
  return sub(add(sub(left, matmul(a, matmul(p, left))), sub(right, product_of({right, p, a}))),
             product_of({ph, gradient, ph}));
}

/// A pseudoinverse, with the singular values and whether each counts.
struct Pseudoinverse {
  Pseudoinverse(const Tensor& a, const Tolerance& absolute, const Tolerance& relative,
                bool hermitian) {
    check_matrices(a, "linalg.pinv");
    Tensor u;
    Tensor vh;
    if (hermitian) {
      std::tie(values, u) = hermitian_eigen(prims::detached(a), false);
      vh = adjoint(u);
    } else {
      std::tie(u, values, vh) = svd(prims::detached(a), false);
    }
    counts = is_significant(a, abs(values), absolute, relative);
    const Tensor plain =
        matmul(scale_columns(adjoint(vh), where(counts, div(1, values), 0)), adjoint(u));
    const Tensor source = expand_batch(a, batch_of(plain));
    matrices =
        prims::with_derivative(plain, {source}, {pseudoinverse_gradient, {source, {}}, true});
  }

  Tensor matrices;
  Tensor values;
  Tensor counts;
};

Tensor pinv(const Tensor& a, Tolerance absolute, Tolerance relative, bool hermitian) {
  return Pseudoinverse(a, absolute, relative, hermitian).matrices;
}

Tensor pinv_relative(const Tensor& a, const TensorOrNumber& relative, bool hermitian) {
  return pinv(a, {}, relative, hermitian);
}

Tensor rank_absolute(const Tensor& a, const TensorOrNumber& absolute, bool hermitian) {
  return matrix_rank(a, absolute, 0, hermitian);
}

Tensor frobenius_norms(const Tensor& matrices) {
  const Tensor sizes = abs(matrices);
  return sqrt(sum(mul(sizes, sizes), {-2, -1}, true));
}

/// An estimate of the largest singular value over the least, for a large matrix from a step of the
/// power method for each. Only the upper triangle of `r` is read.
Tensor estimate_condition(const Tensor& r) {
  const int64_t size = r.size(-1);
  const Tensor upper = triu(r);
  if (size <= 32) {
    // These norms are near enough, and never too low.
    return mul(frobenius_norms(upper),
               frobenius_norms(solve_triangular(upper, identity_like(r, size, size), {true})));
  }
  // Numbers with no pattern that a matrix is likely to share.
  const Tensor start = prims::convert_element_type(
      prims::map([](Term i) { return apply(prims::ScalarOp::kCos, i.to(DType::kFloat32) * 1.7); },
                 unsqueeze(prims::iota(size, r.device()), 1)),
      r.dtype());
  const auto unit = [](const Tensor& x) { return div(x, frobenius_norms(x)); };
  const Tensor weakest = unit(solve_triangular(adjoint(upper), start, {false}));
  const Tensor strongest = matmul(upper, unit(matmul(adjoint(upper), start)));
  return mul(frobenius_norms(strongest), frobenius_norms(solve_triangular(upper, weakest, {true})));
}

/// The solution by QR, or nothing unless the singular values of each matrix seem to be within a
/// factor of `least_ratio`.
Tensor fit_by_qr(const Tensor& a, const Tensor& b, double least_ratio) {
  const bool is_wide = a.size(-1) > a.size(-2);
  const int64_t rank = std::min(a.size(-2), a.size(-1));
  const prims::linalg::Reflections q = prims::linalg::qr(is_wide ? adjoint(a) : a);
  const Tensor r = narrow(q.packed, -2, 0, rank);
  const Tensor condition = estimate_condition(r);
  const Tensor is_sound = mul(gt(condition, 0), lt(mul(condition, least_ratio), 1));
  if (!prims::item(all(is_sound)).to_bool()) return {};
  const Tensor columns = expand_batch(b, batch_of(a));
  if (!is_wide)
    return solve_triangular(r, narrow(q.times(columns, b.size(-1), true), -2, 0, rank), {true});
  const Tensor zeros = new_zeros(b, batch_and(a, {a.size(-1) - rank, b.size(-1)}));
  return q.times(cat({solve_triangular(adjoint(r), columns, {false}), zeros}, -2), b.size(-1));
}

/// The driver decides only which results are given, and whether the rank is taken to be full.
std::tuple<Tensor, Tensor, Tensor, Tensor> lstsq(const Tensor& a, const Tensor& b,
                                                 std::optional<double> rcond,
                                                 std::optional<std::string_view> given) {
  check_matrices(a, "linalg.lstsq");
  const std::string_view driver = given.value_or(a.device().is_cuda() ? "gels" : "gelsy");
  const bool gives_values = driver == "gelsd" || driver == "gelss";
  RL_CHECK(gives_values || driver == "gels" || driver == "gelsy",
           "the driver of linalg.lstsq must be gels, gelsy, gelsd or gelss, not '{}'", driver);
  const bool has_vectors = b.dim() == 1 || b.sizes() == a.sizes().drop_back(1);
  const Tensor columns = has_vectors ? unsqueeze(b, -1) : b;
  RL_CHECK(columns.dim() == a.dim() && columns.size(-2) == a.size(-2) && b.dtype() == a.dtype(),
           "linalg.lstsq cannot fit {} to {}", describe(a), describe(b));
  const Tensor all = expand_batch(a, broadcast_sizes(batch_of(a), batch_of(columns)));
  // As in LAPACK, a negative rcond stands for the rounding error.
  const double relative = driver == "gels" ? 0
                          : rcond >= 0.0   ? rcond.value_or(0)
                                           : usual_tolerance(a);
  const DType real = prims::real_dtype(a.dtype());
  bool tries_qr = a.has_data() && b.has_data() && all.numel() > 0 && !prims::needs_history({a, b});
  Tensor values;
  if (tries_qr && gives_values) {
    values = singular_values(all);
    tries_qr = prims::item(ops::all(is_significant(all, values, {}, relative))).to_bool();
  }
  Tensor x = tries_qr ? fit_by_qr(all, columns, gives_values ? 0 : relative) : Tensor();
  Tensor ranks;
  bool is_full = true;
  if (x.defined()) {
    ranks = full(batch_of(all), std::min(a.size(-2), a.size(-1)), DType::kInt64, a.device());
  } else {
    const Pseudoinverse inverted(all, {}, relative, false);
    x = matmul(inverted.matrices, columns);
    values = inverted.values;
    ranks = sum(inverted.counts, {-1});
    is_full = !x.has_data() || prims::item(ops::all(inverted.counts)).to_bool();
  }
  RL_CHECK(is_full || driver != "gels",
           "linalg.lstsq with the driver gels needs a matrix of full rank");

  const auto nothing = [&](DType dtype) { return prims::empty({0}, dtype, a.device()); };
  Tensor residuals = nothing(real);
  if (a.size(-2) > a.size(-1) && driver != "gelsy" && is_full) {
    const Tensor errors = abs(sub(matmul(all, x), columns));
    residuals = sum(mul(errors, errors), {-2});
  }
  // LAPACK leaves the solution in the place of B, so its columns are at least as far apart.
  const Dims room = batch_and(x, {std::max(a.size(-2), a.size(-1)), x.size(-1)});
  const Tensor solution = prims::copy(x, a.dtype(), column_major_strides(room));
  return {has_vectors ? squeeze(solution, -1) : solution, residuals,
          driver == "gels" ? nothing(DType::kInt64) : ranks, gives_values ? values : nothing(real)};
}

}  // namespace

void declare_ranks(Registry& registry) {
  constexpr std::string_view kTolerant =
      "aten::linalg_{0}(Tensor {1}, *, {2}? atol=None, {2}? rtol=None, "
      "bool hermitian=False) -> Tensor";
  registry.add(kTolerant, {"pinv.atol_rtol_tensor", "self", "Tensor"}, pinv, kDecomposes);
  registry.add(kTolerant, {"pinv.atol_rtol_float", "self", "float"}, pinv, kDecomposes);
  registry.add(
      "aten::linalg_pinv.rcond_tensor(Tensor self, Tensor rcond, bool hermitian=False) -> Tensor",
      pinv_relative, kDecomposes);
  registry.add("aten::linalg_pinv(Tensor self, float rcond, bool hermitian=False) -> Tensor",
               pinv_relative, kDecomposes);
  registry.add("aten::pinverse(Tensor self, float rcond=1e-15) -> Tensor",
               [](const Tensor& a, double rcond) { return pinv_relative(a, rcond, false); });
  registry.add(kTolerant, {"matrix_rank.atol_rtol_tensor", "input", "Tensor"}, matrix_rank,
               kDecomposes);
  registry.add(kTolerant, {"matrix_rank.atol_rtol_float", "self", "float"}, matrix_rank,
               kDecomposes);
  registry.add(
      "aten::linalg_matrix_rank.tol_tensor(Tensor input, Tensor tol, bool hermitian=False) -> "
      "Tensor",
      rank_absolute, kDecomposes);
  registry.add("aten::linalg_matrix_rank(Tensor self, float tol, bool hermitian=False) -> Tensor",
               rank_absolute, kDecomposes);
  registry.add(
      "aten::linalg_lstsq(Tensor self, Tensor b, float? rcond=None, *, str? driver=None) -> "
      "(Tensor solution, Tensor residuals, Tensor rank, Tensor singular_values)",
      lstsq, kDecomposes);
}

}  // namespace rl::ops::linalg
