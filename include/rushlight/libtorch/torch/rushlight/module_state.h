#pragma once

#include <list>

#include "torch/rushlight/containers.h"

namespace rushlight::libtorch::jit {

/// What the handles of one module and of its submodules share.
class ModuleState : public Lender, public std::enable_shared_from_this<ModuleState> {
 public:
  explicit ModuleState(Model native) : model(std::move(native)) {}

  /// With no arguments by name, it does not reach the heap.
  IValue call(std::string_view method, Span<IValue> arguments,
              const std::unordered_map<std::string, IValue>& by_name) {
    return translated([&] {
      const rushlight::Method callee = model.method(method);
      PooledValues values;
      values.reserve(arguments.size());
      for (const IValue& argument : arguments)
        values.push_back(passed(argument, callee, values.size()));
      std::vector<Keyword> keywords;
      for (const auto& [name, value] : by_name) {
        const std::vector<std::string> names = callee.argument_names();
        const auto position = std::find(names.begin(), names.end(), name) - names.begin();
        keywords.push_back({name, passed(value, callee, static_cast<size_t>(position))});
      }
      const Change change{edition_};
      Value originals;
      IValue result(callee.call(values, keywords, originals));
      for (size_t i = 0; i < values.size(); ++i) arguments[i].take_back(values[i]);
      for (const Keyword& each : keywords) by_name.at(each.name).take_back(each.value);
      if (originals.is_none()) return result;
      for (size_t i = 0; i < values.size(); ++i) {
        if (originals.is(values[i])) return arguments[i];
      }
      result.set_original(originals, weak_from_this());
      return result;
    });
  }

  SharedContents attribute_contents(const Value& original) override {
    const std::lock_guard<std::recursive_mutex> lock(mutex_);
    for (const auto& [name, kept] : kept_) {
      for (const Value& former : kept->formers) {
        if (former.is(original)) return kept->value.contents();
      }
    }
    const auto path = translated([&] { return model.attribute_holding(original); });
    return path ? attribute(*path).contents() : nullptr;
  }

  /// A container or a string is kept here, so that references last until the attribute changes.
  IValue attribute(const std::string& path) {
    return translated([&] {
      const std::lock_guard<std::recursive_mutex> lock(mutex_);
      if (const auto known = kept_.find(path); known != kept_.end()) {
        known->second->compare();
        if (!known->second->is_replaced) return known->second->value;
        kept_.erase(known);
      }
      IValue value(model.attribute(path));
      if (!value.is_container() && !value.isString()) return value;
      const auto home = kept_[path] = std::make_shared<Kept>(*this, path, value);
      value.settle_in(home);
      return value;
    });
  }

  /// A list or a dict becomes the attribute's own, unless it is another's or had to be converted.
  void set_attribute(const std::string& path, const IValue& value) {
    const Change change{edition_};
    translated([&] {
      model.set_attribute(path, value.native());
      if (!value.is_container()) return;
      const std::lock_guard<std::recursive_mutex> lock(mutex_);
      kept_.erase(path);
      if (value.has_home() || !value.mirrors(model.attribute(path))) return;
      value.settle_in(kept_[path] = std::make_shared<Kept>(*this, path, value));
    });
  }

  void replace(Model moved) {
    const Change change{edition_};
    model = std::move(moved);
  }

  std::string class_name(const std::string& path) const {
    return translated([&] { return model.class_name(path); });
  }

  const FunctionSchema& schema(const std::string& path, const std::string& name) {
    const std::lock_guard<std::recursive_mutex> lock(mutex_);
    if (const auto known = schemas_.find(path); known != schemas_.end()) return known->second;
    return translated([&]() -> const FunctionSchema& {
      const rushlight::Method method = model.method(path);
      const std::vector<std::string> names = method.argument_names();
      const std::vector<std::string> types = method.argument_types();
      std::vector<Argument> arguments;
      const size_t dot = path.rfind('.');
      if (!model.source()) {
        arguments.emplace_back("self", class_name(dot == path.npos ? "" : path.substr(0, dot)));
      }
      for (size_t i = 0; i < names.size(); ++i) arguments.emplace_back(names[i], types[i]);
      return schemas_
          .try_emplace(path, name, arguments, std::vector<Argument>{{"", method.result_type()}})
          .first->second;
    });
  }

  Model model;
  bool is_frozen = false;

 private:
  /// Counts anything that may have written attributes, even if it failed.
  struct Change {
    ~Change() { edition.fetch_add(1, std::memory_order_release); }
    std::atomic<uint64_t>& edition;
  };

  struct Kept : Home, std::enable_shared_from_this<Kept> {
    Kept(ModuleState& owner, std::string name, IValue copy)
        : state(owner),
          path(std::move(name)),
          value(std::move(copy)),
          original(owner.model.shared_attribute(path)),
          seen(owner.edition_.load()) {}

    void fetch() override {
      if (seen != state.edition_) translated([&] { compare(); });
    }
    void compare() {
      const std::lock_guard<std::recursive_mutex> lock(state.mutex_);
      seen = state.edition_.load();
      // A constant has no original.
      if (is_replaced || original.is_none()) return;
      is_replaced = !original.is(state.model.shared_attribute(path));
      if (is_replaced) return;
      const Value now = state.model.attribute(path);
      if (value.mirrors(now)) return;
      value.follow(now);
      value.settle_in(weak_from_this());
    }
    void store() override {
      const std::lock_guard<std::recursive_mutex> lock(state.mutex_);
      if (is_replaced) return;
      seen = state.edition_.load();
      translated([&] { state.model.set_attribute(path, value.native()); });
      formers.push_back(std::exchange(original, state.model.shared_attribute(path)));
      formers.remove_if([](const Value& each) { return !each.is_shared(); });
      value.settle_in(weak_from_this());
    }

    ModuleState& state;
    std::string path;
    IValue value;
    /// The model's own container. Once it has another, `value` goes its own way.
    Value original;
    /// Those that `store` has replaced, while the result of some call may yet stand for one.
    std::list<Value> formers;
    bool is_replaced = false;
    std::atomic<uint64_t> seen;
  };

  static Value passed(const IValue& argument, const rushlight::Method& callee, size_t position) {
    if (!argument.is_container()) return argument.native();
    try {
      Value typed = callee.as_argument(position, argument.native());
      // What had to be converted is no longer the host's container.
      return argument.mirrors(typed) ? typed : argument.native();
    } catch (const rushlight::Error&) {
      // The call gives the fuller message.
      return argument.native();
    }
  }

  std::atomic<uint64_t> edition_{0};
  std::recursive_mutex mutex_;
  std::map<std::string, std::shared_ptr<Kept>> kept_;
  std::map<std::string, FunctionSchema> schemas_;
};

}  // namespace rushlight::libtorch::jit
