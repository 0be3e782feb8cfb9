#include "prims/transfer.h"

#include "prims/backend.h"
#include "prims/memory.h"
#include "prims/pending_work.h"
#include "tensor/geometry.h"

namespace rl::prims {

Ref<Storage> storage_on(const Ref<Storage>& storage, Device device) {
  const Tensor whole(storage, DType::kUInt8, {static_cast<int64_t>(storage->bytes())}, {1});
  return device_put(whole, device).state().storage;
}

Tensor start_download(const Tensor& source) {
  Tensor result = empty_strided(source.sizes(), strides_like(source), source.dtype(), kCpu);
  if (result.numel() == 0) return result;
  backend_for(source.device()).start_download(source, result);
  pending_work().has_downloads = true;
  return result;
}

}  // namespace rl::prims
