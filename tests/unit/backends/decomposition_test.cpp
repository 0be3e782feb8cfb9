#include "backends/kernel_properties.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/matmul.h"
#include "ops/linalg/decompositions.h"
#include "prims/complex.h"

namespace rl::properties {
namespace {

namespace linalg = ops::linalg;

Tensor any_matrices(int64_t count, int64_t rows, int64_t columns, DType dtype) {
  const Tensor real = any_tensor({count, rows, columns});
  if (!is_complex(dtype)) return prims::convert_element_type(real, dtype);
  return prims::make_complex(precise(real), precise(any_tensor(real.sizes())));
}

void assert_same_matrices(const Tensor& actual, const Tensor& expected) {
  const Tensor errors = ops::abs(ops::sub(actual, expected));
  assert_close(errors, prims::full(errors.sizes(), 0, DType::kFloat64, kCpu),
               errors.dtype() == DType::kFloat32 ? 2000 : 1e-5);
}

void assert_unitary(const Tensor& q) {
  assert_same_matrices(ops::matmul(linalg::adjoint(q), q),
                       linalg::identity_like(q, q.size(-1), q.size(-1)));
}

TEST(Decompositions, FactorsGiveTheMatrixBack) {
  check_property(12, [] {
    const DType dtype = *rc::gen::element(DType::kFloat32, DType::kFloat64, DType::kComplex128);
    const int64_t count = one_in(2) ? 1 : between(2, 18);
    const int64_t size = awkward(count == 1 ? 49 : 7);
    const Tensor a = any_matrices(count, size + between(0, 2) * between(0, size), size, dtype);
    const auto [u, values, vh] = linalg::svd(a, false);
    assert_same_matrices(ops::matmul(linalg::scale_columns(u, values), vh), a);
    assert_unitary(u);
    assert_unitary(vh);

    const Tensor h =
        ops::add(ops::matmul(linalg::adjoint(a), a), linalg::identity_like(a, size, size));
    const auto [spectrum, vectors] = linalg::hermitian_eigen(h, false);
    assert_same_matrices(ops::matmul(h, vectors), linalg::scale_columns(vectors, spectrum));
    assert_unitary(vectors);
    const Tensor root = std::get<0>(prims::linalg::cholesky(h, false, {}));
    assert_same_matrices(ops::matmul(root, linalg::adjoint(root)), h);

    const Tensor b = any_matrices(count, size, awkward(33), dtype);
    const auto [factors, pivots, codes] = prims::linalg::lu(vectors, true, {});
    assert_same_matrices(ops::matmul(vectors, linalg::lu_solve(factors, pivots, b, false)), b);
  });
}

}  // namespace
}  // namespace rl::properties
