#include "bindings.h"

NB_MODULE(_native, module) {
  // Operators that Python registers live as long as the process, with all that they refer to.
  nanobind::set_leak_warnings(false);
  const nanobind::exception<rushlight::Error> error(module, "Error", PyExc_RuntimeError);
  const nanobind::exception<rushlight::LimitError> limit(module, "LimitError", error);
  // A message may quote a damaged file, which the translators above could not decode.
  nanobind::register_exception_translator(
      [](const std::exception_ptr& thrown, void* payload) {
        try {
          std::rethrow_exception(thrown);
        } catch (const rushlight::Error& failure) {
          const bool is_limit = dynamic_cast<const rushlight::LimitError*>(&failure) != nullptr;
          const nanobind::object type = nanobind::handle(static_cast<PyObject*>(payload))
                                            .attr(is_limit ? "LimitError" : "Error");
          PyErr_Format(type.ptr(), "%s", failure.what());
        }
      },
      module.ptr());
  error.attr("__module__") = "rushlight";
  limit.attr("__module__") = "rushlight";
  rushlight::python::bind_dtypes_and_devices(module);
  rushlight::python::bind_tensors(module);
  rushlight::python::bind_operators(module);
  rushlight::python::bind_calls(module);
  rushlight::python::bind_models(module);
  rushlight::python::bind_streams(module);
}
