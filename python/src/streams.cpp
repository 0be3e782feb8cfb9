#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <bit>

#include "bindings.h"

namespace rushlight::python {
namespace {

// The numbers to which DLPack gives a meaning. The first two are the driver's own handles.
constexpr intptr_t kLegacyStream = 1;
constexpr intptr_t kPerThreadStream = 2;
constexpr intptr_t kNoOrdering = -1;

std::optional<intptr_t> exchange_cuda_stream(std::optional<intptr_t> handle, int gpu) {
  const std::optional<CudaStream> outer = set_cuda_stream(
      handle ? std::optional(std::bit_cast<CudaStream>(*handle)) : std::nullopt, gpu);
  return outer ? std::optional(std::bit_cast<intptr_t>(*outer)) : std::nullopt;
}

}  // namespace

nb::object dlpack_stream(int gpu) {
  // PyTorch takes no per-thread stream, which waits for the legacy one anyway.
  const auto handle = std::bit_cast<intptr_t>(cuda_stream(gpu));
  return nb::int_(handle <= kPerThreadStream ? kLegacyStream : handle);
}

void order_for_consumer(const Tensor& tensor, nb::handle stream) {
  intptr_t handle = kLegacyStream;
  if (!stream.is_none() && (PyBool_Check(stream.ptr()) || !nb::try_cast(stream, handle, false))) {
    throw nb::type_error("the stream must be an int or None");
  }
  if (handle == kNoOrdering) return;
  if (tensor.device().type() != "cuda") {
    if (!stream.is_none()) throw nb::buffer_error("the stream must be None for the CPU");
    return;
  }
  if (handle <= 0) {
    throw nb::buffer_error("the stream must be a handle, 1 or 2 for a default one, or -1 for none");
  }
  released([&] { share_with_cuda_stream(tensor, std::bit_cast<CudaStream>(handle)); });
}

void bind_streams(nb::module_& module) {
  module.def("exchange_cuda_stream", exchange_cuda_stream, nb::arg().none(), nb::arg());
  module.def("cuda_stream", [](int gpu) { return std::bit_cast<intptr_t>(cuda_stream(gpu)); });
  module.def("cuda_synchronize", [](int gpu) { released([&] { cuda_synchronize(gpu); }); });
  module.def("cuda_empty_cache", [] { released(cuda_empty_cache); });
  module.def("add_cuda_package_folder", add_cuda_package_folder);
}

}  // namespace rushlight::python
