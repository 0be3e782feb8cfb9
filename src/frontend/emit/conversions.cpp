// Making values into the types that are asked for.

#include "frontend/emit/emitter.h"

namespace rl::frontend {

using enum TypeKind;

Vars Emitter::supply(const Candidate& candidate, const Match& match, const Arguments& arguments) {
  const Span<Operand> operands = arguments.operands;
  Vars inputs;
  for (size_t i = 0; i < match.supplies.size(); ++i) {
    const auto& [way, position, type] = match.supplies[i];
    const ops::Argument& formal = candidate.schema->arguments[i];
    Var* value = way != Match::Way::kDefault ? operands[position].value : nullptr;
    switch (way) {
      case Match::Way::kDefault:
        // Operators write to no default, so theirs can be shared.
        value = candidate.op != nullptr ? builder_.constant(*formal.default_value)
                                        : builder_.fresh(*formal.default_value, type);
        break;
      case Match::Way::kConverted: value = convert(value, type); break;
      case Match::Way::kRetyped: value->type = type; break;
      case Match::Way::kWidened: value = builder_.cast(value, type); break;
      case Match::Way::kRepeated:
        value = builder_.list(Vars(formal.fixed_length, value), type->element());
        break;
      case Match::Way::kGathered: {
        Vars items;
        for (const Operand& item : operands.first(match.positional_count).drop_front(position)) {
          items.push_back(convert(item.value, type->element()));
        }
        value = builder_.list(items, type->element());
      }
    }
    inputs.push_back(value);
  }
  for (const Operand& extra : operands.first(match.positional_count).drop_front(match.rest)) {
    inputs.push_back(extra.value);
  }
  return inputs;
}

Var* Emitter::convert(Var* value, const TypePtr& type) {
  const Type& from = *value->type;
  if (from.is_subtype_of(*type)) return value;
  program_.settle_interfaces();
  const TypePtr* target = conversion_target(from, type, Conversions::kImplicit);
  if (target == nullptr) return nullptr;
  const Type& to = **target;
  if (from.is_subtype_of(to)) return value;
  if (from.is(kTuple)) {
    Vars items = builder_.tuple_items(value);
    for (size_t i = 0; i < items.size(); ++i)
      items[i] = convert(items[i], to.parts()[to.is(kList) ? 0 : i]);
    return to.is(kList) ? builder_.list(items, to.element()) : builder_.tuple(items);
  }
  if (from.is(kString)) return call_operator("aten::device", {value});
  if (from.is(kTensor)) {
    return call_operator(to.is(kInt)       ? "aten::IntImplicit"
                         : to.is(kFloat)   ? "aten::FloatImplicit"
                         : to.is(kComplex) ? "aten::ComplexImplicit"
                                           : "aten::ScalarImplicit",
                         {value});
  }
  return call_operator(to.is(kFloat) ? "aten::Float" : "aten::Int", {value});
}

std::string Emitter::why_not(const Type& from, const Type& to) {
  if (to.is(kInterface) && program_.class_of(from) != nullptr) {
    return ": " + program_.shortfall(from, to);
  }
  return std::string(remedy(TypePtr(&from), to));
}

}  // namespace rl::frontend
