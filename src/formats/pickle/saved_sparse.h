#pragma once

#include "formats/pickle/saved_tensor.h"

namespace rl::formats {

/// The result of `_rebuild_sparse_tensor`, to which archives and `torch.save` give other arguments.
Tensor rebuild_sparse(Span<pickle::Item> arguments, StorageSource storages);

}  // namespace rl::formats
