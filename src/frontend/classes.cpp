// The part of Program that makes types of classes.

#include "frontend/program.h"
#include "frontend/syntax/characters.h"
#include "frontend/typing.h"
#include "ops/quantized/packed.h"
#include "values/compare.h"

namespace rl::frontend {
namespace {

using Form = Class::Form;

std::vector<std::string>* listed_names(Class& module, std::string_view list) {
  return list == "__parameters__"          ? &module.parameter_names
         : list == "__buffers__"           ? &module.buffer_names
         : list == "__forward_pre_hooks__" ? &module.pre_hooks
         : list == "__forward_hooks__"     ? &module.post_hooks
                                           : nullptr;
}

/// The fields in `namedtuple("P", "x y")` or in `NamedTuple("P", [("x", int)])`.
std::vector<Parameter> factory_fields(const Expr& call) {
  if (call.items.size() != 3) fail_at(call.location, "expected a name and a list of fields");
  std::vector<Parameter> fields;
  const std::string_view words = call[2].is(ExprKind::kString) ? call[2].text : "";
  for (auto at = words.begin();
       (at = std::find_if(at, words.end(), is_name_character)) != words.end();) {
    const auto begin = std::exchange(at, std::find_if_not(at, words.end(), is_name_character));
    fields.push_back({{begin, at}, call.location});
  }
  for (const Expr* item : call[2].items) {
    const bool is_typed = item->is(ExprKind::kTuple) && item->items.size() == 2;
    const Expr& name = is_typed ? (*item)[0] : *item;
    if (!name.is(ExprKind::kString)) fail_at(name.location, "expected the name of a field");
    fields.push_back({name.text, name.location, is_typed ? item->items[1] : nullptr});
  }
  if (fields.empty()) fail_at(call[2].location, "expected a list of fields");
  return fields;
}

/// Before PyTorch 1.6, quantized modules declared their packed weights to be a tensor.
TypePtr with_packed_weights(std::string_view module, std::string_view attribute, TypePtr declared) {
  if (attribute != "_packed_params" || !declared->is(TypeKind::kTensor) ||
      !module.starts_with("__torch__.torch.nn.") || module.find(".quantized.") == module.npos) {
    return declared;
  }
  if (last_name(module).starts_with("Linear")) return ops::quantized::linear_class().type();
  return ops::quantized::convolution_class(module.ends_with("3d") ? 3 : 2).type();
}

/// Whether a method is being compiled, and only that will tell its result type.
bool awaits_result(const Function* method) {
  const Definition& definition = method->definitions.front();
  return definition.schema.results.empty() && !definition.instances.empty() &&
         !definition.instances.front().is_finished;
}

}  // namespace

const TypePtr& Program::type_of(Class& owner) {
  if (owner.failure) std::rethrow_exception(owner.failure);
  if (owner.type && !owner.is_busy && !owner.was_interrupted) return owner.type;
  const Nesting nesting = deeper(owner.location);
  names_.read(owner);
  try {
    owner.was_interrupted = false;
    define(owner);
    if (owner.type->is(TypeKind::kInterface) || owner.type->is(TypeKind::kClass)) introduce(owner);
    owner.growing = nullptr;
  } catch (const CompileError&) {
    owner.failure = std::current_exception();
    throw;
  } catch (...) {
    // Methods may have been declared with a growing type, so it must stay the same one.
    owner.was_interrupted = owner.growing != nullptr;
    if (!owner.was_interrupted) classes_.erase(std::exchange(owner.type, nullptr).get());
    throw;
  }
  return owner.type;
}

Type& Program::create_type(Class& owner, TypeKind kind) {
  const Ref<Type> type = Type::nominal(kind, owner.name, owner.form == Form::kModule);
  owner.type = type;
  classes_[type.get()] = &owner;
  return *type;
}

void Program::define(Class& owner) {
  if (owner.form == Form::kException) {
    fail_at(owner.location, "the exception '{}' can only be raised", owner.name);
  }
  if (owner.form == Form::kModule && !owner.file->is_saved()) {
    fail_at(owner.location,
            "only Python can construct the module '{}'; script it and save it with torch.jit.save",
            owner.name);
  }
  // The earliest archives declare no attributes either.
  const bool is_undeclared = names_.archive_version() == 1 && owner.declarations.empty();
  if (owner.form == Form::kPlain && (!owner.file->is_saved() || is_undeclared)) {
    if (owner.growing == nullptr) owner.growing = &create_type(owner, TypeKind::kClass);
    if (Function* initializer = find_method(*owner.type, "__init__")) {
      compile(*initializer, initializer->definitions.front());
    }
    return;
  }
  const Busy busy(owner);
  switch (owner.form) {
    case Form::kInterface: create_type(owner, TypeKind::kInterface); break;
    case Form::kEnum: define_enum(owner); break;
    case Form::kNamedTuple:
    case Form::kDataclass: define_record(owner); break;
    default: define_saved_class(owner);
  }
}

void Program::define_saved_class(Class& owner) {
  Type& type = create_type(owner, TypeKind::kClass);
  for (const Section& section : owner.declarations) {
    const Stmt& statement = names_.parser(*owner.file, section.whole).statement();
    if (statement.kind != StmtKind::kAssign) continue;
    const Expr& target = *statement.targets[0];
    const auto add = [&](std::string_view name, const Expr& annotation) {
      const TypePtr field =
          with_packed_weights(owner.name, name, resolve_type(*owner.file, annotation));
      if (type.find_field(name)) {
        fail_at(target.location, "the attribute '{}' is declared twice", name);
      }
      blame(target.location, [&] { type.add_field(std::string(name), field); });
    };
    if (statement.annotation != nullptr) {
      add(target.text, *statement.annotation);
    } else if (target.is(ExprKind::kSubscript) && target[0].text == "__annotations__") {
      add(target[1].text, *statement.value);
    } else if (std::vector<std::string>* names = listed_names(owner, target.text)) {
      names->clear();
      for (const Expr* name : statement.value->items) names->emplace_back(name->text);
    }
  }
}

void Program::define_record(Class& owner) {
  std::vector<Parameter> fields;
  if (owner.factory_call != nullptr) fields = factory_fields(*owner.factory_call);
  for (const Section& section : owner.declarations) {
    const Stmt& line = names_.parser(*owner.file, section.whole).statement();
    if (line.annotation == nullptr) continue;
    fields.push_back({line.targets[0]->text, line.location, line.annotation, line.value});
  }
  std::vector<std::string> names;
  std::vector<TypePtr> types;
  owner.constructor = {.name = owner.name};
  for (const Parameter& field : fields) {
    names.emplace_back(field.name);
    types.push_back(field.annotation != nullptr ? resolve_type(*owner.file, *field.annotation)
                                                : tensor_type());
    owner.constructor.arguments.push_back({names.back(), types.back()});
    if (field.default_value == nullptr) continue;
    owner.constructor.arguments.back().default_value =
        evaluate({owner.file, owner.location.begin}, *field.default_value, types.back());
  }
  if (owner.form == Form::kNamedTuple) {
    owner.type = Type::named_tuple(owner.name, std::move(names), types);
    check_size(*owner.type);
    classes_[owner.type.get()] = &owner;
  } else {
    Type& type = create_type(owner, TypeKind::kClass);
    for (size_t i = 0; i < names.size(); ++i) type.add_field(std::move(names[i]), types[i]);
  }
  owner.constructor.results.push_back({"", owner.type});
}

void Program::define_enum(Class& owner) {
  Type& type = create_type(owner, TypeKind::kEnum);
  uint64_t automatic = 1;
  for (const Section& section : owner.declarations) {
    const Stmt& line = names_.parser(*owner.file, section.whole).statement();
    if (line.kind != StmtKind::kAssign || line.value == nullptr) continue;
    const bool is_automatic = line.value->is(ExprKind::kCall) && (*line.value)[0].text == "auto";
    const Value value = is_automatic
                            ? static_cast<int64_t>(automatic)
                            : evaluate({owner.file, owner.location.begin}, *line.value, nullptr);
    const TypePtr member = rl::type_of(value);
    if (member->is(TypeKind::kInt)) automatic = static_cast<uint64_t>(value.as_int()) + 1;
    const bool is_simple =
        member->is(TypeKind::kInt) || member->is(TypeKind::kFloat) || member->is(TypeKind::kString);
    if (!is_simple || (!type.parts().empty() && !member->equals(*type.element()))) {
      fail_at(line.value->location, "an enum's values must be all int, all float or all str");
    }
    type.add_member(std::string(line.targets[0]->text), member, value);
  }
  if (type.parts().empty()) fail_at(owner.location, "the enum '{}' has no members", owner.name);
}

Class* Program::class_of(const Type& type) const {
  const auto found = classes_.find(&type);
  return found == classes_.end() ? nullptr : found->second;
}

Function* Program::find_method(const Type& type, std::string_view name) const {
  const Class* owner = class_of(type);
  if (owner == nullptr) return nullptr;
  const auto found = owner->members.find(name);
  return found == owner->members.end() ? nullptr : found->second->as<Function>();
}

const Type& Program::result_of(Function& function) {
  Definition& definition = declare(function, function.definitions.front());
  if (!definition.schema.results.empty()) return *definition.schema.results[0].type;
  if (function.owner->form == Form::kInterface) {
    fail_at(definition.signature->location, "a method of an interface needs a result type");
  }
  return *compile(function, definition).function.schema.results[0].type;
}

std::string Program::shortfall(const Type& type, const Type& interface) {
  for (Function* wanted : class_of(interface)->methods) {
    const std::string_view name = last_name(wanted->name);
    Function* offered = find_method(type, name);
    if (offered == nullptr || offered->role != Function::Role::kMethod) {
      return fmt::format("it has no method '{}'", name);
    }
    const auto& given = declare(*wanted, wanted->definitions.front()).schema.arguments;
    const auto& taken = declare(*offered, offered->definitions.front()).schema.arguments;
    const auto fits = [](const ops::Argument& from, const ops::Argument& to) {
      return from.type->is_subtype_of(*to.type);
    };
    if (given.empty() ||
        !std::equal(given.begin() + 1, given.end(), taken.begin() + 1, taken.end(), fits)) {
      return fmt::format("its method '{}' takes other arguments", name);
    }
    if (!result_of(*offered).is_subtype_of(result_of(*wanted))) {
      return fmt::format("its method '{}' returns {}, not {}", name, to_string(result_of(*offered)),
                         to_string(result_of(*wanted)));
    }
  }
  return {};
}

void Program::settle_interfaces() {
  // Reading signatures can bring in further classes, and can come back here.
  std::list<Meeting> postponed;
  try {
    while (!meetings_.empty()) {
      postponed.splice(postponed.end(), meetings_, std::prev(meetings_.end()));
      const auto [implementer, interface] = postponed.back();
      if (std::ranges::any_of(implementer->methods, awaits_result)) continue;
      if (shortfall(*type_of(*implementer), *type_of(*interface)).empty()) {
        implementer->type->add_interface(interface->type);
      }
      postponed.pop_back();
    }
  } catch (const CompileError&) {
    postponed.pop_back();
    meetings_.splice(meetings_.end(), postponed);
    throw;
  } catch (...) {
    // What a limit stopped is tried again.
    meetings_.splice(meetings_.end(), postponed);
    throw;
  }
  meetings_ = std::move(postponed);
}

void Program::introduce(Class& newcomer) {
  const auto meet = [&](Class& implementer, Class& interface) {
    const auto is_offered = [&](const Function* method) {
      return implementer.members.contains(last_name(method->name));
    };
    if (std::all_of(interface.methods.begin(), interface.methods.end(), is_offered)) {
      meetings_.push_back({&implementer, &interface});
    }
  };
  for (Class* interface : interfaces_) meet(newcomer, *interface);
  if (newcomer.form == Form::kInterface) {
    for (Class* implementer : implementers_) meet(*implementer, newcomer);
    interfaces_.push_back(&newcomer);
  }
  implementers_.push_back(&newcomer);
}

}  // namespace rl::frontend
