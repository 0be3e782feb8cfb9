#include "api/c/handles.h"

namespace rushlight::c_api {
namespace {

constexpr size_t kLargestRank = 64;

Span<int64_t> dims_of(const int64_t* dims, size_t rank) {
  if (rank > kLargestRank) throw Error("a rank of " + std::to_string(rank) + " is past the limit");
  return std::span<const int64_t>(rank > 0 ? required(dims, "the array of sizes") : dims, rank);
}

}  // namespace

extern "C" {

RUSHLIGHT_API rushlight_status rushlight_tensor_wrap(void* data, rushlight_dtype dtype,
                                                     const int64_t* sizes, const int64_t* strides,
                                                     size_t rank, const char* device,
                                                     void (*release)(void* context), void* context,
                                                     rushlight_value** tensor) {
  return attempt([&] {
    WrapOptions options;
    if (release != nullptr) options.owner = std::shared_ptr<void>(context, release);
    required(tensor, "the pointer for the result");
    const Span<int64_t> shape = dims_of(sizes, rank);
    if (strides != nullptr) options.strides.assign(strides, strides + rank);
    options.device = device_named(device).value_or(Device());
    *tensor =
        new rushlight_value{Tensor::wrap(data, dtype_numbered(dtype), shape, std::move(options))};
  });
}

RUSHLIGHT_API rushlight_status rushlight_tensor_copy(const void* data, rushlight_dtype dtype,
                                                     const int64_t* sizes, size_t rank,
                                                     rushlight_value** tensor) {
  return give_handle(
      tensor, [&] { return Tensor::copy_of(data, dtype_numbered(dtype), dims_of(sizes, rank)); });
}

RUSHLIGHT_API rushlight_status rushlight_tensor_describe(const rushlight_value* tensor,
                                                         rushlight_tensor_info* info) {
  return give(info, [&] {
    const Tensor source = value_of(tensor).as_tensor();
    rushlight_tensor_info result{.data = source.device().type() == "meta" ? nullptr : source.data(),
                                 .sizes = source.sizes().data(),
                                 .strides = source.strides().data(),
                                 .rank = source.sizes().size(),
                                 .numel = source.numel(),
                                 .dtype = static_cast<rushlight_dtype>(source.dtype())};
    source.device().to_string().copy(result.device, sizeof(result.device) - 1);
    return result;
  });
}

RUSHLIGHT_API rushlight_status rushlight_tensor_read(const rushlight_value* tensor,
                                                     rushlight_dtype dtype, void* destination,
                                                     size_t bytes) {
  return attempt([&] {
    value_of(tensor).as_tensor().detach().to({}, wanted_dtype(dtype)).read(destination, bytes);
  });
}

RUSHLIGHT_API rushlight_status rushlight_tensor_mutable_data(rushlight_value* tensor, void** data) {
  return give(data, [&] { return value_of(tensor).as_tensor().mutable_data(); });
}

RUSHLIGHT_API rushlight_status rushlight_tensor_to(const rushlight_value* tensor,
                                                   const char* device, rushlight_dtype dtype,
                                                   rushlight_value** moved) {
  return give_handle(moved, [&] {
    return value_of(tensor).as_tensor().to(device_named(device), wanted_dtype(dtype));
  });
}

RUSHLIGHT_API rushlight_status rushlight_tensor_set_requires_grad(rushlight_value* tensor,
                                                                  int32_t wanted) {
  return attempt([&] { value_of(tensor).as_tensor().set_requires_grad(wanted != 0); });
}

RUSHLIGHT_API rushlight_status rushlight_gradients(const rushlight_value* output,
                                                   rushlight_value* const* inputs, size_t count,
                                                   rushlight_value** results) {
  return attempt([&] {
    required(results, "the array for the gradients");
    std::vector<Tensor> sources;
    for (const Value& input : values_of(inputs, count)) sources.push_back(input.as_tensor());
    std::vector<std::unique_ptr<rushlight_value>> handles;
    for (const Tensor& gradient : gradients({value_of(output).as_tensor()}, sources)) {
      handles.push_back(std::make_unique<rushlight_value>(rushlight_value{gradient}));
    }
    for (size_t i = 0; i < count; ++i) results[i] = handles[i].release();
  });
}

}  // extern "C"

}  // namespace rushlight::c_api
