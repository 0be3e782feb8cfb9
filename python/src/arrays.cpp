#include <nanobind/ndarray.h>

#include <algorithm>

#include "bindings.h"

namespace rushlight::python {
namespace {

using Code = nb::dlpack::dtype_code;

struct DlpackType {
  DType dtype;
  Code code;
};

constexpr DlpackType kDlpackTypes[] = {
    {DType::kFloat32, Code::Float},     {DType::kFloat64, Code::Float},
    {DType::kInt64, Code::Int},         {DType::kInt32, Code::Int},
    {DType::kInt16, Code::Int},         {DType::kInt8, Code::Int},
    {DType::kUInt8, Code::UInt},        {DType::kBool, Code::Bool},
    {DType::kFloat16, Code::Float},     {DType::kBFloat16, Code::Bfloat},
    {DType::kComplex64, Code::Complex}, {DType::kComplex128, Code::Complex},
    {DType::kComplex32, Code::Complex}, {DType::kUInt16, Code::UInt},
    {DType::kUInt32, Code::UInt},       {DType::kUInt64, Code::UInt},
    {DType::kFloat8E4M3FN, Code{10}},   {DType::kFloat8E4M3FNUZ, Code{11}},
    {DType::kFloat8E5M2, Code{12}},     {DType::kFloat8E5M2FNUZ, Code{13}},
    {DType::kFloat8E8M0FNU, Code{14}}};

nb::dlpack::dtype described(DlpackType type) {
  return {static_cast<uint8_t>(type.code), static_cast<uint8_t>(8 * item_size(type.dtype)), 1};
}

DType dtype_from_dlpack(nb::dlpack::dtype given) {
  for (const DlpackType type : kDlpackTypes) {
    if (described(type) == given) return type.dtype;
  }
  const std::string bits = std::to_string(given.bits);
  const std::string name = "DLPack's type " + std::to_string(given.code) + " of " + bits + " bits";
  throw nb::type_error(("arrays of " + name + " are not supported").c_str());
}

Device device_from_dlpack(int type, int index) {
  if (type == nb::device::cpu::value || type == nb::device::cuda_host::value) return {};
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value) {
    return {"cuda", index};
  }
  throw nb::type_error("only arrays on the CPU or on a CUDA device are supported");
}

/// Copies all the memory that an array spans, and makes the copy the owner.
char* aligned_copy(const char* first, size_t item_bytes, Span<int64_t> sizes,
                   WrapOptions& options) {
  size_t extent = 1;
  for (size_t dim = 0; dim < sizes.size(); ++dim) extent += (sizes[dim] - 1) * options.strides[dim];
  const auto copy = std::make_shared<std::vector<char>>(first, first + extent * item_bytes);
  options.owner = copy;
  return copy->data();
}

template <typename Array>
Tensor wrap_array(Array array) {
  const Span<int64_t> sizes(array.shape_ptr(), array.ndim());
  const DType dtype = dtype_from_dlpack(array.dtype());
  WrapOptions options{.device = device_from_dlpack(array.device_type(), array.device_id())};
  auto* first = static_cast<char*>(const_cast<void*>(static_cast<const void*>(array.data())));
  std::vector<Value> reversed;
  if (array.size() > 0)
    options.strides.assign(array.stride_ptr(), array.stride_ptr() + sizes.size());
  for (size_t dim = 0; dim < options.strides.size(); ++dim) {
    int64_t& stride = options.strides[dim];
    if (stride >= 0) continue;
    first += stride * (sizes[dim] - 1) * static_cast<int64_t>(item_size(dtype));
    stride = -stride;
    reversed.emplace_back(dim);
  }
  options.owner = std::make_shared<Array>(array);
  const size_t alignment =
      item_size(dtype) / (array.dtype().code == uint8_t(Code::Complex) ? 2 : 1);
  if (options.device == Device() && array.size() > 0 &&
      reinterpret_cast<uintptr_t>(first) % alignment != 0) {
    first = aligned_copy(first, item_size(dtype), sizes, options);
  }
  const auto wrap = [&] {
    Tensor tensor = Tensor::wrap(first, dtype, sizes, std::move(options));
    // A tensor cannot run backwards, and any tensor can be written.
    if (!reversed.empty()) {
      return call_operator("aten::flip", {tensor, Value::list(reversed)}).as_tensor();
    }
    return Array::ReadOnly ? tensor.clone() : tensor;
  };
  if (options.device == Device()) return wrap();
  // The producer has ordered its work before this stream, so no other need be waited for.
  const CudaStreamScope scope(cuda_stream(array.device_id()), array.device_id());
  return released(wrap);
}

/// The GPU that an array says it is on.
std::optional<int> gpu_of(nb::handle array) {
  static const nb::handle name = PyUnicode_InternFromString("__dlpack_device__");
  const nb::object ask = nb::getattr(array, name, nb::handle());
  if (!ask.is_valid()) return std::nullopt;
  const nb::object place = ask();
  const int type = nb::cast<int>(nb::int_(place[0]));
  if (type != nb::device::cuda::value && type != nb::device::cuda_managed::value)
    return std::nullopt;
  return nb::cast<int>(place[1]);
}

/// Asked for here, so that the array's own reason for refusing reaches the user.
nb::object capsule_from(nb::handle export_method, std::optional<int> gpu) {
  static const nb::handle version_name = PyUnicode_InternFromString("max_version");
  static const nb::handle names = nb::make_tuple(version_name).release();
  static const nb::handle names_for_gpu = nb::make_tuple(version_name, "stream").release();
  static const nb::handle version = nb::make_tuple(1, 1).release();
  const nb::object stream = gpu ? dlpack_stream(*gpu) : nb::object();
  PyObject* const arguments[] = {version.ptr(), stream.ptr()};
  if (PyObject* capsule = PyObject_Vectorcall(export_method.ptr(), arguments, 0,
                                              (gpu ? names_for_gpu : names).ptr())) {
    return nb::steal(capsule);
  }
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) nb::raise_python_error();
  PyErr_Clear();
  return gpu ? export_method(nb::arg("stream") = stream) : export_method();
}

template <typename Framework>
nb::object export_as(const Tensor& tensor, nb::handle owner) {
  const auto* type =
      std::find_if(std::begin(kDlpackTypes), std::end(kDlpackTypes),
                   [dtype = tensor.dtype()](DlpackType each) { return each.dtype == dtype; });
  if (type == std::end(kDlpackTypes)) {
    const std::string name(to_string(tensor.dtype()));
    throw Error("a " + name + " tensor cannot be shared: convert it with " +
                (name[0] == 'q' ? ".dequantize()" : ".float()"));
  }
  const auto [device, index] = dlpack_device(tensor.device());
  const std::span<const int64_t> sizes = tensor.sizes();
  return nb::cast(nb::ndarray<Framework>(tensor.mutable_data(), sizes.size(),
                                         reinterpret_cast<const size_t*>(sizes.data()), owner,
                                         tensor.strides().data(), described(*type), device, index));
}

/// Holds the memory itself, which an operator such as `resize_` could take from the tensor.
nb::capsule keeper_of(const Tensor& tensor) {
  // A conjugated or negated view gets other memory when its data is first asked for.
  tensor.data();
  return {new Tensor(tensor.detach()),
          [](void* kept) noexcept { delete static_cast<Tensor*>(kept); }};
}

std::optional<Tensor> import_capsule(nb::handle export_method, std::optional<int> gpu = {}) {
  const nb::object capsule = capsule_from(export_method, gpu);
  if (nb::ndarray<> array; nb::try_cast(capsule, array, false)) return wrap_array(std::move(array));
  if (nb::ndarray<nb::ro> array; nb::try_cast(capsule, array, false)) {
    return wrap_array(std::move(array));
  }
  return std::nullopt;
}

nb::handle dlpack_name() {
  static const nb::handle name = PyUnicode_InternFromString("__dlpack__");
  return name;
}

/// PyTorch may negate or conjugate a view by a flag, of which DLPack knows nothing.
std::optional<Tensor> import_torch_tensor(nb::handle tensor) {
  const auto flipped = [](nb::handle stored, const char* again) -> std::optional<Tensor> {
    const std::optional<Tensor> plain = import_array(stored);
    return plain ? std::optional(call_operator(again, {*plain}).as_tensor()) : std::nullopt;
  };
  if (tensor.attr("is_neg")().is(Py_True))
    return flipped(tensor.attr("_neg_view")(), "aten::_neg_view");
  if (tensor.attr("is_conj")().is(Py_True)) return flipped(tensor.attr("conj")(), "aten::conj");
  // Its `__dlpack_device__` is written in Python, and would slow each call on the CPU.
  static const nb::handle is_cuda = PyUnicode_InternFromString("is_cuda");
  return import_capsule(
      tensor.attr(dlpack_name()),
      nb::getattr(tensor, is_cuda, Py_True).is(Py_True) ? gpu_of(tensor) : std::nullopt);
}

}  // namespace

std::optional<Tensor> import_array(nb::handle object) {
  static const nb::handle lazy_sign = PyUnicode_InternFromString("is_neg");
  const nb::object export_method = nb::getattr(object, dlpack_name(), nb::handle());
  if (export_method.is_valid() && nb::hasattr(object.type(), lazy_sign)) {
    return import_torch_tensor(object);
  }
  const bool is_buffer = PyObject_CheckBuffer(object.ptr()) != 0;
  if (export_method.is_valid()) {
    try {
      return import_capsule(export_method, gpu_of(object));
    } catch (const nb::python_error& error) {
      if (!is_buffer || !error.matches(PyExc_BufferError)) throw;
    }
  }
  if (!is_buffer) return std::nullopt;
  static const nb::handle as_array =
      nb::object(nb::module_::import_("rushlight._values").attr("exportable_array")).release();
  return import_capsule(as_array(object).attr(dlpack_name()));
}

nb::object export_dlpack(const Tensor& tensor) {
  return export_as<nb::array_api>(tensor, keeper_of(tensor));
}

nb::object export_numpy(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  if (tensor.device() != Device()) {
    throw nb::type_error(
        ("the tensor is on " + tensor.device().to_string() + ": call cpu() first").c_str());
  }
  if (dtype == DType::kBFloat16 || dtype == DType::kComplex32 ||
      to_string(dtype).starts_with("float8")) {
    throw nb::type_error(("NumPy has no " + std::string(to_string(dtype)) + ": convert with " +
                          (dtype == DType::kComplex32 ? ".cfloat()" : ".float()"))
                             .c_str());
  }
  return export_as<nb::numpy>(tensor, keeper_of(tensor));
}

std::pair<int, int> dlpack_device(Device device) {
  if (device == Device()) return {nb::device::cpu::value, 0};
  if (device.type() == "cuda") return {nb::device::cuda::value, device.index().value_or(0)};
  throw nb::buffer_error("a tensor on meta has no data");
}

}  // namespace rushlight::python
