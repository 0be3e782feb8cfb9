// What follows a dot.

#include "frontend/emit/emitter.h"
#include "frontend/externals.h"
#include "ops/native_classes.h"
#include "values/containers.h"

namespace rl::frontend {
namespace {

using enum TypeKind;

bool takes(const ops::Operator& op, const TypePtr& receiver) {
  const std::vector<ops::Argument>& arguments = op.schema.arguments;
  if (arguments.empty()) return false;
  const TypePtr& formal = arguments[op.schema.find_argument("self").value_or(0)].type;
  TypeBindings bindings;
  bindings.infer(*formal, receiver);
  const TypePtr wanted = bindings.apply(formal);
  return wanted && conversion_target(*receiver, wanted, Conversions::kExact) != nullptr;
}

bool holds_growing_class(const Type& type, const Program& program) {
  const Class* owner = program.class_of(type);
  if (type.is(kClass)) return owner != nullptr && owner->growing != nullptr;
  return std::any_of(type.parts().begin(), type.parts().end(),
                     [&](const TypePtr& part) { return holds_growing_class(*part, program); });
}

}  // namespace

Symbol Emitter::attribute(Symbol base, std::string_view name) {
  if (base.value == nullptr) {
    if (Class* owner = base.entity->as<Class>()) return class_attribute(*owner, name);
    if (auto* module = base.entity->as<External>(); module != nullptr && !module->constant) {
      return {nullptr, &names().member(*module, name)};
    }
  }
  Var* value = value_of(base);
  if (Var* result = try_wait(value)) value = result;
  if (const std::optional<Symbol> found = find_attribute(value, name)) return *found;
  if (is_saved() && value->type->is(kClass) && program_.class_of(*value->type) == nullptr) {
    throw Unsupported{fmt::format("{}.{}", value->type->name(), name), builder_.location()};
  }
  fail_attribute(*value->type, name);
}

Symbol Emitter::class_attribute(Class& owner, std::string_view name) {
  const TypePtr& type = program_.type_of(owner);
  if (const std::optional<size_t> index = type->is(kEnum) ? type->find_field(name) : std::nullopt) {
    return {builder_.constant(make_ref<EnumMember>(type, *index))};
  }
  if (const auto found = owner.members.find(name); found != owner.members.end()) {
    return {nullptr, found->second};
  }
  if (name == "__new__") return {nullptr, &names().at_path("object.__new__")};
  fail_attribute(*type, name);
}

std::optional<Symbol> Emitter::find_attribute(Var* value, std::string_view name) {
  const Type& type = *value->type;
  if (const std::optional<size_t> field = type.is(kEnum) ? std::nullopt : type.find_field(name)) {
    return Symbol{type.is(kTuple) ? builder_.tuple_item(value, *field)
                                  : builder_.attribute(value, *field)};
  }
  if (const Class* owner = program_.class_of(type);
      owner != nullptr && owner->members.contains(name)) {
    Entity* member = owner->members.at(name);
    Function* method = member->as<Function>();
    if (method == nullptr) return Symbol{constant_of(*member)};
    if (method->role == Function::Role::kProperty) {
      return Symbol{call_function(*method, positional({value}))};
    }
    return Symbol{method->role == Function::Role::kMethod ? value : nullptr, method};
  }
  if (type.is(kEnum) && name == "name") return Symbol{call_operator("prim::EnumName", {value})};
  if (type.is(kEnum) && name == "value") {
    ir::Node& node = builder_.add(ir::Kind::kOperator, {value}, {type.element()});
    node.op = &ops::find_operator("prim::EnumValue." + to_string(*type.element()));
    return Symbol{node.output()};
  }
  if (ops::is_native(type)) {
    const std::string_view own = std::string_view(type.name()).substr(ops::kNativePrefix.size());
    const std::string path = fmt::format("torch.ops.{}.{}", own.substr(0, own.find('.')), name);
    if (!ops::find_operators(operator_name_of(path)).empty()) {
      return Symbol{value, &names().at_path(path)};
    }
  }
  if (type.is(kClass) || type.is(kInterface) || type.is(kEnum)) return std::nullopt;
  return find_builtin_attribute(value, name);
}

std::optional<Symbol> Emitter::find_builtin_attribute(Var* value, std::string_view name) {
  const auto takes_value = [&](const ops::Operator* op) { return takes(*op, value->type); };
  for (const std::string_view space : {"prim", "aten"}) {
    for (const ops::Operator* op : ops::find_operators(fmt::format("{}::{}", space, name))) {
      if (!op->has(ops::kProperty) || op->schema.arguments.size() != 1 || !takes_value(op))
        continue;
      Match match;
      const Arguments arguments = positional({value});
      find_match({{&op->schema, op}}, arguments, Conversions::kExact, match);
      return Symbol{add_operator(*op, match, arguments, nullptr)};
    }
  }
  const bool is_tensor = value->type->is(kTensor);
  const std::string path = fmt::format("torch.ops.{}.{}", name == "tolist" ? "prim" : "aten", name);
  if (Entity* written = is_tensor ? names().find_in_prelude("torch.Tensor", name) : nullptr;
      written != nullptr && written->as<Function>() != nullptr) {
    return Symbol{value, written};
  }
  const Span<const ops::Operator*> overloads = ops::find_operators(operator_name_of(path));

  if (std::none_of(overloads.begin(), overloads.end(), takes_value) &&
      !(is_tensor && (defers_missing() ||
                      written_overloads(names(), fmt::format("aten::{}", name)) != nullptr))) {
    return std::nullopt;
  }
  return Symbol{value, &names().at_path(path)};
}

void Emitter::fail_attribute(const Type& type, std::string_view name) {
  std::vector<std::string> known(type.fields().begin(), type.fields().end());
  if (const Class* owner = program_.class_of(type)) {
    for (const Function* method : owner->methods) known.emplace_back(last_name(method->name));
  } else {
    const TypePtr receiver(&type);
    for (const std::string& full_name : ops::operator_names()) {
      const Span<const ops::Operator*> overloads = ops::find_operators(full_name);
      if (std::any_of(overloads.begin(), overloads.end(), [&](const ops::Operator* op) {
            return takes(*op, receiver) &&
                   (full_name.starts_with("aten::") || op->has(ops::kProperty));
          })) {
        known.push_back(full_name.substr(full_name.rfind(':') + 1));
      }
    }
  }
  fail_here("{} has no attribute or method '{}'{}", to_string(type), name,
            type.is_optional()                 ? "; test it with 'is not None' first"
            : type.is(kUnion) || type.is(kAny) ? "; narrow it with isinstance first"
                                               : suggestion(name, known));
}

void Emitter::set_attribute(Var* object, std::string_view name, Var* value) {
  const Type& type = *object->type;
  if (Function* property = program_.find_method(type, name);
      property != nullptr && property->role == Function::Role::kProperty) {
    if (property->setter == nullptr) fail_here("the property '{}' has no setter", name);
    call_function(*property->setter, positional({object, value}));
    return;
  }
  if (!type.is(kClass) || ops::is_native(type))
    fail_here("cannot set the attribute '{}' of {}", name, to_string(type));
  if (&type == growing_ && !type.find_field(name)) {
    if (branch_depth_ > 0)
      fail_here("the attribute '{}' must first be set outside any branch or loop", name);
    if (holds_growing_class(*value->type, program_)) {
      fail_here("the attribute '{}' makes {} hold itself: recursion is not supported", name,
                to_string(type));
    }
    growing_->add_field(std::string(name), value->type);
  }
  const std::optional<size_t> field = type.find_field(name);
  if (!field) {
    const std::string close = suggestion(name, type.fields());
    fail_here("{} has no attribute '{}'{}", to_string(type), name,
              close.empty() ? "; only __init__ can add one" : close);
  }
  const TypePtr& declared = type.parts()[*field];
  Var* converted = convert(value, declared);
  if (converted == nullptr) {
    fail_here("the attribute '{}' is {}, so it cannot become {}{}", name, to_string(*declared),
              to_string(*value->type), why_not(*value->type, *declared));
  }
  builder_.set_attribute(object, *field, converted);
}

}  // namespace rl::frontend
