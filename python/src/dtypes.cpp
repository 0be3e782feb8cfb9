#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <map>

#include "bindings.h"

// Dtypes and devices, as Python spells them.
namespace rushlight::python {
namespace {

using namespace nb::literals;
using DTypesByName = std::map<std::string, DType, std::less<>>;

std::string text_of(nb::handle object) { return nb::str(object).c_str(); }

const DTypesByName& dtypes_by_name() {
  static const DTypesByName names = [] {
    DTypesByName all;
    for (const DType dtype : kAllDTypes) all.emplace(to_string(dtype), dtype);
    return all;
  }();
  return names;
}

/// "float" and "int" are not among them, since NumPy and PyTorch read those differently.
std::optional<DType> dtype_named(std::string_view name) {
  static const DTypesByName aliases = {{"half", DType::kFloat16},
                                       {"double", DType::kFloat64},
                                       {"short", DType::kInt16},
                                       {"long", DType::kInt64}};
  for (const DTypesByName* names : {&dtypes_by_name(), &aliases}) {
    if (const auto found = names->find(name); found != names->end()) return found->second;
  }
  return std::nullopt;
}

nb::object is_same_device(Device self, nb::handle other) {
  const bool is_device = nb::isinstance<Device>(other) || type_name_of(other) == "torch.device";
  return is_device ? nb::bool_(self.to_string() == text_of(other)) : nb::borrow(Py_NotImplemented);
}

}  // namespace

std::optional<DType> dtype_in(nb::handle object) {
  if (nb::isinstance<DType>(object)) return nb::cast<DType>(object);
  if (object.is(nb::handle(&PyFloat_Type))) return DType::kFloat64;
  if (object.is(nb::handle(&PyLong_Type))) return DType::kInt64;
  if (object.is(nb::handle(&PyComplex_Type))) return DType::kComplex128;
  const std::string name =
      text_of(object.is_type() ? nb::object(object.attr("__name__")) : nb::borrow(object));
  return dtype_named(std::string_view(name).substr(name.rfind('.') + 1));
}

Device device_in(nb::handle object) {
  if (nb::isinstance<Device>(object)) return nb::cast<Device>(object);
  if (int index = 0; PyLong_CheckExact(object.ptr()) && nb::try_cast(object, index)) {
    return {"cuda", index};
  }
  return Device(text_of(object));
}

std::optional<DType> optional_dtype(nb::handle object) {
  if (object.is_none()) return std::nullopt;
  if (const std::optional<DType> dtype = dtype_in(object)) return dtype;
  throw nb::type_error((text_of(object) + " is not a dtype that rushlight has").c_str());
}

std::optional<Device> optional_device(nb::handle object) {
  return object.is_none() ? std::nullopt : std::optional(device_in(object));
}

void bind_dtypes_and_devices(nb::module_& module) {
  nb::enum_<DType> dtypes(module, "DType");
  for (const DType dtype : kAllDTypes) dtypes.value(std::string(to_string(dtype)).c_str(), dtype);
  dtypes.def_prop_ro("itemsize", item_size)
      .def(
          "__eq__", [](DType self, nb::handle other) { return dtype_in(other) == self; },
          "other"_a.none())
      .def(
          "__ne__", [](DType self, nb::handle other) { return dtype_in(other) != self; },
          "other"_a.none())
      .def_prop_ro(
          "is_floating_point",
          [](DType self) { return to_string(self).find("float") != std::string_view::npos; })
      .def_prop_ro("is_complex", [](DType self) { return to_string(self).starts_with("complex"); });
  module.def("dtype_of", optional_dtype);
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
      .def("__eq__", is_same_device, "other"_a.none())
      .def("__hash__", [](Device self) { return nb::hash(nb::cast(self.to_string())); })
      .def("__reduce__", [](Device self) {
        return nb::make_tuple(nb::type<Device>(), nb::make_tuple(self.to_string()));
      });
}

}  // namespace rushlight::python
