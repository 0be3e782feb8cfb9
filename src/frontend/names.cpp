#include "frontend/names.h"

#include <algorithm>

#include "base/limits.h"
#include "base/numerals.h"
#include "base/override.h"
#include "frontend/diagnostics.h"
#include "frontend/externals.h"
#include "frontend/prelude.h"

namespace rl::frontend {
namespace {

constexpr std::string_view kArchiveRoot = "__torch__";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_in_archive(std::string_view module) {
  return module.substr(0, module.find('.')) == kArchiveRoot;
}

/// Whether `from module import *` could have brought it.
bool is_known(Entity& entity) {
  const External* external = entity.as<External>();
  if (external == nullptr || external->constant || external->name.find('.') == std::string::npos) {
    return true;
  }
  // `str` and `len` are operators too, but no module has them.
  constexpr std::string_view kHidingBuiltins[] = {
      "math.pow",  "torch.abs", "torch.all",   "torch.any",   "torch.complex", "torch.max",
      "torch.min", "torch.pow", "torch.range", "torch.round", "torch.sum"};
  return !ops::find_operators(external->operator_name).empty() &&
         (builtin_path(last_name(external->name), Dialect::kPython).empty() ||
          std::ranges::count(kHidingBuiltins, external->name) > 0);
}

}  // namespace

Busy::Busy(Entity& entity) : entity_(entity) {
  if (entity.is_busy) {
    fail_at(entity.location, "'{}' is defined in terms of itself: recursion is not supported",
            entity.name);
  }
  entity.is_busy = true;
}

File& Names::add_file(std::unique_ptr<ir::Source> source, Dialect dialect, std::string prefix) {
  RL_CHECK(source->text.size() <= kMaxRecordBytes, "{} is past the limit of {} MiB of code",
           source->name, kMaxRecordBytes >> 20);
  const std::string_view text = source->text;
  RL_CHECK(!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF"),
           "{} is in UTF-16; save it as UTF-8", source->name);
  const auto begin = static_cast<uint32_t>(text.starts_with(kByteOrderMark) ? 3 : 0);
  const Location whole{source.get(), begin, static_cast<uint32_t>(text.size())};
  files_.push_back({std::move(source), dialect, std::move(prefix)});
  declare_globals(files_.back(), whole, false);
  return files_.back();
}

File* Names::file_of(std::string_view module) {
  std::string name(module);
  if (const auto known = modules_.find(name); known != modules_.end()) return known->second;
  File* file = nullptr;
  if (const std::string_view text = prelude_text(module); !text.empty()) {
    // A private part's names are shown as those of its module.
    file = &add_file(std::make_unique<ir::Source>(ir::Source{"<" + name + ">", std::string(text)}),
                     Dialect::kPython, name.substr(0, name.find("._")) + ".");
    file->is_prelude = true;
  } else if (is_in_archive(module)) {
    std::unique_ptr<ir::Source> source = archive_.load ? archive_.load(module) : nullptr;
    if (source) file = &add_file(std::move(source), Dialect::kSaved, name + ".");
  }
  return modules_[std::move(name)] = file;
}

Entity* Names::find_global(Site site, std::string_view name) {
  if (const auto found = site.file->globals.find(name); found != site.file->globals.end()) {
    Entity* above = found->second;
    while (above != nullptr && above->location.begin >= site.offset) above = above->shadowed;
    return follow(above != nullptr ? *above : *found->second);
  }
  if (site.file->is_opening) return nullptr;
  for (const std::string& path : site.file->open_modules) {
    External* module = nullptr;
    {
      const Override opening(site.file->is_opening, true);
      module = at_path(path).as<External>();
    }
    if (module == nullptr || module->is_busy) continue;
    // These two have too many names to list, and must not supply every misspelt one.
    if (module == &root_ && builtin_path(name, Dialect::kSaved) != name) continue;
    const Busy busy(*module);
    if (Entity& entity = member(*module, name); is_known(entity)) return &entity;
  }
  return nullptr;
}

Entity* Names::find(Site site, std::string_view name) {
  // Saved code names its own definitions in full.
  Entity* global = site.file->is_saved() ? nullptr : find_global(site, name);
  if (global != nullptr) return global;
  const std::string_view path = builtin_path(name, site.file->dialect);
  return path.empty() ? nullptr : &at_path(path);
}

Entity* Names::resolve(Site site, const Expr& path) {
  if (path.is(ExprKind::kName)) return find(site, path.text);
  Entity* base = path.is(ExprKind::kAttribute) ? resolve(site, path[0]) : nullptr;
  External* module = base != nullptr ? base->as<External>() : nullptr;
  return module != nullptr ? &member(*module, path.text) : nullptr;
}

Entity* Names::find_in_prelude(std::string_view module, std::string_view name) {
  File* file = file_of(module);
  return file != nullptr ? find_global({file}, name) : nullptr;
}

Entity* Names::find_definition(std::string_view module, std::string_view name) {
  // A submodule, which its parent may well import from.
  if (!prelude_text(fmt::format("{}.{}", module, name)).empty()) return nullptr;
  File* file = file_of(module);
  Entity* found = file != nullptr ? find_global({file}, name) : nullptr;
  if (found == nullptr && module == "torch") return find_in_prelude("torch.functional", name);
  return found;
}

Entity& Names::member(External& module, std::string_view name) {
  if (const auto known = module.members.find(name); known != module.members.end()) {
    return *known->second;
  }
  Entity* entity = nullptr;
  if (&module == &root_) {
    const bool is_root = name == "typing" || name == "typing_extensions" || name == "builtins";
    entity = is_root ? &root_ : &external(std::string(name));
  } else if (module.name == "torch.ops.aten" && name == "autograd") {
    entity = &at_path("torch.autograd");  // saved code's `torch` is otherwise just the operators
  } else if (module.name.starts_with("torch.ops.") && !module.operator_name.empty()) {
    entity = &module;  // one overload of an operator, which the arguments pick just as well
  } else {
    entity = find_definition(module.name, name);
    if (entity == nullptr) entity = &external(fmt::format("{}.{}", module.name, name));
  }
  return *module.members.emplace(arena_.keep_text(name), entity).first->second;
}

External& Names::external(std::string path) {
  std::optional<Value> constant = constant_named(path);
  if (constexpr std::string_view kSaved = "CONSTANTS.c";
      path.starts_with(kSaved) && archive_.constant) {
    size_t index = 0;
    if (is_number(std::string_view(path).substr(kSaved.size()), index))
      constant = archive_.constant(index);
  }
  auto& entity = create<External>(std::move(path));
  entity.operator_name = operator_name_of(entity.name);
  entity.constant = std::move(constant);
  return entity;
}

Entity& Names::at_path(std::string_view path) {
  RL_CHECK(std::count(path.begin(), path.end(), '.') < kMaxNesting,
           "a name is nested past the limit of {} levels", kMaxNesting);
  Entity* entity = &root_;
  for (size_t at = 0; at <= path.size();) {
    const size_t dot = std::min(path.find('.', at), path.size());
    External* module = entity->as<External>();
    if (module == nullptr) return external(std::string(path));
    entity = &member(*module, path.substr(at, dot - at));
    at = dot + 1;
  }
  return *entity;
}

Entity* Names::follow(Entity& entity) {
  auto* variable = entity.as<Variable>();
  const auto* import = entity.as<ImportedName>();
  if (variable == nullptr && import == nullptr) return &entity;
  // A module of the prelude may import from the very module that it stands for.
  if (import != nullptr && entity.is_busy) return nullptr;
  if (variable != nullptr && variable->target != nullptr) return variable->target;
  const Nesting nesting(depth_, kMaxNesting, entity.location, "names for names are");
  const Busy busy(entity);
  return import != nullptr ? &at_path(import->target) : variable->target = &target_of(*variable);
}

Entity& Names::target_of(Variable& variable) {
  if (variable.is_opaque) return variable;
  const Site site{variable.file, variable.location.begin};
  const Expr* value = statement_of(variable).value;
  if (value->is(ExprKind::kCall) && value->items.size() > 1) {
    const Entity* callee = resolve(site, (*value)[0]);
    const std::string_view name = callee != nullptr ? callee->name : std::string_view();
    if (name == "torch.jit.script") value = value->items[1];
    if (name == "NamedTuple" || name == "collections.namedtuple") {
      auto& made = create<Class>(variable.name, variable.file, variable.location);
      made.factory_call = value;
      made.form = Class::Form::kNamedTuple;
      made.is_read = true;
      return made;
    }
  }
  Entity* named = resolve(site, *value);
  return named != nullptr ? *named : variable;
}

const Stmt& Names::statement_of(Variable& variable) {
  if (variable.statement == nullptr && !variable.is_opaque) {
    variable.statement = &parser(*variable.file, variable.location).statement();
  }
  if (variable.is_opaque || variable.statement->kind != StmtKind::kAssign ||
      variable.statement->value == nullptr) {
    fail_at(variable.location, "only running this Python would tell what '{}' is", variable.name);
  }
  return *variable.statement;
}

std::vector<std::string> Names::names_in(const File& file) const {
  std::vector<std::string> names = builtin_names();
  for (const Entity* entity : file.bindings) names.emplace_back(last_name(entity->name));
  return names;
}

std::vector<std::string> Names::names_in(const External& module) {
  std::vector<std::string> names = operators_in(module.name);
  std::vector<const File*> files{file_of(module.name), file_of(module.name + ".functional")};
  if (files[0] != nullptr) {
    for (const std::string& path : files[0]->open_modules) files.push_back(file_of(path));
  }
  for (const File* file : files) {
    if (file == nullptr) continue;
    for (const Entity* entity : file->bindings) names.emplace_back(last_name(entity->name));
  }
  return names;
}

std::string Names::correction_of(std::string_view path) {
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    const External* module = at_path(path.substr(0, dot)).as<External>();
    if (module == nullptr) break;
    const std::string_view part = path.substr(dot + 1, path.find('.', dot + 1) - dot - 1);
    std::vector<std::string> known = builtins_in(module->name);
    for (std::string& name : names_in(*module)) known.push_back(std::move(name));
    if (std::find(known.begin(), known.end(), part) == known.end()) return suggestion(part, known);
  }
  return {};
}

}  // namespace rl::frontend
