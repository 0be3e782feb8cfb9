#pragma once

#include "media/tensors.h"

namespace rushlight::media {

/// `value`, with a tensor for each list of numbers that is as long at each place of a level.
/// Without a dtype that is bool, int64 or float32, as in torch.tensor. Tensors take the dtype too.
Value with_tensors(const Value& value, std::optional<DType> dtype);

}  // namespace rushlight::media
