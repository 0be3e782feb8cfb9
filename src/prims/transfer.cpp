#include "prims/transfer.h"

#include "prims/backend.h"
#include "prims/call_state.h"
#include "prims/memory.h"
#include "prims/pending_work.h"
#include "prims/recorder.h"
#include "prims/signs.h"
#include "tensor/geometry.h"

namespace rl::prims {

namespace {

Tensor bytes_of(const Ref<Storage>& storage) {
  return {storage, DType::kUInt8, {static_cast<int64_t>(storage->bytes())}, {1}};
}

}  // namespace

Ref<Storage> storage_on(const Ref<Storage>& storage, Device device) {
  return device_put(bytes_of(storage), device).state().storage;
}

Ref<Storage> copy_of(const Ref<Storage>& storage) {
  // It is no part of any program, and must not follow a model to another device.
  const CallScope scope({});
  return clone(bytes_of(storage)).state().storage;
}

void prepare_to_write(Storage& storage) {
  Storage* const origin = storage.origin();
  if (origin == nullptr) return;
  const bool is_last = origin->is_unique();
  storage.leave_origin(is_last ? Ref<Storage>(origin) : copy_of(Ref<Storage>(origin)));
}

Tensor start_download(const Tensor& source) {
  interrupt_recording();
  Tensor result = empty_strided(source.sizes(), strides_like(source), source.dtype(), kCpu);
  if (result.numel() == 0) return result;
  backend_for(source.device()).start_download(resolved(source), result);
  pending_work().has_downloads = true;
  return result;
}

}  // namespace rl::prims
