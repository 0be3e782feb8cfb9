// The part of Names that turns the outline of a file or a class into entities.

#include "base/limits.h"
#include "frontend/diagnostics.h"
#include "frontend/externals.h"
#include "frontend/names.h"
#include "frontend/syntax/characters.h"

namespace rl::frontend {
namespace {

using Form = Class::Form;

bool is_among(std::string_view word, Span<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// "unused" of "@torch.jit.unused", or nothing if the section is no decorator.
std::string_view decorator_name(const Section& section) {
  const std::string_view text = text_at(section.whole);
  if (!text.starts_with('@')) return {};
  return last_name(text.substr(1, text.find_first_of("(# \t", 2) - 1));
}

/// What follows the first word.
std::string_view rest_of(const Section& section) {
  const std::string_view rest = text_at(section.whole).substr(section.first_word.size());
  return rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size()));
}

void bind_global(File& file, std::string_view name, Entity& entity) {
  entity.shadowed = std::exchange(file.globals[name], &entity);
  file.bindings.push_back(&entity);
}

}  // namespace

void Names::declare_globals(File& file, Location range, bool is_conditional) {
  const Nesting nesting(depth_, kMaxNesting, range, "blocks are");
  Decorators decorators;
  for (const Section& section : outline(range)) {
    if (const std::string_view name = decorator_name(section); !name.empty()) {
      decorators.push_back(name);
      continue;
    }
    const std::string_view word = section.first_word;
    const std::string_view name = section.second_word;
    if ((word == "def" || word == "class") && is_conditional) {
      auto& unsure = create<Variable>(file.prefix + std::string(name), &file, section.whole);
      unsure.is_opaque = true;
      bind_global(file, name, unsure);
    } else if (word == "def") {
      if (Function* added = declare_function(file, section, decorators, nullptr)) {
        bind_global(file, name, *added);
      }
    } else if (word == "class") {
      auto& added = create<Class>(file.prefix + std::string(name), &file, section.whole);
      added.block = section.block;
      if (is_among("interface", decorators)) added.form = Form::kInterface;
      if (is_among("dataclass", decorators)) added.form = Form::kDataclass;
      bind_global(file, name, added);
    } else if (word == "import" || word == "from") {
      declare_imports(file, section, is_conditional);
    } else if (is_among(word, {"if", "elif", "else", "for", "while", "with", "try", "finally"})) {
      // The file is read as if imported, and its `try` blocks as if they succeed.
      if (name != "__name__") declare_globals(file, section.block, is_conditional || word != "try");
    } else if (!word.empty() && word != "except") {
      declare_variables(file, section, is_conditional);
    }
    decorators.clear();
  }
}

void Names::declare_imports(File& file, const Section& section, bool is_conditional) {
  for (Import& import : parser(file, section.whole).imports()) {
    if (import.name == "*") {
      file.open_modules.push_back(std::move(import.target));
    } else if (!is_conditional || !file.globals.contains(import.name)) {
      auto& added = create<ImportedName>(std::string(import.name), &file, section.whole);
      added.target = std::move(import.target);
      bind_global(file, import.name, added);
    }
  }
}

void Names::declare_variables(File& file, const Section& section, bool is_conditional) {
  const auto declare = [&](std::string_view name, bool is_opaque) {
    auto& added = create<Variable>(file.prefix + std::string(name), &file, section.whole);
    added.is_opaque = is_opaque;
    bind_global(file, name, added);
  };
  const std::string_view rest = rest_of(section);
  const size_t equals = rest.find('=');
  if (equals == std::string_view::npos || rest.substr(equals).starts_with("==")) return;
  if (equals == 0 || rest[0] == ':') return declare(section.first_word, is_conditional);
  if (rest.substr(0, equals).find_first_of("([.") != std::string_view::npos) return;
  // `a, b = ...` or `a += ...`
  const std::string_view targets =
      text_at(section.whole)
          .substr(0, section.whole.end - section.whole.begin - rest.size() + equals);
  for (auto at = targets.begin(); at != targets.end();) {
    const auto end = std::find_if_not(at, targets.end(), is_name_character);
    declare({at, end}, true);
    at = std::find_if(end, targets.end(), is_name_character);
  }
}

Function* Names::declare_function(File& file, const Section& section, const Decorators& decorators,
                                  Class* owner) {
  const EntityMap& scope = owner != nullptr ? owner->members : file.globals;
  const auto known = scope.find(section.second_word);
  Function* earlier = known != scope.end() ? known->second->as<Function>() : nullptr;
  const bool is_overload = is_among("overload", decorators) || is_among("_overload", decorators) ||
                           is_among("_overload_method", decorators);
  if (earlier != nullptr && earlier->awaits_overloads) {
    if (is_overload) earlier->definitions.push_back({section.whole, section.whole});
    for (Definition& definition : earlier->definitions) {
      if (!is_overload) definition.code = section.whole;
    }
    earlier->awaits_overloads = is_overload;
    return nullptr;
  }
  const std::string prefix = owner != nullptr ? owner->name + "." : file.prefix;
  auto& added = create<Function>(prefix + std::string(section.second_word), &file, section.whole);
  added.definitions.push_back({section.whole, section.whole});
  added.awaits_overloads = is_overload;
  added.is_python_only = is_among("unused", decorators) || is_among("ignore", decorators);
  added.owner = owner;
  if (owner != nullptr && !is_among("staticmethod", decorators)) {
    added.role = is_among("classmethod", decorators) ? Function::Role::kClassMethod
                 : is_among("property", decorators)  ? Function::Role::kProperty
                                                     : Function::Role::kMethod;
  }
  if (earlier == nullptr || !(is_among("setter", decorators) || is_among("deleter", decorators))) {
    return &added;
  }
  if (is_among("setter", decorators)) earlier->setter = &added;
  return nullptr;
}

void Names::read_bases(Class& owner) {
  for (const Expr* written : parser(*owner.file, owner.location).class_bases()) {
    Entity* base = resolve({owner.file, owner.location.begin}, *written);
    const std::string_view name = base != nullptr ? base->name : std::string_view();
    Class* parent = base != nullptr ? base->as<Class>() : nullptr;
    if (is_builtin_exception(name) ||
        (parent != nullptr && read(*parent).form == Form::kException)) {
      owner.form = Form::kException;
    } else if (name == "NamedTuple") {
      owner.form = Form::kNamedTuple;
    } else if (name == "enum.Enum" || name == "enum.IntEnum") {
      owner.form = Form::kEnum;
    } else if (name == "Interface") {
      owner.form = Form::kInterface;
    } else if (name == "torch.nn.Module" || name == "torch.jit.ScriptModule" ||
               (parent != nullptr && parent->form == Form::kModule)) {
      if (owner.form != Form::kInterface) owner.form = Form::kModule;
    } else if (name != "object" && name != "str" && name != "int") {
      fail_at(written->location, "inheritance is not supported in TorchScript");
    }
  }
}

Class& Names::read(Class& owner) {
  if (owner.is_read) return owner;
  const Nesting nesting(depth_, kMaxNesting, owner.location, "base classes are");
  const Busy busy(owner);
  // An earlier try may have run out of memory.
  owner.members.clear();
  owner.methods.clear();
  owner.declarations.clear();
  read_bases(owner);
  Decorators decorators;
  for (const Section& section : outline(owner.block)) {
    if (const std::string_view name = decorator_name(section); !name.empty()) {
      decorators.push_back(name);
      continue;
    }
    const std::string_view rest = rest_of(section);
    const bool has_fields = owner.form != Form::kPlain || owner.file->is_saved();
    if (section.first_word == "def") {
      if (Function* method = declare_function(*owner.file, section, decorators, &owner)) {
        owner.members[section.second_word] = method;
        owner.methods.push_back(method);
      }
    } else if (has_fields && !rest.starts_with(": Final[")) {
      owner.declarations.push_back(section);
    } else if (rest.starts_with('=') || (rest.starts_with(':') && rest.find('=') != rest.npos)) {
      owner.members[section.first_word] = &create<Variable>(
          fmt::format("{}.{}", owner.name, section.first_word), owner.file, section.whole);
    }
    decorators.clear();
  }
  owner.is_read = true;
  return owner;
}

}  // namespace rl::frontend
