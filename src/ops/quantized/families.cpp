#include "ops/quantized/families.h"

namespace rl::ops {

void declare_quantized(Registry& registry) {
  quantized::declare_conversions(registry);
  quantized::declare_convolutions(registry);
  quantized::declare_decomposed(registry);
  quantized::declare_embeddings(registry);
  quantized::declare_linear(registry);
  quantized::declare_products(registry);
  quantized::declare_recurrent(registry);
}

}  // namespace rl::ops
