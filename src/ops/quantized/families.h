#pragma once

#include "ops/registry.h"

namespace rl::ops::quantized {

void declare_conversions(Registry& registry);
void declare_convolutions(Registry& registry);
void declare_decomposed(Registry& registry);
void declare_embeddings(Registry& registry);
void declare_linear(Registry& registry);
void declare_products(Registry& registry);
void declare_recurrent(Registry& registry);

/// For an ATen operator that PyTorch also runs on quantized tensors, one that does so and leaves
/// other tensors to `plain`, which must outlive it.
std::optional<Operator> accepting_quantized(const Operator& plain);

}  // namespace rl::ops::quantized

namespace rl::ops {

void declare_quantized(Registry& registry);

}  // namespace rl::ops
