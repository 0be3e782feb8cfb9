#include <nanobind/stl/complex.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"

namespace rushlight::python {
namespace {

/// Counts towards Python's limit on recursion, which a list that holds itself would pass.
class Deeper {
 public:
  Deeper() {
    if (Py_EnterRecursiveCall(" while converting a value") != 0) nb::raise_python_error();
  }
  Deeper(const Deeper&) = delete;
  ~Deeper() { Py_LeaveRecursiveCall(); }
};

struct NumpyTypes {
  nb::handle array;
  nb::handle scalar;
};

/// Null until the program has imported NumPy, as it must before it can pass an object of NumPy's.
const NumpyTypes& numpy_types() {
  static NumpyTypes types;
  if (types.array.is_valid()) return types;
  static const nb::handle name = PyUnicode_InternFromString("numpy");
  if (const nb::handle numpy = PyDict_GetItem(PyImport_GetModuleDict(), name.ptr())) {
    // Another thread may be in the middle of importing it.
    nb::object array = nb::getattr(numpy, "ndarray", {});
    nb::object scalar = nb::getattr(numpy, "generic", {});
    if (array.is_valid() && scalar.is_valid()) types = {array.release(), scalar.release()};
  }
  return types;
}

bool is_numpy_array(nb::handle object) { return object.type().is(numpy_types().array); }

Value container_value(nb::handle object) {
  const Deeper deeper;
  if (PyDict_Check(object.ptr()) != 0) {
    std::vector<std::pair<Value, Value>> entries;
    for (const nb::handle entry : object.attr("items")()) {
      entries.emplace_back(to_value(entry[0]), to_value(entry[1]));
    }
    return Value::dict(entries);
  }
  Values items;
  items.reserve(nb::len(object));
  for (const nb::handle item : object) items.push_back(to_value(item));
  return PyList_Check(object.ptr()) != 0 ? Value::list(items) : Value::tuple(items);
}

nb::object values_function(const char* name) {
  return nb::module_::import_("rushlight._values").attr(name);
}

/// DLPack cannot carry PyTorch's sparse tensors, so they come in parts.
Value exported_value(nb::handle object) {
  try {
    if (const std::optional<Tensor> tensor = import_array(object)) return *tensor;
  } catch (const std::exception&) {
    const nb::object sparse = values_function("sparse_from_pytorch")(object);
    if (sparse.is_none()) throw;
    return to_value(sparse);
  }
  throw nb::type_error("the array's __dlpack__ gave nothing that can be read");
}

Value unusual_value(nb::handle object) {
  if (PyComplex_Check(object.ptr()) != 0) return nb::cast<std::complex<double>>(object);
  if (nb::isinstance<Value>(object)) return nb::cast<const Value&>(object);
  if (nb::isinstance<DType>(object)) return nb::cast<DType>(object);
  const std::string type = type_name_of(object);
  if (nb::isinstance<Device>(object) || type == "torch.device") return device_in(object);
  if (type == "torch.dtype" || type.starts_with("numpy.dtypes.")) return *optional_dtype(object);
  if (type == "torch.layout") return to_value(values_function("layout_named")(object));
  if (type == "torch.memory_format") return memory_format_in(object);
  if (const auto dtype = object.is_type() ? dtype_in(object) : std::nullopt) return *dtype;
  const Deeper deeper;
  if (nb::isinstance(object, nb::module_::import_("enum").attr("Enum"))) {
    return to_value(object.attr("value"));
  }
  if (is_numpy_number(object)) {
    // A long double's item is itself.
    const nb::object number = object.attr("item")();
    if (!is_numpy_number(number)) return to_value(number);
  }
  if (const std::optional<Tensor> tensor = import_array(object)) return *tensor;
  throw nb::type_error(("TorchScript has no type for " + type).c_str());
}

nb::object sequence_object(const Value& value) {
  nb::list items;
  for (const Value& item : value.items()) items.append(to_python(item));
  if (value.kind() == Value::Kind::kList) return items;
  const std::vector<std::string> fields = value.field_names();
  if (fields.empty()) return nb::tuple(items);
  static const nb::handle make = values_function("named_tuple").release();
  return make(value.type_name(), nb::tuple(nb::cast(fields)), items);
}

}  // namespace

std::string type_name_of(nb::handle object) {
  const nb::handle type = object.type();
  const std::string module = nb::str(nb::getattr(type, "__module__", nb::none())).c_str();
  const std::string name = nb::str(type.attr("__name__")).c_str();
  return module == "builtins" ? name : module + "." + name;
}

bool is_numpy_number(nb::handle object) {
  auto* const scalar = reinterpret_cast<PyTypeObject*>(numpy_types().scalar.ptr());
  return scalar != nullptr && PyType_IsSubtype(Py_TYPE(object.ptr()), scalar) != 0;
}

nb::object checked(PyObject* result) {
  if (result == nullptr) nb::raise_python_error();
  return nb::steal(result);
}

Value to_value(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (const Tensor* tensor = tensor_in(object)) return *tensor;
  if (is_numpy_array(object)) {
    if (const std::optional<Tensor> tensor = wrap_plain_array(object)) return *tensor;
  }
  if (object.is_none()) return {};
  if (PyBool_Check(raw) != 0) return raw == Py_True;
  if (PyLong_Check(raw) != 0) {
    const int64_t number = PyLong_AsLongLong(raw);
    if (number == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
    return number;
  }
  if (PyFloat_Check(raw) != 0) return PyFloat_AsDouble(raw);
  if (PyUnicode_Check(raw) != 0) {
    return to_value(checked(PyUnicode_AsEncodedString(raw, "utf-8", "surrogateescape")));
  }
  if (PyBytes_Check(raw) != 0) return std::string(PyBytes_AsString(raw), PyBytes_Size(raw));
  if (PyList_Check(raw) != 0 || PyTuple_Check(raw) != 0 || PyDict_Check(raw) != 0) {
    return container_value(object);
  }
  static const nb::handle dlpack = PyUnicode_InternFromString("__dlpack__");
  if (nb::hasattr(object.type(), dlpack) && !is_numpy_number(object)) return exported_value(object);
  return unusual_value(object);
}

nb::object to_python(const Value& value) {
  using Kind = Value::Kind;
  switch (value.kind()) {
    case Kind::kTensor: return tensor_object(value.as_tensor());
    case Kind::kNone: return nb::none();
    case Kind::kBool: return nb::bool_(value.as_bool());
    case Kind::kInt: return nb::int_(value.as_int());
    case Kind::kFloat: return nb::float_(value.as_float());
    case Kind::kComplex: return nb::cast(value.as_complex());
    case Kind::kDevice: return nb::cast(value.as_device());
    case Kind::kString: {
      const std::string& text = value.as_string();
      return checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                          "surrogateescape"));
    }
    case Kind::kObject:
    case Kind::kModule: return nb::cast(value);
    default: break;
  }
  const Deeper deeper;
  if (value.is_sequence()) return sequence_object(value);
  if (value.kind() != Kind::kDict) return to_python(value.contents());
  nb::dict dict;
  for (const auto& [key, item] : value.entries()) dict[to_python(key)] = to_python(item);
  return dict;
}

}  // namespace rushlight::python
