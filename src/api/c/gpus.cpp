#include "api/c/handles.h"

namespace rushlight::c_api {

extern "C" {

RUSHLIGHT_API rushlight_status rushlight_set_cuda_stream(void* stream, int32_t gpu) {
  return attempt([&] { set_cuda_stream(stream, gpu); });
}

RUSHLIGHT_API rushlight_status rushlight_cuda_stream(int32_t gpu, void** stream) {
  return give(stream, [&] { return cuda_stream(gpu); });
}

RUSHLIGHT_API rushlight_status
rushlight_tensor_share_with_cuda_stream(const rushlight_value* tensor, void* stream) {
  return attempt([&] { share_with_cuda_stream(value_of(tensor).as_tensor(), stream); });
}

RUSHLIGHT_API rushlight_status rushlight_cuda_synchronize(int32_t gpu) {
  return attempt([&] { cuda_synchronize(gpu); });
}

RUSHLIGHT_API rushlight_status rushlight_cuda_empty_cache() { return attempt(cuda_empty_cache); }

}  // extern "C"

}  // namespace rushlight::c_api
