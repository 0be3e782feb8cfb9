#include "frontend/compilation_unit.h"

#include <algorithm>
#include <mutex>

#include "base/large_stack.h"
#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

class Unit final : public CompilationUnit {
 public:
  explicit Unit(ArchiveCode archive) : program_(std::move(archive)) {}

  void add_source(std::string file_name, std::string text) {
    locked([&] {
      auto source = std::make_unique<ir::Source>(ir::Source{std::move(file_name), std::move(text)});
      source_ = &program_.names().add_file(std::move(source), Dialect::kPython, "");
    });
  }

  TypePtr find_type(std::string_view qualified_name) override {
    TypePtr type;
    locked([&] {
      Entity* entity = find(qualified_name);
      if (Class* owner = entity != nullptr ? entity->as<Class>() : nullptr) {
        type = program_.type_of(*owner);
        program_.settle_interfaces();
      }
    });
    return type;
  }

  TypePtr parse_type(std::string_view annotation) override {
    TypePtr type;
    locked([&] {
      std::string text(annotation);
      if (const auto known = annotations_.find(text); known != annotations_.end()) {
        type = known->second;
        return;
      }
      File file{std::make_unique<ir::Source>(ir::Source{"<type>", text}), Dialect::kSaved};
      Arena arena;
      const Location whole{file.source.get(), 0, static_cast<uint32_t>(text.size())};
      type =
          program_.resolve_type(file, Parser(whole, file.dialect, arena, true).whole_expression());
      program_.settle_interfaces();
      annotations_.emplace(std::move(text), type);
    });
    return type;
  }

  const ir::Function* find_function(std::string_view name) override {
    const ir::Function* code = nullptr;
    locked([&] {
      Entity* entity = find(name);
      if (Function* function = entity != nullptr ? entity->as<Function>() : nullptr) {
        code = compile(*function);
      }
    });
    return code;
  }

  const ir::Function* find_method(const Type& type, std::string_view name) override {
    const std::lock_guard lock(mutex_);
    Function* method = program_.find_method(type, name);
    if (method == nullptr) return nullptr;
    // A call through an interface comes here at run time, and should not wait for a new stack.
    const auto& instances = method->definitions.front().instances;
    if (!instances.empty() && instances.front().is_finished) return &instances.front().function;
    const ir::Function* code = nullptr;
    locked([&] { code = compile(*method); });
    return code;
  }

  const ir::Function* hooked_forward(const Type& module) override {
    const ir::Function* code = nullptr;
    locked([&] {
      if (Class* owner = program_.class_of(module)) code = program_.hooked_forward(*owner);
    });
    return code;
  }

  void write(ir::Function& function, ir::GraphRecipe recipe) override {
    locked([&] {
      File file{nullptr, Dialect::kSaved};
      Emitter(program_, {&file}, function, {}).emit_recipe(recipe);
    });
  }

  std::vector<const ops::Schema*> operator_schemas(std::string_view name) override {
    std::vector<const ops::Schema*> schemas;
    locked([&] { schemas = schemas_of(program_, name); });
    return schemas;
  }

  std::vector<std::string> method_names(const Type& type) override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    if (const Class* owner = program_.class_of(type)) {
      for (const Function* method : owner->methods) names.emplace_back(last_name(method->name));
    }
    return names;
  }

  std::vector<std::string> function_names() override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    if (source_ == nullptr) return names;
    for (Entity* entity : source_->bindings) {
      if (entity->as<Function>() != nullptr && source_->globals.at(entity->name) == entity) {
        names.push_back(entity->name);
      }
    }
    return names;
  }

  std::vector<std::string> parameter_names(const Type& module) override {
    return listed(module, &Class::parameter_names);
  }
  std::vector<std::string> buffer_names(const Type& module) override {
    return listed(module, &Class::buffer_names);
  }

  std::vector<std::string> constant_names(const Type& type) override {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    if (const Class* owner = program_.class_of(type)) {
      for (const auto& [name, member] : owner->members) {
        if (member->as<Variable>() != nullptr) names.emplace_back(name);
      }
    }
    std::sort(names.begin(), names.end());
    return names;
  }

  std::optional<Value> find_constant(const Type& type, std::string_view name) override {
    std::optional<Value> constant;
    locked([&] {
      const Class* owner = program_.class_of(type);
      if (owner == nullptr || !owner->members.contains(name)) return;
      if (auto* variable = owner->members.at(name)->as<Variable>()) {
        constant = program_.constant_of(*variable);
      }
    });
    return constant;
  }

 private:
  void locked(FunctionRef<void()> work) {
    const std::lock_guard lock(mutex_);
    run_on_large_stack(work);
  }

  Entity* find(std::string_view name) {
    if (source_ == nullptr) return &program_.names().at_path(name);
    if (source_->globals.contains(last_name(name))) {
      return program_.names().find({source_}, last_name(name));
    }
    return nullptr;
  }

  const ir::Function* compile(Function& function) {
    const ir::Function& code = program_.compile(function, function.definitions.front()).function;
    program_.settle_interfaces();
    return &code;
  }

  std::vector<std::string> listed(const Type& module, std::vector<std::string> Class::*list) {
    const std::lock_guard lock(mutex_);
    const Class* owner = program_.class_of(module);
    return owner != nullptr ? owner->*list : std::vector<std::string>();
  }

  /// Recursive, since reading an archive's constants asks for types.
  std::recursive_mutex mutex_;
  Program program_;
  /// Null for an archive.
  File* source_ = nullptr;
  std::unordered_map<std::string, TypePtr> annotations_;
};

}  // namespace

std::unique_ptr<CompilationUnit> CompilationUnit::from_archive(ArchiveCode code) {
  return std::make_unique<Unit>(std::move(code));
}

std::unique_ptr<CompilationUnit> CompilationUnit::from_source(std::string file_name,
                                                              std::string text) {
  auto unit = std::make_unique<Unit>(ArchiveCode());
  unit->add_source(std::move(file_name), std::move(text));
  return unit;
}

}  // namespace rl::frontend
