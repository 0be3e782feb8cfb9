#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <map>

#include "bindings.h"

// Makes any operator of the catalogue a method of tensors, or a function, when it is first named.
namespace rushlight::python {
namespace {

using Keywords = std::vector<Keyword, PoolAllocator<Keyword>>;

/// What NumPy calls the arguments, which PyTorch takes too.
std::string_view own_keyword(std::string_view given) {
  return given == "axis" ? "dim" : given == "keepdims" ? "keepdim" : given;
}

/// What the overloads of an operator have at one position, or under one name. Python is less strict
/// than script, which has ints for dtypes and takes no int for a float.
class Parameter {
 public:
  void learn(const OperatorArgument& argument) {
    const auto has = [&](std::string_view type) {
      return argument.type.find(type) != std::string::npos;
    };
    is_dtype_ |= argument.name.ends_with("dtype");
    is_memory_format_ |= argument.name == "memory_format";
    takes_none_ |= has("Optional");
    takes_float_ |= has("float");
    takes_int_ |= has("int") || has("number");
    is_operand_ |=
        (argument.name == "other" || argument.name == "self" || argument.name == "exponent") &&
        has("Tensor");
  }

  /// Otherwise None, given by name, asks for the default.
  bool takes_none() const { return takes_none_; }

  Value read(nb::handle object) const {
    if (PyUnicode_Check(object.ptr()) != 0 && is_dtype_) return *optional_dtype(object);
    if (PyUnicode_Check(object.ptr()) != 0 && is_memory_format_) return memory_format_in(object);
    Value value = to_value(object);
    if (takes_float_ && !takes_int_) return with_floats(value);
    return is_operand_ ? as_operand(std::move(value)) : value;
  }

 private:
  static Value with_floats(const Value& value) {
    if (value.kind() == Value::Kind::kInt) return static_cast<double>(value.as_int());
    if (!value.is_sequence()) return value;
    std::vector<Value> items = value.items();
    for (Value& item : items) item = with_floats(item);
    return Value::list(items);
  }

  bool is_dtype_ = false;
  bool is_memory_format_ = false;
  bool takes_none_ = false;
  bool takes_float_ = false;
  bool takes_int_ = false;
  bool is_operand_ = false;
};

/// Where the tensor before the dot goes: `x.where(mask, y)` is `where(mask, x, y)`.
std::optional<size_t> receiver_among(const std::vector<OperatorOverload>& overloads) {
  std::optional<size_t> first;
  for (const OperatorOverload& overload : overloads) {
    for (size_t i = 0; i < overload.arguments.size(); ++i) {
      const OperatorArgument& argument = overload.arguments[i];
      if (argument.name == "self" && argument.type == "Tensor")
        first = std::min(first.value_or(i), i);
    }
  }
  const auto starts_with_tensor = [](const OperatorOverload& each) {
    return !each.arguments.empty() && each.arguments[0].type == "Tensor";
  };
  return !first && std::ranges::any_of(overloads, starts_with_tensor) ? 0 : first;
}

/// With the names that Python has for the results, where the catalogue has others or none.
std::vector<OperatorOverload> python_overloads(std::string_view name) {
  constexpr std::string_view kNames[][3] = {
      {"aten::histogram", "hist", "bin_edges"},
      {"aten::histogramdd", "hist", "bin_edges"},
      {"aten::linalg_eigh", "eigenvalues", "eigenvectors"},
      {"aten::triangular_solve", "solution", "cloned_coefficient"}};
  std::vector<OperatorOverload> overloads = operator_overloads(name);
  for (const auto& names : kNames) {
    if (names[0] != name) continue;
    for (OperatorOverload& each : overloads) {
      // One that is written in TorchScript has a tuple for its only result.
      if (each.results.size() == 1) each.results.assign(2, {.name = "", .type = "Tensor"});
      for (size_t i = 0; i < 2; ++i) each.results[i].name = names[i + 1];
    }
  }
  return overloads;
}

/// An operator as Python calls it. It lives as long as the process.
class PythonOperator {
 public:
  /// A `receiver` makes it a method.
  PythonOperator(std::string name, const std::vector<OperatorOverload>& overloads,
                 std::optional<size_t> receiver)
      : name_(std::move(name)), receiver_(receiver) {
    for (const OperatorOverload& overload : overloads) learn(overload);
    definition_ = {short_name(), reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(enter)),
                   METH_FASTCALL | METH_KEYWORDS, signatures_.c_str()};
  }

  nb::object function() { return checked(PyCFunction_New(&definition_, nb::capsule(this).ptr())); }

 private:
  const char* short_name() const { return name_.c_str() + name_.rfind(':') + 1; }

  void learn(const OperatorOverload& overload) {
    signatures_ += overload.signature + "\n";
    for (size_t i = 0; i < overload.arguments.size(); ++i) {
      const OperatorArgument& argument = overload.arguments[i];
      by_name_[argument.name].learn(argument);
      if (argument.is_keyword_only) continue;
      by_position_.resize(std::max(by_position_.size(), i + 1));
      by_position_[i].learn(argument);
    }
    if (fields_.empty() && overload.results.size() > 1 && !overload.results[0].name.empty()) {
      for (const OperatorArgument& result : overload.results) fields_.push_back(result.name);
    }
  }

  static PyObject* enter(PyObject* capsule, PyObject* const* given, Py_ssize_t count,
                         PyObject* names) noexcept {
    try {
      auto& self = *static_cast<PythonOperator*>(PyCapsule_GetPointer(capsule, nullptr));
      return self.call({given, static_cast<size_t>(count)}, names).release().ptr();
    } catch (const std::exception&) {
      return raise_in_python();
    }
  }

  /// The values of the keywords lie behind the `given`. `names` may be null.
  nb::object call(Span<PyObject*> given, PyObject* names) {
    if (const std::optional<DType> dtype = viewed_dtype(given, names)) {
      return run_operator("prims::view_of_dtype", {tensor_from(given[0]), *dtype});
    }
    Values arguments =
        has_alpha_first(given) ? read_positional({given[0], given[2]}) : read_positional(given);
    Keywords keywords;
    if (has_alpha_first(given)) keywords.push_back({"alpha", to_value(given[1])});
    bool wants_gradient = false;
    for (Py_ssize_t i = 0; names != nullptr && i < PyTuple_Size(names); ++i) {
      const auto name = nb::cast<std::string_view>(nb::handle(PyTuple_GetItem(names, i)));
      const nb::handle object = given.end()[i];
      if (name == "requires_grad" && !by_name_.contains(name)) {
        wants_gradient = nb::cast<bool>(object);
      } else {
        read_keyword(own_keyword(name), object, keywords);
      }
    }
    keep_bool_fill(arguments, keywords);
    place_receiver(arguments, keywords);
    const Value result = released([&] { return call_or_explain(arguments, keywords); });
    if (wants_gradient) result.as_tensor().set_requires_grad();
    return result.is_sequence() ? tuple_from(result) : to_python(result);
  }

  /// Python's old `x.add(alpha, other)`. Script has them the other way round.
  bool has_alpha_first(Span<PyObject*> given) const {
    constexpr std::string_view kScaled[] = {"aten::add", "aten::add_", "aten::sub", "aten::sub_"};
    return given.size() == 3 && std::ranges::count(kScaled, name_) > 0;
  }

  Values read_positional(Span<PyObject*> given) const {
    Values arguments;
    arguments.reserve(given.size());
    // The receiver comes first, wherever the schema has it.
    const size_t receiver = receiver_.value_or(0);
    for (size_t i = 0; i < given.size(); ++i) {
      const size_t position = i == 0 ? receiver : i - (i <= receiver ? 1 : 0);
      arguments.push_back(position < by_position_.size() ? by_position_[position].read(given[i])
                                                         : to_value(given[i]));
    }
    return arguments;
  }

  void read_keyword(std::string_view name, nb::handle object, Keywords& keywords) const {
    const auto known = by_name_.find(name);
    if (known == by_name_.end()) {
      if (name != "out" || !object.is_none())
        keywords.push_back({std::string(name), to_value(object)});
    } else if (!object.is_none() || known->second.takes_none()) {
      keywords.push_back({std::string(name), known->second.read(object)});
    }
  }

  /// Script cannot tell `x.view(torch.float32)` from `x.view(6)`, so that has another operator.
  std::optional<DType> viewed_dtype(Span<PyObject*> given, PyObject* names) const {
    const size_t count = given.size() + (names != nullptr ? PyTuple_Size(names) : 0);
    if (name_ != "aten::view" || given.empty() || count != 2) return std::nullopt;
    PyObject* const second = given.data()[1];
    const bool is_shape =
        PyIndex_Check(second) != 0 || PyTuple_Check(second) != 0 || PyList_Check(second) != 0;
    return is_shape ? std::nullopt : dtype_in(second);
  }

  /// Script makes an int of a bool that stands for a number, and `full` takes its dtype from that.
  void keep_bool_fill(const Values& arguments, Keywords& keywords) const {
    if (name_ != "aten::full" || std::ranges::count(keywords, "dtype", &Keyword::name) > 0) return;
    const auto named = std::ranges::find(keywords, "fill_value", &Keyword::name);
    const Value fill = named != keywords.end() ? named->value
                       : arguments.size() > 1  ? arguments[1]
                                               : Value();
    if (fill.kind() == Value::Kind::kBool) keywords.push_back({"dtype", DType::kBool});
  }

  void place_receiver(Values& arguments, Keywords& keywords) const {
    if (receiver_.value_or(0) == 0 || arguments.empty()) return;
    if (*receiver_ < arguments.size()) {
      std::rotate(arguments.begin(), arguments.begin() + 1,
                  arguments.begin() + static_cast<ptrdiff_t>(*receiver_) + 1);
    } else {
      keywords.push_back({"self", arguments[0]});
      arguments.erase(arguments.begin());
    }
  }

  Value call_or_explain(Span<Value> arguments, Span<Keyword> keywords) const {
    try {
      return call_operator(name_, arguments, keywords);
    } catch (const Error& error) {
      if (std::string_view(error.what()).starts_with("no overload of "))
        throw nb::type_error(error.what());
      throw;
    }
  }

  /// In Python even `split` gives a tuple.
  nb::object tuple_from(const Value& result) {
    const std::vector<Value> items = result.items();
    nb::tuple_builder objects(items.size());
    for (const Value& item : items) objects.put(to_python(item));
    nb::object tuple = objects.commit();
    if (result.kind() != Value::Kind::kTuple || items.size() != fields_.size()) return tuple;
    if (!named_class_.is_valid()) {
      named_class_ = nb::module_::import_("rushlight._values")
                         .attr("tuple_class")(short_name(), nb::tuple(nb::cast(fields_)));
    }
    static const auto make = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
    return checked(make(reinterpret_cast<PyTypeObject*>(named_class_.ptr()),
                        nb::make_tuple(tuple).ptr(), nullptr));
  }

  const std::string name_;
  const std::optional<size_t> receiver_;
  std::string signatures_;
  std::vector<Parameter> by_position_;
  std::map<std::string, Parameter, std::less<>> by_name_;
  /// Of its results, if there are several with names.
  std::vector<std::string> fields_;
  nb::object named_class_;
  PyMethodDef definition_{};
};

nb::object python_function(std::string name, const std::vector<OperatorOverload>& overloads,
                           std::optional<size_t> receiver) {
  return (new PythonOperator(std::move(name), overloads, receiver))->function();
}

/// By name: the functions behind the methods and the properties that have been used.
nb::handle known_methods;
nb::handle known_properties;
/// `types.MethodType`, since the stable ABI has no `PyMethod_New`.
nb::handle method_type;

/// Adds `name` to one of those. False if it is written by hand, or no operator for tensors.
bool learn_attribute(nb::handle name) {
  const auto text = nb::cast<std::string>(name);
  if (text.starts_with("__")) return false;
  if (PyDict_GetItem(known_methods.ptr(), name.ptr()) != nullptr ||
      PyDict_GetItem(known_properties.ptr(), name.ptr()) != nullptr)
    return true;
  if (nb::hasattr(nb::type<PythonTensor>(), name)) return false;
  for (const std::string space : {"aten::", "prim::"}) {
    const std::vector<OperatorOverload> overloads = python_overloads(space + text);
    const std::optional<size_t> receiver = receiver_among(overloads);
    const bool is_property = std::ranges::any_of(overloads, &OperatorOverload::is_property);
    if (!receiver || (!is_property && space == "prim::")) continue;
    (is_property ? known_properties : known_methods)[name] =
        python_function(space + text, overloads, receiver);
    return true;
  }
  return false;
}

nb::list described(const std::vector<OperatorArgument>& arguments) {
  nb::list rows;
  for (const OperatorArgument& each : arguments) {
    rows.append(nb::make_tuple(each.name, each.type, each.has_default, each.is_keyword_only,
                               each.takes_one_for_all));
  }
  return rows;
}

}  // namespace

PyObject* tensor_attribute(PyObject* self, PyObject* name) noexcept {
  if (PyObject* method = PyDict_GetItem(known_methods.ptr(), name)) {
    PyObject* const arguments[] = {method, self};
    return PyObject_Vectorcall(method_type.ptr(), arguments, 2, nullptr);
  }
  if (PyObject* getter = PyDict_GetItem(known_properties.ptr(), name))
    return PyObject_Vectorcall(getter, &self, 1, nullptr);
  PyObject* const own = PyObject_GenericGetAttr(self, name);
  if (own != nullptr || PyErr_ExceptionMatches(PyExc_AttributeError) == 0) return own;
  try {
    nb::python_error missing;
    if (learn_attribute(name)) return tensor_attribute(self, name);
    missing.restore();
    return nullptr;
  } catch (const std::exception&) {
    return raise_in_python();
  }
}

nb::object run_operator(std::string_view name, Span<Value> arguments, Span<Keyword> keywords) {
  return to_python(released([&] { return call_operator(name, arguments, keywords); }));
}

int64_t memory_format_in(nb::handle object) {
  // By their codes.
  constexpr std::string_view kFormats[] = {"contiguous_format", "preserve_format", "channels_last",
                                           "channels_last_3d"};
  const std::string name = nb::str(object).c_str();
  const auto* found = std::ranges::find(kFormats, name.substr(name.rfind('.') + 1));
  if (found == std::end(kFormats)) throw nb::type_error((name + " is not a memory format").c_str());
  return found - std::begin(kFormats);
}

void bind_operators(nb::module_& module) {
  known_methods = nb::dict().release();
  known_properties = nb::dict().release();
  method_type = nb::object(nb::module_::import_("types").attr("MethodType")).release();
  module.def("operator_names", operator_names);
  module.def("is_tensor_member", learn_attribute);
  module.def("operator_overloads", [](std::string_view name) {
    nb::list rows;
    for (const OperatorOverload& each : python_overloads(name)) {
      rows.append(
          nb::make_tuple(described(each.arguments), described(each.results), each.is_property));
    }
    return rows;
  });
  module.def("operator_function", [](const std::string& name) -> nb::object {
    const std::vector<OperatorOverload> overloads = python_overloads(name);
    return overloads.empty() ? nb::none() : python_function(name, overloads, {});
  });
}

}  // namespace rushlight::python
