#include "ops/nn/families.h"

namespace rl::ops {

void declare_nn(Registry& registry) {
  nn::declare_attention(registry);
  nn::declare_backward_forms(registry);
  nn::declare_class_losses(registry);
  nn::declare_convolution(registry);
  nn::declare_ctc(registry);
  nn::declare_distances(registry);
  nn::declare_dropout(registry);
  nn::declare_embedding(registry);
  nn::declare_fractional_pooling(registry);
  nn::declare_gating(registry);
  nn::declare_grid_sampling(registry);
  nn::declare_losses(registry);
  nn::declare_nested(registry);
  nn::declare_normalization(registry);
  nn::declare_packed_sequence(registry);
  nn::declare_padding(registry);
  nn::declare_pooling(registry);
  nn::declare_rearranging(registry);
  nn::declare_recurrent(registry);
  nn::declare_softmax(registry);
  nn::declare_unpooling(registry);
  nn::declare_upsample(registry);
}

}  // namespace rl::ops
