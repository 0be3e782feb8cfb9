#include <nanobind/stl/complex.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <unordered_map>

#include "bindings.h"

namespace rushlight::python {
namespace {

using namespace nb::literals;

/// By the identities of their tensors. The GIL guards it.
std::unordered_map<const void*, PyObject*>& live_tensors() {
  static auto* const objects = new std::unordered_map<const void*, PyObject*>;
  return *objects;
}

/// What a Python tensor holds. It has no constructor in Python, so each is in `live_tensors`.
struct PythonTensor {
  explicit PythonTensor(Tensor held) : tensor(std::move(held)) {}
  PythonTensor(const PythonTensor&) = delete;
  ~PythonTensor() { live_tensors().erase(tensor.identity()); }

  const Tensor tensor;
};

using Self = const PythonTensor&;

nb::handle tensor_type;

nb::tuple tuple_of(std::span<const int64_t> numbers) {
  nb::list items;
  for (const int64_t number : numbers) items.append(number);
  return nb::tuple(items);
}

Tensor tensor_from(nb::handle object) {
  const Value value = to_value(object);
  if (value.is_tensor()) return value.as_tensor();
  throw nb::type_error(("expected a tensor or an array, but got " + value.type_name()).c_str());
}

nb::object moved(Self self, std::optional<Device> device, std::optional<DType> dtype = {},
                 bool copy = false) {
  return tensor_object(released([&] { return self.tensor.to(device, dtype, copy); }));
}

/// `first` may be a device, a dtype, or a tensor that has both.
nb::object to(Self self, nb::handle first, nb::handle dtype, nb::handle device, bool, bool copy) {
  if (const Tensor* other = tensor_in(first)) {
    return moved(self, other->device(), other->dtype(), copy);
  }
  if (const std::optional<DType> named = dtype_in(first)) {
    return moved(self, optional_device(device), named, copy);
  }
  return moved(self, optional_device(first.is_none() ? device : first), optional_dtype(dtype),
               copy);
}

nb::object item(Self self) {
  const auto read = [&] { return self.tensor.item(); };
  return to_python(self.tensor.device() == Device() ? read() : released(read));
}

/// Takes elements in row-major order from `next`, which it moves on.
template <typename Number, typename Element>
nb::object nested_lists(std::span<const int64_t> sizes, const Element*& next) {
  if (sizes.empty()) return nb::cast(static_cast<Number>(*next++));
  nb::object list = nb::steal(PyList_New(sizes[0]));
  if (!list.is_valid()) nb::raise_python_error();
  for (int64_t i = 0; i < sizes[0]; ++i) {
    PyList_SET_ITEM(list.ptr(), i, nested_lists<Number>(sizes.subspan(1), next).release().ptr());
  }
  return list;
}

template <typename Number, typename Element = Number>
nb::object list_of(const Tensor& tensor) {
  const Tensor values =
      released([&] { return tensor.detach().to(Device(), dtype_of<Element>()).contiguous(); });
  const Element* next = values.data<Element>();
  return nested_lists<Number>(values.sizes(), next);
}

nb::object to_list(Self self) {
  switch (self.tensor.dtype()) {
    case DType::kUInt64: return list_of<uint64_t>(self.tensor);
    case DType::kFloat8E5M2:
    case DType::kFloat8E4M3FN:
    case DType::kFloat8E5M2FNUZ:
    case DType::kFloat8E4M3FNUZ:
    case DType::kFloat8E8M0FNU:
    case DType::kFloat32: return list_of<float>(self.tensor);
    case DType::kFloat16:
    case DType::kBFloat16:
    case DType::kFloat64: return list_of<double>(self.tensor);
    case DType::kComplex32:
    case DType::kComplex64:
    case DType::kComplex128: return list_of<std::complex<double>>(self.tensor);
    case DType::kBool: return list_of<bool, uint8_t>(self.tensor);
    case DType::kQInt8:
    case DType::kQUInt8:
    case DType::kQInt32: throw Error("a quantized tensor must be dequantized first");
    default: return list_of<int64_t>(self.tensor);
  }
}

nb::object to_array(Self self, nb::handle dtype, nb::handle copy) {
  // A copy is made first, so that a weight that is only looked at stays frozen.
  const bool copies = copy.is(Py_True) && self.tensor.device() == Device();
  const nb::object array = export_numpy(copies ? self.tensor.detach().clone() : self.tensor);
  return nb::module_::import_("numpy").attr("asarray")(
      array, dtype, "copy"_a = copy.is(Py_False) ? copy : nb::none());
}

nb::object to_dlpack(Self self, nb::handle /*stream*/, nb::handle max_version, nb::handle dl_device,
                     nb::handle copy) {
  // No work on the tensor is ever pending, so the consumer's stream has nothing to wait for.
  const bool to_host = !dl_device.is_none() && dl_device.equal(nb::cast(dlpack_device(Device())));
  if (to_host && self.tensor.device() != Device() && copy.is(Py_False)) {
    throw nb::buffer_error("the tensor cannot reach the CPU without a copy");
  }
  const Tensor source = self.tensor.detach().to(to_host ? std::optional(Device()) : std::nullopt,
                                                {}, copy.is(Py_True));
  return export_dlpack(source).attr("__dlpack__")("max_version"_a = max_version,
                                                  "dl_device"_a = dl_device);
}

/// Its dtype, shape, device and bytes.
nb::tuple reduce(Self self) {
  const Tensor& tensor = self.tensor;
  std::string bytes;
  if (tensor.device().type() != "meta") {
    bytes.resize(tensor.numel() * item_size(tensor.dtype()));
    released([&] { tensor.read(bytes.data(), bytes.size()); });
  }
  return nb::make_tuple(
      nb::module_::import_("rushlight._values").attr("rebuild_tensor"),
      nb::make_tuple(to_string(tensor.dtype()), tuple_of(tensor.sizes()),
                     tensor.device().to_string(), nb::bytes(bytes.data(), bytes.size())));
}

nb::object from_bytes(nb::handle dtype, const nb::tuple& shape, nb::handle device,
                      const nb::bytes& bytes) {
  std::vector<int64_t> sizes;
  for (const nb::handle size : shape) sizes.push_back(nb::cast<int64_t>(size));
  const Tensor form = Tensor::without_data(optional_dtype(dtype).value(), sizes);
  if (device_in(device) == form.device()) return tensor_object(form);
  if (bytes.size() != form.numel() * item_size(form.dtype())) {
    throw Error("the bytes do not fit the tensor's shape");
  }
  return tensor_object(Tensor::copy_of(bytes.data(), form.dtype(), sizes).to(device_in(device)));
}

void bind_dtypes_and_devices(nb::module_& module) {
  nb::enum_<DType> dtypes(module, "DType");
  for (const DType dtype : kAllDTypes) dtypes.value(std::string(to_string(dtype)).c_str(), dtype);
  nb::class_<Device>(module, "Device")
      .def(
          "__init__",
          [](Device* self, nb::handle name, std::optional<int> index) {
            new (self) Device(index ? Device(nb::str(name).c_str(), *index) : device_in(name));
          },
          "name"_a, "index"_a = nb::none())
      .def_prop_ro("type", &Device::type)
      .def_prop_ro("index", &Device::index)
      .def("__str__", &Device::to_string)
      .def("__repr__", [](Device self) { return "Device('" + self.to_string() + "')"; })
      .def(
          "__eq__", [](Device self, Device other) { return self == other; }, nb::is_operator())
      .def("__hash__", [](Device self) { return nb::hash(nb::cast(self.to_string())); })
      .def("__reduce__", [](Device self) {
        return nb::make_tuple(nb::type<Device>(), nb::make_tuple(self.to_string()));
      });
}

void bind_gradients(nb::module_& module, nb::class_<PythonTensor>& tensors) {
  tensors.def_prop_ro("requires_grad", [](Self self) { return self.tensor.requires_grad(); })
      .def(
          "requires_grad_",
          [](Self self, bool wanted) {
            return tensor_object(self.tensor.set_requires_grad(wanted));
          },
          "requires_grad"_a = true)
      .def("detach", [](Self self) { return tensor_object(self.tensor.detach()); })
      .def_prop_ro("grad",
                   [](Self self) {
                     const std::optional<Tensor> gradient = self.tensor.grad();
                     return gradient ? tensor_object(*gradient) : nb::none();
                   })
      .def(
          "backward",
          [](Self self, nb::handle gradient, bool retain_graph, bool create_graph) {
            const auto given =
                gradient.is_none() ? std::nullopt : std::optional(tensor_from(gradient));
            released([&] { self.tensor.backward(given, retain_graph, create_graph); });
          },
          "gradient"_a = nb::none(), "retain_graph"_a = false, "create_graph"_a = false);
  module.def("gradients", [](const nb::list& outputs, const nb::list& inputs,
                             const nb::list& weights, bool retain_graph, bool create_graph) {
    const auto tensors_in = [](const nb::list& objects) {
      std::vector<Tensor> found;
      for (const nb::handle object : objects) found.push_back(tensor_from(object));
      return found;
    };
    const std::vector<Tensor> ends = tensors_in(outputs);
    const std::vector<Tensor> sources = tensors_in(inputs);
    const GradientOptions options{tensors_in(weights), retain_graph, create_graph};
    nb::list results;
    for (const Tensor& each : released([&] { return gradients(ends, sources, options); })) {
      results.append(tensor_object(each));
    }
    return results;
  });
}

}  // namespace

nb::object tensor_object(const Tensor& tensor) {
  if (const auto found = live_tensors().find(tensor.identity()); found != live_tensors().end()) {
    return nb::borrow(found->second);
  }
  nb::object object = nb::inst_alloc(tensor_type);
  new (nb::inst_ptr<PythonTensor>(object)) PythonTensor(tensor);
  nb::inst_mark_ready(object);
  live_tensors()[tensor.identity()] = object.ptr();
  return object;
}

const Tensor* tensor_in(nb::handle object) {
  if (!object.type().is(tensor_type) || !nb::inst_ready(object)) return nullptr;
  return &nb::inst_ptr<PythonTensor>(object)->tensor;
}

void bind_tensors(nb::module_& module) {
  bind_dtypes_and_devices(module);
  nb::class_<PythonTensor> tensors(module, "Tensor", nb::is_final());
  tensor_type = tensors;
  tensors.def_prop_ro("shape", [](Self self) { return tuple_of(self.tensor.sizes()); })
      .def_prop_ro("ndim", [](Self self) { return self.tensor.sizes().size(); })
      .def_prop_ro("dtype", [](Self self) { return self.tensor.dtype(); })
      .def_prop_ro("device", [](Self self) { return self.tensor.device(); })
      .def_prop_ro("is_cuda", [](Self self) { return self.tensor.device().type() == "cuda"; })
      .def("stride", [](Self self) { return tuple_of(self.tensor.strides()); })
      .def("numel", [](Self self) { return self.tensor.numel(); })
      .def("is_contiguous", [](Self self) { return self.tensor.is_contiguous(); })
      .def("data_ptr",
           [](Self self) {
             if (self.tensor.device().type() == "meta") return uintptr_t{0};
             return reinterpret_cast<uintptr_t>(self.tensor.mutable_data());
           })
      .def("to", to, "target"_a = nb::none(), "dtype"_a = nb::none(), nb::kw_only(),
           "device"_a = nb::none(), "non_blocking"_a = false, "copy"_a = false)
      .def("cpu", [](Self self) { return moved(self, Device()); })
      .def(
          "cuda",
          [](Self self, nb::handle device, bool) {
            const Device wanted = optional_device(device).value_or(Device("cuda"));
            if (wanted.type() != "cuda")
              throw Error("cuda() needs a cuda device, but got " + wanted.to_string());
            return moved(self, wanted);
          },
          "device"_a = nb::none(), "non_blocking"_a = false)
      .def("clone", [](Self self) { return moved(self, {}, {}, true); })
      .def("contiguous",
           [](Self self) {
             return tensor_object(released([&] { return self.tensor.contiguous(); }));
           })
      .def("numpy", [](Self self) { return export_numpy(self.tensor); })
      .def("tolist", to_list)
      .def("item", item)
      .def("__float__", [](Self self) { return nb::float_(item(self)); })
      .def("__int__", [](Self self) { return nb::int_(item(self)); })
      .def("__bool__", [](Self self) { return nb::bool_(item(self)); })
      .def("__repr__",
           [](Self self) { return released([&] { return Value(self.tensor).to_string(); }); })
      .def("__array__", to_array, "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", [](Self self) { return dlpack_device(self.tensor.device()); })
      .def("__reduce__", reduce);
  module.def("from_dlpack", [](nb::handle array) { return tensor_object(tensor_from(array)); });
  module.def("tensor_from_bytes", from_bytes);
  bind_gradients(module, tensors);
}

}  // namespace rushlight::python
