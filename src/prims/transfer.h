#pragma once

#include "tensor/tensor.h"

// Copies between devices, other than the plain `device_put`.
namespace rl::prims {

/// A storage with the same bytes on `device`: this one, if it is there.
Ref<Storage> storage_on(const Ref<Storage>& storage, Device device);

/// A CPU copy of a tensor that has data and needs no gradient. Its first use waits for the values.
Tensor start_download(const Tensor& source);

/// A new storage with the same contents, on the same device.
Ref<Storage> copy_of(const Ref<Storage>& storage);
/// Gives a lazy copy memory of its own. Does nothing to any other storage.
void prepare_to_write(Storage& storage);

}  // namespace rl::prims
