#include "ops/linalg/families.h"

namespace rl::ops {

void declare_linalg(Registry& registry) {
  linalg::declare_cholesky(registry);
  linalg::declare_determinants(registry);
  linalg::declare_eigenvalues(registry);
  linalg::declare_inverses(registry);
  linalg::declare_ldl(registry);
  linalg::declare_lu(registry);
  linalg::declare_matrix_norms(registry);
  linalg::declare_products(registry);
  linalg::declare_qr(registry);
  linalg::declare_ranks(registry);
  linalg::declare_svd(registry);
  linalg::declare_triangular(registry);
}

}  // namespace rl::ops
