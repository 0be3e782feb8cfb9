#pragma once

#include "ops/native_classes.h"

// The classes in which quantized modules keep their weights.
namespace rl::ops::quantized {

#define RL_PACKED(name) "__torch__.torch.classes.quantized." name "PackedParamsBase"

/// Its fields are a weight, which is qint8 or holds float16 values in float32, and a bias.
const NativeClass& linear_class();
/// For two or three spatial dimensions. A convolution over a line has a height of one.
const NativeClass& convolution_class(int64_t rank);
const NativeClass& embedding_class();
/// One direction of one recurrent layer.
const NativeClass& cell_class();

}  // namespace rl::ops::quantized
