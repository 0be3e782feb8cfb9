#include "frontend/typing.h"

#include <algorithm>

#include "base/error.h"

namespace rl::frontend {
namespace {

using enum TypeKind;

constexpr size_t kMostAlternatives = 1000;

bool converts_implicitly(const Type& from, const Type& to) {
  if (from.is(kString)) return to.is(kDevice);
  const bool is_source = from.is(kTensor) || from.is(kNumber) || from.is(kBool);
  return is_source &&
         (to.is(kInt) || to.is(kFloat) || to.is(kNumber) || (to.is(kComplex) && from.is(kTensor)));
}

bool tuple_converts(const Type& from, const Type& to, Conversions allowed) {
  const Span<TypePtr> items = from.parts();
  if (to.is(kList)) {
    return std::all_of(items.begin(), items.end(), [&](const TypePtr& item) {
      return conversion_target(*item, to.element(), Conversions::kExact) != nullptr;
    });
  }
  return to.is(kTuple) && to.fields().empty() &&
         std::equal(items.begin(), items.end(), to.parts().begin(), to.parts().end(),
                    [&](const TypePtr& item, const TypePtr& wanted) {
                      return conversion_target(*item, wanted, allowed) != nullptr;
                    });
}

}  // namespace

TypePtr without_none(const TypePtr& type) {
  return type->is_optional() ? Type::union_of(type->parts().drop_back(1)) : type;
}

TypePtr unify(const TypePtr& a, const TypePtr& b) {
  if (b->is_subtype_of(*a)) return a;
  if (a->is_subtype_of(*b)) return b;
  if (a->is(kNone) || b->is(kNone)) return Type::union_of({a, b});
  if (a->is_optional() || b->is_optional()) {
    const TypePtr present = unify(without_none(a), without_none(b));
    return present ? Type::optional(present) : nullptr;
  }
  if (a->kind() != b->kind() || !(a->is(kTuple) || a->is(kFuture)) ||
      a->parts().size() != b->parts().size()) {
    return nullptr;
  }
  std::vector<TypePtr> parts;
  for (size_t i = 0; i < a->parts().size(); ++i) {
    parts.push_back(unify(a->parts()[i], b->parts()[i]));
    if (!parts.back()) return nullptr;
  }
  return a->is(kFuture) ? Type::future(parts[0]) : Type::tuple(parts);
}

TypePtr common_type(Span<TypePtr> types) {
  TypePtr common = types[0];
  for (const TypePtr& type : types.drop_front(1)) {
    TypePtr unified = unify(common, type);
    common = unified ? std::move(unified) : Type::union_of({common, type});
    RL_CHECK(alternatives_of(common).size() <= kMostAlternatives,
             "a union has grown past the limit of {} types", kMostAlternatives);
  }
  return common;
}

const TypePtr* conversion_target(const Type& from, const TypePtr& to, Conversions allowed) {
  if (from.is_subtype_of(*to)) return &to;
  // Among several alternatives, an implicit conversion would be a guess.
  if (to->is(kUnion) && to->parts().size() > (to->is_optional() ? 2 : 1)) {
    allowed = Conversions::kExact;
  }
  for (const TypePtr& target : alternatives_of(to)) {
    if (from.is(kTuple) ? tuple_converts(from, *target, allowed)
                        : allowed == Conversions::kImplicit && converts_implicitly(from, *target)) {
      return &target;
    }
  }
  return nullptr;
}

void TypeBindings::infer(const Type& formal, const TypePtr& actual) {
  if (!formal.has_variables()) return;
  if (formal.is(kVariable)) {
    const auto is_this = [&](const auto& binding) { return binding.first == formal.name(); };
    if (std::none_of(bound_.begin(), bound_.end(), is_this)) {
      bound_.push_back({formal.name(), actual});
    }
  } else if (formal.is(kUnion)) {
    if (!actual->is(kNone)) infer(*formal.element(), without_none(actual));
  } else if (formal.is(kList) && actual->is(kTuple)) {
    if (actual->parts().empty()) return;
    infer(*formal.element(), common_type(actual->parts()));
  } else if (formal.kind() == actual->kind() && formal.parts().size() == actual->parts().size()) {
    for (size_t i = 0; i < formal.parts().size(); ++i) {
      infer(*formal.parts()[i], actual->parts()[i]);
    }
  }
}

TypePtr TypeBindings::apply(const TypePtr& formal) const {
  if (!formal->has_variables()) return formal;
  if (formal->is(kVariable)) {
    for (const auto& [name, type] : bound_) {
      if (name == formal->name()) return type;
    }
    return nullptr;
  }
  std::vector<TypePtr> parts;
  for (const TypePtr& part : formal->parts()) {
    parts.push_back(apply(part));
    if (!parts.back()) return nullptr;
  }
  switch (formal->kind()) {
    case kList: return Type::list(parts[0]);
    case kDict: return Type::dict(parts[0], parts[1]);
    case kUnion: return Type::union_of(parts);
    case kFuture: return Type::future(parts[0]);
    default: return Type::tuple(parts);
  }
}

}  // namespace rl::frontend
