#pragma once

#include <array>
#include <istream>
#include <iterator>

#include "torch/rushlight/module_state.h"

namespace rushlight::libtorch::jit {

using libtorch::IValue;
using Stack = std::vector<IValue>;
using Kwargs = std::unordered_map<std::string, IValue>;
using ExtraFilesMap = std::unordered_map<std::string, std::string>;

inline IValue pop(Stack& stack) {
  TORCH_CHECK(!stack.empty(), "the stack is empty");
  IValue last = std::move(stack.back());
  stack.pop_back();
  return last;
}
template <typename... Items>
void push(Stack& stack, Items&&... items) {
  (stack.emplace_back(std::forward<Items>(items)), ...);
}

/// Only for passes that tune, which have nothing to do.
struct Graph {};
inline void OptimizeFrozenGraph(const std::shared_ptr<Graph>&, bool /*optimize_numerics*/ = true) {}

class Method {
 public:
  /// It is looked up at each call, so that it follows a module that is moved.
  Method(std::shared_ptr<ModuleState> state, std::string path, std::string name)
      : state_(std::move(state)), path_(std::move(path)), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  IValue operator()(const Stack& arguments, const Kwargs& by_name = {}) const {
    return state_->call(path_, arguments, by_name);
  }
  /// Leaves the result in place of the arguments.
  void run(Stack& stack) const { stack = {(*this)(stack)}; }
  const Method& function() const { return *this; }
  const FunctionSchema& getSchema() const { return state_->schema(path_, name_); }
  std::shared_ptr<Graph> graph() const { return std::make_shared<Graph>(); }
  size_t num_inputs() const { return getSchema().arguments().size(); }

 private:
  std::shared_ptr<ModuleState> state_;
  std::string path_;
  std::string name_;
};

template <typename T>
struct Named {
  std::string name;
  T value;
};
using NameTensor = Named<Tensor>;
using NameValue = Named<IValue>;
using NameModule = Named<Module>;

/// Copies are the same module.
class Module {
 public:
  /// One to assign to.
  Module() = default;
  explicit Module(Model native) : state_(std::make_shared<ModuleState>(std::move(native))) {}

  /// The whole model, even for a submodule.
  Model& native() const { return state().model; }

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

  TypePtr type() const { return Type::spelled(state().class_name(path_)); }
  size_t num_slots() const { return field_names().size(); }
  bool hasattr(const std::string& name) const {
    if (state().is_frozen && name == "training") return false;
    const std::vector<std::string> names = attribute_names();
    return std::find(names.begin(), names.end(), name) != names.end();
  }
  IValue attr(const std::string& name) const {
    IValue value = state().attribute(path_to(name));
    if (value.isModule()) value.module_ = Module(state_, path_to(name));
    return value;
  }
  IValue attr(const std::string& name, const IValue& or_else) const {
    return hasattr(name) ? attr(name) : or_else;
  }
  void setattr(const std::string& name, const IValue& value) const {
    state().set_attribute(path_to(name), value);
  }

  std::vector<NameValue> named_attributes(bool recurse = true) const {
    std::vector<NameValue> found;
    for (const std::string& name : field_names()) {
      const IValue value = attr(name);
      found.push_back({name, value});
      if (!recurse || !value.isModule()) continue;
      for (const NameValue& inner : value.toModule().named_attributes()) {
        found.push_back({name + "." + inner.name, inner.value});
      }
    }
    return found;
  }
  std::vector<NameModule> named_children() const;
  std::vector<NameModule> named_modules() const;
  std::vector<NameTensor> named_parameters(bool recurse = true) const {
    return weights(&ModelSummary::parameters, recurse);
  }
  std::vector<NameTensor> named_buffers(bool recurse = true) const {
    return weights(&ModelSummary::buffers, recurse);
  }
  std::vector<IValue> attributes(bool recurse = true) const {
    return values_of(named_attributes(recurse));
  }
  std::vector<Module> children() const { return values_of(named_children()); }
  std::vector<Module> modules() const { return values_of(named_modules()); }
  std::vector<Tensor> parameters(bool recurse = true) const {
    return values_of(named_parameters(recurse));
  }
  std::vector<Tensor> buffers(bool recurse = true) const {
    return values_of(named_buffers(recurse));
  }

  void apply(const std::function<void(Module&)>& visit) const {
    for (Module& each : modules()) visit(each);
  }

  void train(bool on = true) const {
    translated([&] { native().set_training(on, path_); });
  }
  void eval() const { train(false); }
  bool is_training() const {
    if (state().is_frozen) return false;
    return !hasattr("training") || attr("training").toBool();
  }

  void to(Device device, ScalarType dtype, bool /*non_blocking*/ = false) const {
    move(TensorOptions(dtype).device(device));
  }
  void to(Device device, bool /*non_blocking*/ = false) const { move(device); }
  void to(ScalarType dtype, bool /*non_blocking*/ = false) const { move(dtype); }
  Module clone() const {
    return {std::make_shared<ModuleState>(translated([&] { return native().clone(); })), path_};
  }
  /// A clone that, once out of training, has no `training` to ask about.
  Module frozen() const {
    Module copy = clone();
    copy.state_->is_frozen = !is_training();
    return copy;
  }
  Module deepcopy() const { return clone(); }
  void save(const std::string& path, const ExtraFilesMap& extra_files = {}) const {
    translated([&] { whole("saved").save(path, options_with(extra_files)); });
  }
  void save(std::ostream& stream, const ExtraFilesMap& extra_files = {}) const {
    stream << translated([&] { return whole("saved").save_bytes(options_with(extra_files)); });
  }

 private:
  Module(std::shared_ptr<ModuleState> state, std::string path)
      : state_(std::move(state)), path_(std::move(path)) {}

  static SaveOptions options_with(const ExtraFilesMap& extra_files) {
    SaveOptions options;
    options.extra_files.insert(extra_files.begin(), extra_files.end());
    return options;
  }
  template <typename T>
  static std::vector<T> values_of(const std::vector<Named<T>>& named) {
    std::vector<T> values;
    for (const Named<T>& each : named) values.push_back(each.value);
    return values;
  }
  ModuleState& state() const {
    TORCH_CHECK(state_, "no module has been loaded");
    return *state_;
  }
  std::vector<std::string> attribute_names() const {
    return translated([&] { return native().attribute_names(path_); });
  }
  std::vector<std::string> field_names() const {
    return translated([&] { return native().field_names(path_); });
  }
  std::string path_to(const std::string& name) const {
    return path_.empty() ? name : path_ + "." + name;
  }
  IValue run(std::string_view name, Span<IValue> arguments, const Kwargs& by_name = {}) const {
    return path_.empty() ? state().call(name, arguments, by_name)
                         : state().call(path_to(std::string(name)), arguments, by_name);
  }
  Method bound(const std::string& name) const {
    native();
    return {state_, path_to(name), name};
  }
  Model& whole(const std::string& deed) const {
    if (!path_.empty()) throw Error("only a whole model can be " + deed + ", not " + path_);
    return native();
  }
  void move(TensorOptions options) const {
    Model& model = whole("moved");
    translated([&] {
      if (!model.is_on(options.native_device(), options.native_dtype()))
        state_->replace(model.to(options.native_device(), options.native_dtype()));
    });
  }
  std::vector<NameTensor> weights(std::vector<WeightSummary> ModelSummary::*list,
                                  bool recurse) const {
    const ModelSummary summary = translated([&] { return summarize(native()); });
    const std::string prefix = path_to("");
    std::vector<NameTensor> found;
    for (const WeightSummary& each : summary.*list) {
      if (each.name.rfind(prefix, 0) == 0 &&
          (recurse || each.name.find('.', prefix.size()) == std::string::npos))
        found.push_back({each.name.substr(prefix.size()), each.tensor});
    }
    return found;
  }

  std::shared_ptr<ModuleState> state_;
  /// Of a submodule.
  std::string path_;
};

inline std::vector<NameModule> Module::named_children() const {
  std::vector<NameModule> found;
  for (const NameValue& each : named_attributes(false)) {
    if (each.value.isModule()) found.push_back({each.name, each.value.toModule()});
  }
  return found;
}

inline std::vector<NameModule> Module::named_modules() const {
  std::vector<NameModule> found = {{"", *this}};
  for (const NameValue& each : named_attributes()) {
    if (each.value.isModule()) found.push_back({each.name, each.value.toModule()});
  }
  return found;
}

/// The functions of a source text.
class CompilationUnit {
 public:
  explicit CompilationUnit(const std::string& source)
      : functions_(translated([&] { return Model::compile(kImports + unindented(source)); })) {}

  template <typename... Arguments>
  IValue run_method(std::string_view name, const Arguments&... arguments) const {
    return functions_.run_method(name, arguments...);
  }
  /// Null if there is none.
  Method* find_function(const std::string& name) const {
    const auto found = std::find_if(methods_.begin(), methods_.end(),
                                    [&](const Method& each) { return each.name() == name; });
    return found == methods_.end() ? nullptr : &*found;
  }
  Method& get_function(const std::string& name) const {
    TORCH_CHECK(find_function(name), "there is no function '", name, "'");
    return *find_function(name);
  }

 private:
  static constexpr const char* kImports =
      "import torch\nfrom torch import Tensor\nfrom typing import Dict, List, Optional, Tuple\n";

  /// Takes the first line's indentation from every line.
  static std::string unindented(const std::string& source) {
    std::istringstream lines(source);
    std::string text;
    size_t margin = std::string::npos;
    for (std::string line; std::getline(lines, line);) {
      const size_t start = line.find_first_not_of(" \t");
      if (margin == std::string::npos) margin = start;
      text += (start == std::string::npos ? "" : line.substr(std::min(start, margin))) + "\n";
    }
    return text;
  }

  Module functions_;
  mutable std::vector<Method> methods_ = functions_.get_methods();
};

inline std::shared_ptr<CompilationUnit> compile(const std::string& source) {
  return std::make_shared<CompilationUnit>(source);
}

namespace script {
using jit::CompilationUnit;
using jit::ExtraFilesMap;
using jit::Method;
using jit::Module;
}  // namespace script

inline LoadOptions options_for(optional<Device> device) {
  LoadOptions options;
  if (device) options.device = device->native();
  return options;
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
inline Module freeze(const Module& module, const optional<std::vector<std::string>>& /*kept*/ = {},
                     bool /*optimize_numerics*/ = true) {
  return module.frozen();
}
inline Module freeze_module(const Module& module, const std::vector<std::string>& /*kept*/ = {}) {
  return module.frozen();
}
inline void freeze_module_inplace(Module* /*module*/,
                                  const std::vector<std::string>& /*kept*/ = {}) {}
inline Module optimize_for_inference(const Module& module,
                                     const std::vector<std::string>& /*methods*/ = {}) {
  return module.frozen();
}

}  // namespace rushlight::libtorch::jit

inline rushlight::libtorch::jit::Module rushlight::libtorch::IValue::toModule() const {
  const auto* module = std::any_cast<jit::Module>(&expect(Kind::kModule, "a module").module_);
  TORCH_CHECK(module != nullptr, "only `attr` can give a submodule");
  return *module;
}
