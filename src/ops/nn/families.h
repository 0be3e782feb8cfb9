#pragma once

#include "ops/registry.h"

// Each is defined in the file of its name.
namespace rl::ops::nn {

void declare_attention(Registry& registry);
void declare_backward_forms(Registry& registry);
void declare_class_losses(Registry& registry);
void declare_convolution(Registry& registry);
void declare_ctc(Registry& registry);
void declare_distances(Registry& registry);
void declare_dropout(Registry& registry);
void declare_embedding(Registry& registry);
void declare_fractional_pooling(Registry& registry);
void declare_gating(Registry& registry);
void declare_grid_sampling(Registry& registry);
void declare_losses(Registry& registry);
void declare_nested(Registry& registry);
void declare_normalization(Registry& registry);
void declare_packed_sequence(Registry& registry);
void declare_padding(Registry& registry);
void declare_pooling(Registry& registry);
void declare_rearranging(Registry& registry);
void declare_recurrent(Registry& registry);
void declare_softmax(Registry& registry);
void declare_unpooling(Registry& registry);
void declare_upsample(Registry& registry);

}  // namespace rl::ops::nn
