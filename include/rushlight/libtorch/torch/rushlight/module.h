#pragma once

#include <array>
#include <istream>
#include <iterator>

#include "torch/rushlight/ivalue.h"

namespace rushlight::libtorch::jit {

using libtorch::IValue;
using Stack = std::vector<IValue>;
using Kwargs = std::unordered_map<std::string, IValue>;
using ExtraFilesMap = std::unordered_map<std::string, std::string>;

/// With no arguments by name, it does not reach the heap.
inline IValue call(const Model& model, std::string_view method, Span<IValue> arguments,
                   const Kwargs& by_name = {}) {
  return translated([&] {
    std::vector<Value, PoolAllocator<Value>> values;
    values.reserve(arguments.size());
    for (const IValue& argument : arguments) values.push_back(argument.native());
    std::vector<Keyword> keywords;
    for (const auto& [name, value] : by_name) keywords.push_back({name, value.native()});
    return IValue(model.method(method).call(values, keywords));
  });
}

class Method {
 public:
  /// It is looked up at each call, so that it follows a module that is moved.
  Method(std::shared_ptr<Model> model, std::string path, std::string name)
      : model_(std::move(model)), path_(std::move(path)), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  IValue operator()(const Stack& arguments, const Kwargs& by_name = {}) const {
    return call(*model_, path_, arguments, by_name);
  }

 private:
  std::shared_ptr<Model> model_;
  std::string path_;
  std::string name_;
};

struct NameTensor {
  std::string name;
  Tensor value;
};

/// Copies are the same module.
class Module {
 public:
  /// One to assign to.
  Module() = default;
  explicit Module(Model native) : model_(std::make_shared<Model>(std::move(native))) {}

  /// The whole model, even for a submodule.
  Model& native() const {
    if (!model_) throw Error("no module has been loaded");
    return *model_;
  }

  IValue forward(const Stack& arguments, const Kwargs& by_name = {}) const {
    return run("forward", arguments, by_name);
  }
  IValue operator()(const Stack& arguments) const { return run(Model::kCall, arguments); }
  template <typename... Arguments>
  IValue run_method(std::string_view name, const Arguments&... arguments) const {
    return run(name, std::array<IValue, sizeof...(arguments)>{IValue(arguments)...});
  }
  Method get_method(const std::string& name) const {
    translated([&] { native().method(path_to(name)); });
    return bound(name);
  }
  optional<Method> find_method(const std::string& name) const {
    for (const Method& method : get_methods()) {
      if (method.name() == name) return method;
    }
    return nullopt;
  }
  std::vector<Method> get_methods() const {
    std::vector<Method> methods;
    for (const std::string& name : translated([&] { return native().method_names(path_); })) {
      methods.push_back(bound(name));
    }
    return methods;
  }

  bool hasattr(const std::string& name) const {
    const auto names = translated([&] { return native().attribute_names(path_); });
    return std::find(names.begin(), names.end(), name) != names.end();
  }
  IValue attr(const std::string& name) const {
    IValue value(translated([&] { return native().attribute(path_to(name)); }));
    if (value.isModule()) value.held_ = Module(model_, path_to(name));
    return value;
  }
  void setattr(const std::string& name, const IValue& value) const {
    translated([&] { native().set_attribute(path_to(name), value.native()); });
  }
  std::vector<NameTensor> named_parameters() const { return weights(&ModelSummary::parameters); }
  std::vector<NameTensor> named_buffers() const { return weights(&ModelSummary::buffers); }
  std::vector<Tensor> parameters() const {
    std::vector<Tensor> tensors;
    for (const NameTensor& each : named_parameters()) tensors.push_back(each.value);
    return tensors;
  }

  void train(bool on = true) const {
    translated([&] { native().set_training(on, path_); });
  }
  void eval() const { train(false); }
  bool is_training() const { return !hasattr("training") || attr("training").toBool(); }

  void to(Device device, ScalarType dtype, bool /*non_blocking*/ = false) const {
    move(TensorOptions(dtype).device(device));
  }
  void to(Device device, bool /*non_blocking*/ = false) const { move(device); }
  void to(ScalarType dtype, bool /*non_blocking*/ = false) const { move(dtype); }
  Module clone() const {
    return {std::make_shared<Model>(translated([&] { return native().clone(); })), path_};
  }
  Module deepcopy() const { return clone(); }
  void save(const std::string& path, const ExtraFilesMap& extra_files = {}) const {
    SaveOptions options;
    options.extra_files.insert(extra_files.begin(), extra_files.end());
    translated([&] { whole("saved").save(path, options); });
  }

 private:
  Module(std::shared_ptr<Model> model, std::string path)
      : model_(std::move(model)), path_(std::move(path)) {}

  std::string path_to(const std::string& name) const {
    return path_.empty() ? name : path_ + "." + name;
  }
  IValue run(std::string_view name, Span<IValue> arguments, const Kwargs& by_name = {}) const {
    return path_.empty() ? call(native(), name, arguments, by_name)
                         : call(native(), path_to(std::string(name)), arguments, by_name);
  }
  Method bound(const std::string& name) const {
    native();
    return {model_, path_to(name), name};
  }
  Model& whole(const std::string& deed) const {
    if (!path_.empty()) throw Error("only a whole model can be " + deed + ", not " + path_);
    return native();
  }
  void move(TensorOptions options) const {
    Model& model = whole("moved");
    translated([&] {
      if (!model.is_on(options.native_device(), options.native_dtype()))
        model = model.to(options.native_device(), options.native_dtype());
    });
  }
  std::vector<NameTensor> weights(std::vector<WeightSummary> ModelSummary::*list) const {
    const ModelSummary summary = translated([&] { return summarize(native()); });
    const std::string prefix = path_to("");
    std::vector<NameTensor> found;
    for (const WeightSummary& each : summary.*list) {
      if (each.name.starts_with(prefix))
        found.push_back({each.name.substr(prefix.size()), each.tensor});
    }
    return found;
  }

  std::shared_ptr<Model> model_;
  /// Of a submodule.
  std::string path_;
};

namespace script {
using jit::ExtraFilesMap;
using jit::Method;
using jit::Module;
}  // namespace script

inline LoadOptions options_for(optional<Device> device) {
  return {device ? optional(device->native()) : nullopt};
}

inline Module load(const std::string& path, optional<Device> device = {}) {
  return Module(translated([&] { return Model::load(path, options_for(device)); }));
}

inline Module load(std::istream& stream, optional<Device> device = {}) {
  const std::string bytes(std::istreambuf_iterator<char>(stream), {});
  return Module(translated(
      [&] { return Model::load_bytes(bytes.data(), bytes.size(), options_for(device)); }));
}

/// Fills in those of `extra_files` that the archive has.
template <typename Source>
Module load(Source&& source, optional<Device> device, ExtraFilesMap& extra_files) {
  Module module = load(source, device);
  for (auto& [name, contents] : extra_files) {
    contents = module.native().extra_file(name).value_or(contents);
  }
  return module;
}

// Every method is frozen and optimized at its first call.
inline Module freeze(const Module& module) { return module.clone(); }
inline Module optimize_for_inference(const Module& module) { return module.clone(); }

}  // namespace rushlight::libtorch::jit

inline rushlight::libtorch::jit::Module rushlight::libtorch::IValue::toModule() const {
  return held<jit::Module>(Kind::kModule, "a module");
}
