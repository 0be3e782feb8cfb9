#pragma once

#include "ops/registry.h"

// The operators of the packages that PyTorch Geometric builds on.
namespace rl::ops::geometric {

void declare_scatter(Registry& registry);
void declare_sparse_matrices(Registry& registry);
void declare_cluster(Registry& registry);

inline void declare_geometric(Registry& registry) {
  declare_scatter(registry);
  declare_sparse_matrices(registry);
  declare_cluster(registry);
}

}  // namespace rl::ops::geometric
