#pragma once

#include "ops/registry.h"

// Each is defined in the file of its name.
namespace rl::ops::linalg {

void declare_cholesky(Registry& registry);
void declare_determinants(Registry& registry);
void declare_eigenvalues(Registry& registry);
void declare_inverses(Registry& registry);
void declare_ldl(Registry& registry);
void declare_lu(Registry& registry);
void declare_matrix_norms(Registry& registry);
void declare_products(Registry& registry);
void declare_qr(Registry& registry);
void declare_ranks(Registry& registry);
void declare_svd(Registry& registry);
void declare_triangular(Registry& registry);

/// The traits of an operator that needs a decomposition.
inline constexpr Traits kDecomposes = kOut | kSparesInputs;

}  // namespace rl::ops::linalg
