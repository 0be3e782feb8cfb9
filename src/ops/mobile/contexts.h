#pragma once

#include "ops/native_classes.h"
#include "ops/registry.h"

// The layers that `optimize_for_mobile` packs for XNNPACK. The prelude runs them as ordinary ones.
namespace rl::ops::mobile {

const NativeClass& linear_context();
const NativeClass& convolution_context();
const NativeClass& transposed_context();

void declare_contexts(Registry& registry);

}  // namespace rl::ops::mobile
