// The part of Program that reads type annotations.

#include "frontend/program.h"
#include "frontend/typing.h"
#include "ops/native_classes.h"
#include "values/compare.h"

namespace rl::frontend {
namespace {

using enum TypeKind;

constexpr std::pair<std::string_view, TypeKind> kSimpleTypes[] = {
    {"Tensor", kTensor},
    {"int", kInt},
    {"float", kFloat},
    {"bool", kBool},
    {"str", kString},
    {"NoneType", kNone},
    {"Device", kDevice},
    {"number", kNumber},
    {"complex", kComplex},
    {"Any", kAny},
    {"torch.Tensor", kTensor},
    {"torch.nn.Parameter", kTensor},
    {"torch.nn.parameter.Parameter", kTensor},
    {"torch.device", kDevice},
    {"torch.dtype", kInt},
    {"torch.layout", kInt},
    {"torch.memory_format", kInt},
    {"torch.qscheme", kInt},
    {"torch.Generator", kGenerator},
    {"torch.types.Number", kNumber},
    {"numbers.Number", kNumber}};

constexpr std::pair<std::string_view, std::string_view> kGenericSpellings[] = {
    {"list", "List"},
    {"tuple", "Tuple"},
    {"dict", "Dict"},
    {"OrderedDict", "Dict"},
    {"collections.OrderedDict", "Dict"},
    {"torch.jit.Final", "Final"},
    {"torch.jit.Future", "Future"},
    {"torch.futures.Future", "Future"},
    {"torch._awaits._Await", "Await"},
    {"torch.jit._Await", "Await"}};

std::string_view generic_name(std::string_view path) {
  for (const auto& [spelling, name] : kGenericSpellings) {
    if (path == spelling) return name;
  }
  const std::string_view last = last_name(path);
  constexpr std::string_view kBroadcasting = "BroadcastingList";
  if (last.starts_with(kBroadcasting) && last.size() == kBroadcasting.size() + 1 &&
      last.back() >= '1' && last.back() <= '9') {
    return "List";
  }
  // typing's names are often imported by way of these.
  const bool is_reexport =
      path.starts_with("torch.jit.annotations.") || path.starts_with("torch._jit_internal.");
  return is_reexport ? last : path;
}

bool can_be_key(const Type& type) {
  return !type.is(kList) && !type.is(kDict) && !type.is(kFuture);
}

}  // namespace

TypePtr Program::resolve_type(File& file, const Expr& annotation) {
  const Nesting nesting = deeper(annotation.location);
  TypePtr type;
  blame(annotation.location, [&] {
    if (annotation.is(ExprKind::kNone)) {
      type = none_type();
    } else if (annotation.is(ExprKind::kSubscript)) {
      type = generic_type(file, annotation);
    } else if (annotation.is(ExprKind::kBinary) && annotation.text == "|") {
      type = Type::union_of({resolve_type(file, annotation[0]), resolve_type(file, annotation[1])});
    } else if (annotation.is(ExprKind::kString) && !annotation.text.empty()) {
      const std::string_view written = text_at(annotation.location);
      Location inside = annotation.location;
      inside.end = inside.begin + written.find_last_not_of("\"'") + 1;
      inside.begin += written.find_first_not_of("\"'");
      RL_CHECK(inside.begin < inside.end, "this is not a type");
      type = resolve_type(file, names_.parser(file, inside, true).whole_expression());
    } else {
      type = named_type(file, annotation);
    }
  });
  return type;
}

TypePtr Program::named_type(File& file, const Expr& path) {
  const std::string_view written = text_at(path.location);
  RL_CHECK(path.is(ExprKind::kName) || path.is(ExprKind::kAttribute), "this is not a type");
  Entity* entity = names_.resolve({&file}, path);
  RL_CHECK(entity != nullptr, "unknown type '{}'{}", written,
           suggestion(written, names_.names_in(file)));
  if (Class* owner = entity->as<Class>()) return type_of(*owner);
  if (auto* alias = entity->as<Variable>()) {
    const Expr& value = *names_.statement_of(*alias).value;
    if (value.is(ExprKind::kCall) && value[0].text == "TypeVar") return Type::variable(alias->name);
    const Busy busy(*alias);
    if (!alias->type) alias->type = resolve_type(*alias->file, value);
    check_size(*alias->type);
    return alias->type;
  }
  const std::string_view name = entity->name;
  for (const auto& [known, kind] : kSimpleTypes) {
    if (name == known) return Type::of(kind);
  }
  if (name == "torch.Size") return int_list_type();
  if (name.starts_with("torch.") && name.ends_with("Tensor")) return tensor_type();
  if (const ops::NativeClass* native = ops::find_native_class(name)) return native->type();
  if (name.starts_with(ops::kNativePrefix)) {
    TypePtr& native = native_types_[entity];
    return native ? native : native = Type::nominal(kClass, entity->name);
  }
  const std::string_view generic = generic_name(name);
  RL_CHECK(generic != "List" && generic != "Dict" && generic != "Tuple" && generic != "Optional",
           "'{}' needs the types of its contents, in brackets", written);
  fail("unknown type '{}'{}", written, names_.correction_of(name));
}

TypePtr Program::generic_type(File& file, const Expr& subscript) {
  const Entity* head = names_.resolve({&file}, subscript[0]);
  const std::string_view written = text_at(subscript[0].location);
  RL_CHECK(head != nullptr, "unknown type '{}'{}", written,
           suggestion(written, names_.names_in(file)));
  const std::string_view name = generic_name(head->name);
  const Exprs items =
      subscript[1].is(ExprKind::kTuple) ? subscript[1].items : subscript.items.last(1);
  if (name == "Literal") return rl::type_of(evaluate({&file}, subscript[1], nullptr));
  if (name == "Annotated" && !items.empty()) return resolve_type(file, *items[0]);

  std::vector<TypePtr> parts;
  for (const Expr* item : items) {
    if (item->is(ExprKind::kEllipsis)) {
      fail_at(item->location, "a tuple has a fixed length in TorchScript; use a List");
    }
    parts.push_back(resolve_type(file, *item));
  }
  const auto exactly = [&](size_t count) -> const TypePtr& {
    RL_CHECK(parts.size() == count, "'{}' takes {}, not {}", written, counted(count, "type"),
             parts.size());
    return parts[0];
  };
  if (name == "Optional") return Type::optional(exactly(1));
  if (name == "List") return Type::list(exactly(1));
  if (name == "Tuple") return Type::tuple(parts);
  if (name == "Union") return Type::union_of(parts);
  if (name == "Future") return Type::future(exactly(1));
  if (name == "Await") return await_type(exactly(1));
  if (name == "Final") return exactly(1);
  RL_CHECK(name == "Dict", "the type '{}' is not supported in TorchScript", written);
  RL_CHECK(can_be_key(*exactly(2)), "{} cannot be the key of a dict", to_string(*parts[0]));
  return Type::dict(parts[0], parts[1]);
}

}  // namespace rl::frontend
