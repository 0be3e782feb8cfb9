#include "ops/aten/families.h"

namespace rl::ops {

void declare_aten(Registry& registry) {
  declare_activations(registry);
  declare_arithmetic(registry);
  declare_comparisons(registry);
  declare_contractions(registry);
  declare_devices(registry);
  declare_factories(registry);
  declare_gradients(registry);
  declare_host_values(registry);
  declare_indexing(registry);
  declare_joining(registry);
  declare_logic(registry);
  declare_matmul(registry);
  declare_number_parts(registry);
  declare_primitives(registry);
  declare_queries(registry);
  declare_ranges(registry);
  declare_rearranging(registry);
  declare_reductions(registry);
  declare_reshaping(registry);
  declare_scans(registry);
  declare_scatter(registry);
  declare_searching(registry);
  declare_sorting(registry);
  declare_splitting(registry);
  declare_statistics(registry);
  declare_unary(registry);
  declare_views(registry);
}

}  // namespace rl::ops
