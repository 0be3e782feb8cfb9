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

nb::handle tensor_type;

nb::tuple tuple_of(std::span<const int64_t> numbers) {
  nb::tuple_builder items(numbers.size());
  for (const int64_t number : numbers) items.put(number);
  return items.commit();
}

nb::object moved(Self self, std::optional<Device> device, std::optional<DType> dtype = {},
                 bool copy = false) {
  return tensor_object(released([&] { return self.tensor.to(device, dtype, copy); }));
}

/// `first` may be a device, a dtype, or a tensor or an array that has both.
nb::object to(Self self, nb::handle first, nb::handle dtype, bool /*non_blocking*/, bool copy,
              nb::handle device, nb::handle memory_format) {
  // In `to(dtype, True)` the second is `non_blocking`.
  std::optional<DType> wanted =
      PyBool_Check(dtype.ptr()) != 0 ? std::nullopt : optional_dtype(dtype);
  std::optional<Device> place = optional_device(device);
  if (!first.is_type() && nb::hasattr(first, "__dlpack__")) {
    const Tensor other =
        tensor_from(nb::hasattr(first, "detach") ? first.attr("detach")() : nb::borrow(first));
    wanted = other.dtype();
    place = other.device();
  } else if (const std::optional<DType> named = dtype_in(first)) {
    wanted = named;
  } else if (!first.is_none()) {
    place = device_in(first);
  }
  if (memory_format.is_none()) return moved(self, place, wanted, copy);
  return run_operator("aten::to", {self.tensor, place.value_or(self.tensor.device()),
                                   wanted.value_or(self.tensor.dtype()), false, copy,
                                   memory_format_in(memory_format)});
}

nb::object to_list(Self self);

nb::object item(Self self) {
  // Script's ints cannot hold all of these.
  if (self.tensor.dtype() == DType::kUInt64 && self.tensor.numel() == 1) {
    nb::object number = to_list(self);
    while (PyList_Check(number.ptr()) != 0) number = nb::object(number[0]);
    return number;
  }
  const auto read = [&] { return self.tensor.item(); };
  return to_python(self.tensor.device() == Device() ? read() : released(read));
}

bool truth_of(Self self) {
  if (self.tensor.numel() != 1) {
    throw Error("a tensor of " + std::to_string(self.tensor.numel()) +
                " elements is neither true nor false. Use any() or all(), or `is None`");
  }
  return static_cast<bool>(nb::bool_(item(self)));
}

nb::object as_index(Self self) {
  // NumPy asks this first, and would read a mask of one element as a position.
  const bool is_mask = self.tensor.dtype() == DType::kBool && !self.tensor.sizes().empty();
  const nb::object number = self.tensor.numel() == 1 && !is_mask ? item(self) : nb::none();
  if (PyLong_Check(number.ptr()) == 0) {
    throw nb::type_error("only a tensor of one integer can stand for an int");
  }
  return checked(PyNumber_Long(number.ptr()));
}

/// Takes elements in row-major order from `next`, which it moves on.
template <typename Number, typename Element>
nb::object nested_lists(std::span<const int64_t> sizes, const Element*& next) {
  if (sizes.empty()) return nb::cast(static_cast<Number>(*next++));
  nb::list_builder list(static_cast<size_t>(sizes[0]));
  for (int64_t i = 0; i < sizes[0]; ++i) list.put(nested_lists<Number>(sizes.subspan(1), next));
  return list.commit();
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
    case DType::kQInt32:
      throw Error("a quantized tensor has no plain values: call dequantize() first");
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

nb::object to_dlpack(Self self, nb::handle stream, nb::handle max_version, nb::handle dl_device,
                     nb::handle copy) {
  const bool to_host = !dl_device.is_none() && dl_device.equal(nb::cast(dlpack_device(Device())));
  if (to_host && self.tensor.device() != Device() && copy.is(Py_False)) {
    throw nb::buffer_error("the tensor cannot reach the CPU without a copy");
  }
  const Tensor source = self.tensor.detach().to(to_host ? std::optional(Device()) : std::nullopt,
                                                {}, copy.is(Py_True));
  order_for_consumer(source, stream);
  return export_dlpack(source).attr("__dlpack__")("max_version"_a = max_version,
                                                  "dl_device"_a = dl_device);
}

/// Whether its dtype, shape, device and bytes say all about it.
bool is_plain(const Tensor& tensor) {
  const bool is_quantized = call_operator("prim::is_quantized", {tensor}).as_bool();
  return tensor.is_contiguous() && !tensor.requires_grad() && !is_quantized;
}

nb::tuple reduce(Self self) {
  const Tensor& tensor = self.tensor;
  if (!is_plain(tensor)) {
    // A view's copy leaves the rest of its storage behind.
    const std::string saved = released([&] {
      return Value(tensor.detach().clone().to(tensor.device().type() == "meta" ? tensor.device()
                                                                               : Device()))
          .save_bytes();
    });
    return nb::make_tuple(nb::module_::import_("rushlight._values").attr("rebuild_saved"),
                          nb::make_tuple(nb::bytes(saved.data(), saved.size()),
                                         tensor.device().to_string(), tensor.requires_grad()));
  }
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

/// All of them, or that of one dimension.
nb::object per_dimension(Span<int64_t> numbers, std::optional<int64_t> dim) {
  if (!dim) return tuple_of(numbers);
  const auto rank = static_cast<int64_t>(numbers.size());
  if (*dim < -rank || *dim >= rank) {
    throw nb::index_error(("a tensor of " + std::to_string(rank) + " dimensions has no dimension " +
                           std::to_string(*dim))
                              .c_str());
  }
  return nb::int_(numbers[*dim < 0 ? *dim + rank : *dim]);
}

/// The catalogue has these too, but they take less time than finding an operator does.
void bind_geometry(TensorClass& tensors) {
  tensors.def("dim", [](Self self) { return self.tensor.sizes().size(); })
      .def("numel", [](Self self) { return self.tensor.numel(); })
      .def(
          "size",
          [](Self self, std::optional<int64_t> dim) {
            return per_dimension(self.tensor.sizes(), dim);
          },
          "dim"_a = nb::none())
      .def(
          "stride",
          [](Self self, std::optional<int64_t> dim) {
            return per_dimension(self.tensor.strides(), dim);
          },
          "dim"_a = nb::none())
      .def(
          "is_contiguous",
          [](Self self, nb::handle format) {
            return format.is_none() ? nb::bool_(self.tensor.is_contiguous())
                                    : run_operator("aten::is_contiguous",
                                                   {self.tensor, memory_format_in(format)});
          },
          "memory_format"_a = nb::none())
      .def(
          "contiguous",
          [](Self self, nb::handle format) {
            if (format.is_none() && self.tensor.is_contiguous()) return tensor_object(self.tensor);
            return run_operator(
                "aten::contiguous", {self.tensor},
                {{"memory_format", format.is_none() ? 0 : memory_format_in(format)}});
          },
          "memory_format"_a = nb::none());
}

void bind_conversions(TensorClass& tensors) {
  constexpr std::pair<const char*, DType> kShorthands[] = {
      {"bool", DType::kBool},         {"byte", DType::kUInt8},        {"char", DType::kInt8},
      {"short", DType::kInt16},       {"int", DType::kInt32},         {"long", DType::kInt64},
      {"half", DType::kFloat16},      {"bfloat16", DType::kBFloat16}, {"float", DType::kFloat32},
      {"double", DType::kFloat64},    {"chalf", DType::kComplex32},   {"cfloat", DType::kComplex64},
      {"cdouble", DType::kComplex128}};
  for (const auto& [name, dtype] : kShorthands) {
    tensors.def(name, [wanted = dtype](Self self) { return moved(self, {}, wanted); });
  }
  tensors
      .def("to", to, "target"_a = nb::none(), "dtype"_a = nb::none(), "non_blocking"_a = false,
           "copy"_a = false, nb::kw_only(), "device"_a = nb::none(), "memory_format"_a = nb::none())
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
      .def(
          "numpy",
          [](Self self, bool force) {
            return export_numpy(force ? released([&] { return self.tensor.cpu(); }) : self.tensor);
          },
          nb::kw_only(), "force"_a = false)
      .def("tolist", to_list)
      .def("item", item)
      .def("__float__", [](Self self) { return nb::float_(item(self)); })
      .def("__int__", [](Self self) { return checked(PyNumber_Long(item(self).ptr())); })
      .def("__index__", as_index)
      .def("__bool__", truth_of);
}

void bind_gradients(nb::module_& module, TensorClass& tensors) {
  tensors
      .def_prop_rw(
          "requires_grad", [](Self self) { return self.tensor.requires_grad(); },
          [](Self self, bool wanted) { self.tensor.set_requires_grad(wanted); })
      .def(
          "requires_grad_",
          [](Self self, bool wanted) {
            return tensor_object(self.tensor.set_requires_grad(wanted));
          },
          "requires_grad"_a = true)
      .def("detach", [](Self self) { return tensor_object(self.tensor.detach()); })
      .def_prop_rw(
          "grad",
          [](Self self) {
            const std::optional<Tensor> gradient = self.tensor.grad();
            return gradient ? tensor_object(*gradient) : nb::none();
          },
          [](Self self, nb::handle gradient) {
            self.tensor.set_grad(gradient.is_none() ? std::nullopt
                                                    : std::optional(tensor_from(gradient)));
          },
          nb::for_setter(nb::arg("gradient").none()))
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
    const std::vector<Tensor> ends = tensors_from(outputs);
    const std::vector<Tensor> sources = tensors_from(inputs);
    const GradientOptions options{tensors_from(weights), retain_graph, create_graph};
    nb::list results;
    for (const Tensor& each : released([&] { return gradients(ends, sources, options); })) {
      results.append(tensor_object(each));
    }
    return results;
  });
}

}  // namespace

PythonTensor::~PythonTensor() { live_tensors().erase(tensor.identity()); }

Tensor tensor_from(nb::handle object) {
  const Value value = to_value(object);
  if (value.is_tensor()) return value.as_tensor();
  throw nb::type_error(("expected a tensor or an array, but got " + value.type_name()).c_str());
}

std::vector<Tensor> tensors_from(const nb::list& objects) {
  std::vector<Tensor> found;
  for (const nb::handle object : objects) found.push_back(tensor_from(object));
  return found;
}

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
  static const PyType_Slot slots[] = {{Py_tp_getattro, reinterpret_cast<void*>(tensor_attribute)},
                                      {}};
  TensorClass tensors(module, "Tensor", nb::is_final(), nb::is_weak_referenceable(),
                      nb::type_slots(slots));
  tensor_type = tensors;
  tensors.def_prop_ro("shape", [](Self self) { return tuple_of(self.tensor.sizes()); })
      .def_prop_ro("ndim", [](Self self) { return self.tensor.sizes().size(); })
      .def_prop_ro("dtype", [](Self self) { return self.tensor.dtype(); })
      .def_prop_ro("device", [](Self self) { return self.tensor.device(); })
      .def_prop_ro("is_cuda", [](Self self) { return self.tensor.device().type() == "cuda"; })
      .def("data_ptr",
           [](Self self) {
             if (self.tensor.device().type() == "meta") return uintptr_t{0};
             return reinterpret_cast<uintptr_t>(self.tensor.mutable_data());
           })
      .def("__repr__",
           [](Self self) { return released([&] { return Value(self.tensor).to_string(); }); })
      .def("__array__", to_array, "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", [](Self self) { return dlpack_device(self.tensor.device()); })
      .def("__reduce__", reduce);
  module.def("from_dlpack", [](nb::handle array) { return tensor_object(tensor_from(array)); });
  module.def("tensor_from_bytes", from_bytes);
  module.def("load_saved", [](const nb::bytes& saved) {
    return to_python(Value::load_bytes(saved.data(), saved.size()));
  });
  nb::class_<DeepCopier>(module, "DeepCopier")
      .def(nb::init())
      .def("copy", [](DeepCopier& copier, Self given) {
        return tensor_object(released([&] { return copier.copy(given.tensor); }));
      });
  bind_geometry(tensors);
  bind_conversions(tensors);
  bind_gradients(module, tensors);
  bind_arithmetic(tensors);
  bind_indexing(tensors);
}

}  // namespace rushlight::python
