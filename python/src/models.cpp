#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"

namespace rushlight::python {
namespace {

std::string path_in(const nb::bytes& bytes) {
  std::string path(bytes.c_str(), bytes.size());
  if (path.find('\0') != std::string::npos) throw nb::value_error("the path has a null byte");
  return path;
}

SaveOptions save_options(nb::handle device, const nb::dict& extra_files,
                         std::vector<std::string> functions) {
  SaveOptions options{.device = optional_device(device), .functions = std::move(functions)};
  for (const auto [name, contents] : extra_files) {
    options.extra_files[to_value(name).as_string()] = to_value(contents).as_string();
  }
  return options;
}

/// Binds a method that takes names and gives plain C++ values.
template <typename Result, typename... Arguments>
auto without_gil(Result (Model::*method)(Arguments...) const) {
  return [method](const Model& model, Arguments... arguments) {
    return released([&] { return (model.*method)(arguments...); });
  };
}

nb::tuple members(const Model& model, std::string_view submodule) {
  const ModuleMembers found = released([&] { return members_of(model, submodule); });
  return nb::make_tuple(found.class_name, found.parameters, found.buffers, found.submodules,
                        reinterpret_cast<uintptr_t>(found.identity));
}

void overwrite(const Model& model, const nb::list& destinations, const nb::list& sources) {
  const std::vector<Tensor> to = tensors_from(destinations);
  const std::vector<Tensor> from = tensors_from(sources);
  released([&] { overwrite_tensors(model, to, from); });
}

nb::dict code_by_file(const Model& model) {
  nb::dict files;
  for (const CodeFile& file : released([&] { return code_files(model); })) {
    files[to_python(file.name)] = to_python(file.text);
  }
  return files;
}

void bind_objects(nb::module_& module) {
  nb::class_<Value>(module, "Object", nb::is_final())
      .def("__getattr__",
           [](const Value& self, const std::string& name) {
             for (const std::string& field : self.field_names()) {
               if (field == name) return to_python(self.at(name));
             }
             throw nb::attribute_error((self.type_name() + " has no attribute " + name).c_str());
           })
      .def("__dir__", &Value::field_names)
      .def("__repr__", [](const Value& self) { return "<" + self.type_name() + ">"; });
}

}  // namespace

void bind_models(nb::module_& module) {
  bind_objects(module);
  using namespace nb::literals;
  nb::class_<Model>(module, "Model", nb::is_final())
      .def_static(
          "load",
          [](const nb::bytes& path, nb::handle device, bool optimize, std::string_view precision) {
            const LoadOptions options{optional_device(device), optimize, false, precision};
            const std::string name = path_in(path);
            return released([&] { return Model::load(name, options); });
          },
          "path"_a, "device"_a.none(), "optimize"_a, "precision"_a)
      .def_static(
          "load_bytes",
          [](const nb::bytes& archive, nb::handle device, bool optimize,
             std::string_view precision) {
            const LoadOptions options{optional_device(device), optimize, false, precision};
            const std::string_view bytes(archive.c_str(), archive.size());
            return released([&] { return Model::load_bytes(bytes.data(), bytes.size(), options); });
          },
          "archive"_a, "device"_a.none(), "optimize"_a, "precision"_a)
      .def_static(
          "compile",
          [](const std::string& source, const std::string& name, nb::handle device, bool optimize,
             std::string_view precision) {
            const LoadOptions options{optional_device(device), optimize, false, precision};
            return released([&] { return Model::compile(source, name, options); });
          },
          "source"_a, "file_name"_a, "device"_a.none(), "optimize"_a, "precision"_a)
      .def("method_names", without_gil(&Model::method_names))
      .def("method", without_gil(&Model::method))
      .def("attribute_names", without_gil(&Model::attribute_names))
      .def("set_training", without_gil(&Model::set_training))
      .def("clone", without_gil(&Model::clone))
      .def("extra_file_names", &Model::extra_file_names)
      .def("device", &Model::device)
      .def("precision", [](const Model& model) { return model.precision().name(); })
      .def("source", &Model::source)
      .def("members", members)
      .def("overwrite", overwrite)
      .def("code_files", code_by_file)
      .def("attribute",
           [](const Model& model, std::string_view name) {
             const Value value = released([&] { return model.attribute(name); });
             return nb::make_tuple(to_python(value), value.kind() == Value::Kind::kModule);
           })
      .def(
          "set_attribute",
          [](const Model& model, std::string_view name, nb::handle object) {
            const Value value = to_value(object);
            released([&] { model.set_attribute(name, value); });
          },
          "name"_a, "value"_a.none())
      .def("extra_file",
           [](const Model& model, std::string_view name) {
             const std::string contents = model.extra_file(name).value();
             return nb::bytes(contents.data(), contents.size());
           })
      .def(
          "to",
          [](const Model& model, nb::handle first, nb::handle dtype) {
            const std::optional<DType> named = dtype_in(first);
            const std::optional<Device> device = named ? std::nullopt : optional_device(first);
            const std::optional<DType> wanted = named ? named : optional_dtype(dtype);
            return released([&] {
              if (wanted && !model.is_on({}, wanted)) check_conversion(model, *wanted);
              return model.is_on(device, wanted) ? model : model.to(device, wanted);
            });
          },
          "target"_a.none(), "dtype"_a.none())
      .def(
          "save",
          [](const Model& model, const nb::bytes& path, nb::handle device,
             const nb::dict& extra_files, std::vector<std::string> functions) {
            const SaveOptions options = save_options(device, extra_files, std::move(functions));
            const std::string name = path_in(path);
            released([&] { model.save(name, options); });
          },
          "path"_a, "device"_a.none(), "extra_files"_a, "functions"_a)
      .def(
          "save_bytes",
          [](const Model& model, nb::handle device, const nb::dict& extra_files,
             std::vector<std::string> functions, bool moves_code) {
            SaveOptions options = save_options(device, extra_files, std::move(functions));
            options.moves_code = moves_code;
            const std::string bytes = released([&] { return model.save_bytes(options); });
            return nb::bytes(bytes.data(), bytes.size());
          },
          "device"_a.none(), "extra_files"_a, "functions"_a, "moves_code"_a);
}

}  // namespace rushlight::python
