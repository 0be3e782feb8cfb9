#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <thread>

#include "bindings.h"

namespace rushlight::python {
namespace {

struct ThreadSettings {
  double time_limit;
  bool has_no_grad;
  /// What a Python operator raised, until the call that it failed gets back to Python.
  std::exception_ptr* operator_failure;
};

constinit thread_local ThreadSettings settings{};

unsigned long main_thread = 0;

void track_main_thread() {
  const nb::object thread = nb::module_::import_("threading").attr("main_thread")();
  main_thread = nb::cast<unsigned long>(thread.attr("ident"));
  // In a child, the thread that forked is the main one.
  nb::module_::import_("os").attr("register_at_fork")(
      nb::arg("after_in_child") =
          nb::cpp_function([] { main_thread = PyThread_get_thread_ident(); }));
}

struct Inputs {
  /// `by_name` may be null.
  Inputs(nb::handle by_position, nb::handle by_name) {
    const auto items = nb::borrow<nb::tuple>(by_position);
    arguments.reserve(items.size());
    for (const nb::handle each : items) arguments.push_back(to_value(each));
    if (!by_name.is_valid()) return;
    for (const auto [name, each] : nb::borrow<nb::dict>(by_name)) {
      keywords.push_back({nb::str(name).c_str(), to_value(each)});
    }
  }

  Values arguments;
  std::vector<Keyword> keywords;
};

// A small model's weights push the interpreter out of the cache, so that each step on the way to it
// counts. These two are type slots, which Python reaches without looking up `__call__`.

PyObject* call_method(PyObject* self, PyObject* by_position, PyObject* by_name) noexcept {
  try {
    if (!nb::inst_ready(self)) throw nb::type_error("the method belongs to no model");
    const Method& method = *nb::inst_ptr<Method>(self);
    const Inputs inputs(by_position, by_name);
    const Value result = released([&] { return method.call(inputs.arguments, inputs.keywords); });
    return to_python(result).release().ptr();
  } catch (const std::exception&) {
    return raise_in_python();
  }
}

PyObject* call_forward(PyObject* self, PyObject* by_position, PyObject* by_name) noexcept {
  static PyObject* const name = PyUnicode_InternFromString("_call");
  const nb::object forward = nb::steal(PyObject_GetAttr(self, name));
  return forward.is_valid() ? PyObject_Call(forward.ptr(), by_position, by_name) : nullptr;
}

nb::object caller_class() {
  static PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(call_forward)}, {}};
  static PyType_Spec spec{"rushlight._native.Caller", 0, 0, Py_TPFLAGS_BASETYPE, slots};
  return nb::steal(PyType_FromSpec(&spec));
}

Value run_python_operator(nb::handle function, Span<Value> arguments) {
  const nb::gil_scoped_acquire gil;
  // What the function itself asks of rushlight is in the grad mode of the call that reached it.
  struct Restorer {
    ~Restorer() { settings.has_no_grad = outer; }
    bool outer;
  } const restorer{std::exchange(settings.has_no_grad, !GradMode::is_enabled())};
  try {
    nb::list objects;
    for (const Value& argument : arguments) objects.append(to_python(argument));
    return to_value(function(*objects));
  } catch (const nb::python_error& error) {
    const std::string text =
        std::string(nb::type_name(error.type()).c_str()) + ": " + nb::str(error.value()).c_str();
    if (error.matches(PyExc_Exception)) throw Error(text);
    // KeyboardInterrupt and SystemExit are no errors of the model, and go on as they are.
    if (settings.operator_failure != nullptr) *settings.operator_failure = std::current_exception();
    throw LimitError(text);
  }
}

}  // namespace

PyObject* raise_in_python() noexcept {
  const std::exception_ptr thrown = std::current_exception();
  return PyObject_CallNoArgs(nb::cpp_function([&] { std::rethrow_exception(thrown); }).ptr());
}

Released::Released()
    : outer_signal_(std::exchange(settings.operator_failure, &signal_)),
      limit_(settings.time_limit),
      grad_mode_(!settings.has_no_grad),
      interruptible_([this] { return run_signal_handlers(); }),
      thread_(PyEval_SaveThread()) {}

Released::~Released() {
  settings.operator_failure = outer_signal_;
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // The interpreter has ended, and wants this daemon thread gone. Unwinding it would abort.
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

bool Released::run_signal_handlers() {
  // Only the main thread has any, so the others need not wait for the GIL.
  if (PyThread_get_thread_ident() != main_thread) return false;
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() == 0) return false;
  signal_ = std::make_exception_ptr(nb::python_error());
  return true;
}

void bind_calls(nb::module_& module) {
  track_main_thread();
  static const PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(call_method)}, {}};
  module.attr("Caller") = caller_class();
  nb::class_<Method>(module, "Method", nb::is_final(), nb::type_slots(slots))
      .def_prop_ro("signature", &Method::signature)
      .def("__repr__", [](const Method& method) { return "<method " + method.signature() + ">"; });
  module.def("call_operator",
             [](std::string_view name, const nb::args& by_position, const nb::kwargs& by_name) {
               const Inputs inputs(by_position, by_name);
               return run_operator(name, inputs.arguments, inputs.keywords);
             });
  module.def("register_operator", [](std::string_view schema, const nb::callable& function) {
    const nb::handle kept = function;
    register_operator(
        schema, [kept](Span<Value> arguments) { return run_python_operator(kept, arguments); });
    kept.inc_ref();
  });
  module.def("load_library", load_library);
  // These two return the setting that they replace.
  module.def("exchange_time_limit",
             [](double seconds) { return std::exchange(settings.time_limit, seconds); });
  module.def("exchange_no_grad", [](bool on) { return std::exchange(settings.has_no_grad, on); });
  module.def("version", version);
  module.def("set_thread_count", set_thread_count);
  module.def("thread_count", thread_count);
  module.def("set_memory_limit", set_memory_limit);
  module.def("cuda_device_count", cuda_device_count);
}

}  // namespace rushlight::python
