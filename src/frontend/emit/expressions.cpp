// The dispatch on kinds of expression, and the operators that are written as symbols.

#include "frontend/emit/emitter.h"
#include "frontend/syntax/literals.h"

namespace rl::frontend {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  std::string_view op;
  /// The methods of the left operand and of the right that stand for it, less their underscores.
  std::string_view method;
  std::string_view reflected;
  /// What `symbol=` does to a tensor. Where there is nothing, it binds a new tensor instead.
  std::string_view in_place = {};
};

constexpr BinaryOperator kBinaryOperators[] = {
    {"+", "aten::add", "add", "radd", "aten::add_"},
    {"-", "aten::sub", "sub", "rsub", "aten::sub_"},
    {"*", "aten::mul", "mul", "rmul", "aten::mul_"},
    {"/", "aten::div", "truediv", "rtruediv", "aten::div_"},
    {"//", "aten::floordiv", "floordiv", "rfloordiv", "aten::floor_divide_"},
    {"%", "aten::remainder", "mod", "rmod", "aten::fmod_"},
    {"**", "aten::pow", "pow", "rpow"},
    {"@", "aten::matmul", "matmul", "rmatmul"},
    {"&", "aten::__and__", "and", "rand"},
    {"|", "aten::__or__", "or", "ror"},
    {"^", "aten::__xor__", "xor", "rxor"},
    {"<<", "aten::__lshift__", "lshift", "rlshift", "aten::__ilshift__"},
    {">>", "aten::__rshift__", "rshift", "rrshift", "aten::__irshift__"},
    {"==", "aten::eq", "eq", "eq"},
    {"!=", "aten::ne", "ne", "ne"},
    {"<", "aten::lt", "lt", "gt"},
    {">", "aten::gt", "gt", "lt"},
    {"<=", "aten::le", "le", "ge"},
    {">=", "aten::ge", "ge", "le"},
    {"is", "aten::__is__", "", ""},
    {"is not", "aten::__isnot__", "", ""}};

const BinaryOperator& binary_operator(std::string_view symbol) {
  for (const BinaryOperator& entry : kBinaryOperators) {
    if (entry.symbol == symbol) return entry;
  }
  fail("there is no operator '{}'", symbol);
}

}  // namespace

Var* Emitter::emit_value(const Expr& expression, const TypePtr& hint) {
  const auto here = builder_.at(expression.location);
  return value_of(emit_symbol(expression, hint));
}

Symbol Emitter::emit_symbol(const Expr& expression, const TypePtr& hint) {
  const auto here = builder_.at(expression.location);
  const Nesting nesting = program_.deeper(expression.location);
  return emit_kind(expression, hint);
}

Symbol Emitter::emit_kind(const Expr& expression, const TypePtr& hint) {
  using enum ExprKind;
  switch (expression.kind) {
    case kName: return look_up(expression.text);
    case kNumber: return {builder_.constant(number_value(expression, false))};
    case kString: return {builder_.constant(std::string(expression.text))};
    case kFormat: {
      Vars parts{builder_.constant(std::string(expression.text))};
      for (const Expr* field : expression.items) parts.push_back(emit_value(*field));
      return {call_operator("aten::format", parts)};
    }
    case kTrue:
    case kFalse: return {builder_.constant(expression.is(kTrue))};
    case kNone: return {builder_.none()};
    case kAttribute: return attribute(emit_symbol(expression[0]), expression.text);
    case kCall: return {emit_call(expression, hint)};
    case kSubscript: return {emit_subscript(expression, hint)};
    case kUnary: return {emit_unary(expression)};
    case kBinary:
      if (expression.text.starts_with("is")) return {identity_test(expression).value};
      return {emit_comparisons({&expression}, emit_value(expression[0]))};
    case kChain: return {emit_comparisons(expression.items, emit_value(expression[0][0]))};
    case kAnd:
    case kOr:
    case kNot: return {emit_condition(expression).value};
    case kConditional: return {emit_conditional(expression, hint)};
    case kTuple: return {emit_tuple(expression, hint)};
    case kList:
    case kDict: return {emit_container(expression, hint)};
    case kListComprehension:
    case kDictComprehension: return {emit_comprehension(expression, hint)};
    default:
      fail_here("'{}' cannot stand here",
                expression.is(kSlice) ? ":" : text_at(expression.location));
  }
}

Var* Emitter::emit_unary(const Expr& expression) {
  const std::string_view symbol = expression.text;
  if (symbol == "-" && expression[0].is(ExprKind::kNumber)) {
    return builder_.constant(number_value(expression[0], true));
  }
  Var* operand = emit_value(expression[0]);
  const std::string_view method = symbol == "-"   ? "__neg__"
                                  : symbol == "+" ? "__pos__"
                                                  : "__invert__";
  if (Var* result = try_method(method, {operand})) return result;
  const Value* constant = ir::constant_of(operand);
  if (symbol == "-" && constant != nullptr && constant->is(Value::Tag::kFloat)) {
    return builder_.constant(-constant->as_float());
  }
  if (symbol == "+" && (operand->type->is(TypeKind::kTensor) ||
                        operand->type->is_subtype_of(*Type::of(TypeKind::kNumber)))) {
    return operand;
  }
  return call_operator(symbol == "~" ? "aten::bitwise_not" : "aten::neg", {operand});
}

Var* Emitter::emit_comparisons(Exprs links, Var* left) {
  const Expr& link = *links[0];
  const Nesting nesting = program_.deeper(link.location);
  Var* right = emit_value(
      link[1], link[1].is(ExprKind::kList) && link[1].items.empty() ? left->type : nullptr);
  const auto here = builder_.at(link.location);
  Var* result = binary(link.text, left, right);
  if (links.size() == 1) return result;
  return builder_.choose_bool(
      truth_of(result), [&] { return truth_of(emit_comparisons(links.drop_front(1), right)); },
      [&] { return builder_.constant(false); });
}

Var* Emitter::binary(std::string_view symbol, Var* left, Var* right) {
  if (symbol == "not in") return negated({truth_of(binary("in", left, right))}).value;
  if (symbol == "in") {
    Var* answer = try_method("__contains__", {right, left});
    return answer != nullptr ? answer : call_operator("aten::__contains__", {right, left});
  }
  if (Var* result = object_binary(symbol, left, right)) return result;
  if (symbol == "%" && left->type->is(TypeKind::kString)) {
    return call_operator("aten::percentFormat", {left, right});
  }
  if (symbol == "+" && left->type->is(TypeKind::kTuple) && right->type->is(TypeKind::kTuple)) {
    Vars items = builder_.tuple_items(left);
    items.append(builder_.tuple_items(right));
    return builder_.tuple(items);
  }
  return call_operator(binary_operator(symbol).op, {left, right});
}

Var* Emitter::object_binary(std::string_view symbol, Var* left, Var* right) {
  const auto is_record = [](const Var* value) {
    return value->type->is(TypeKind::kClass) || value->type->is(TypeKind::kInterface) ||
           value->type->is(TypeKind::kTuple);
  };
  if (!is_record(left) && !is_record(right)) return nullptr;
  const BinaryOperator& entry = binary_operator(symbol);
  Var* result = try_method(fmt::format("__{}__", entry.method), {left, right});
  if (result == nullptr) result = try_method(fmt::format("__{}__", entry.reflected), {right, left});
  if (result != nullptr) return result;
  if (symbol == "==") return record_equality(left, right);
  if (left->type->is(TypeKind::kTuple) && right->type->is(TypeKind::kTuple)) {
    if (symbol == ">" || symbol == ">=") std::swap(left, right);
    if (symbol == "<" || symbol == ">") return tuple_precedes(left, right, 0, false);
    if (symbol == "<=" || symbol == ">=") return tuple_precedes(left, right, 0, true);
  }
  Var* equal = symbol == "!=" ? object_binary("==", left, right) : nullptr;
  return equal != nullptr ? negated({truth_of(equal)}).value : nullptr;
}

Var* Emitter::record_equality(Var* left, Var* right) {
  const Class* owner = program_.class_of(*left->type);
  const bool is_dataclass = owner != nullptr && owner->form == Class::Form::kDataclass &&
                            left->type->equals(*right->type);
  if (!is_dataclass && !(left->type->is(TypeKind::kTuple) && right->type->is(TypeKind::kTuple))) {
    return nullptr;
  }
  const size_t count = left->type->parts().size();
  const Nesting nesting = program_.deeper(builder_.location());
  Var* equal = builder_.constant(count == right->type->parts().size());
  for (size_t i = 0; i < count && count == right->type->parts().size(); ++i) {
    const auto part = [&](Var* whole) {
      return is_dataclass ? builder_.attribute(whole, i) : builder_.tuple_item(whole, i);
    };
    const auto compare = [&] {
      Var* first = part(left);
      return truth_of(binary("==", first, part(right)));
    };
    equal = i == 0 ? compare()
                   : builder_.choose_bool(equal, compare, [&] { return builder_.constant(false); });
    check_growth();
  }
  return equal;
}

Var* Emitter::tuple_precedes(Var* left, Var* right, size_t position, bool or_equals) {
  const size_t left_size = left->type->parts().size();
  const size_t right_size = right->type->parts().size();
  if (position == std::min(left_size, right_size)) {
    return builder_.constant(left_size < right_size || (or_equals && left_size == right_size));
  }
  const Nesting nesting = program_.deeper(builder_.location());
  check_growth();
  Var* a = builder_.tuple_item(left, position);
  Var* b = builder_.tuple_item(right, position);
  const auto unless_after = [&] {
    return builder_.choose_bool(
        truth_of(binary("<", b, a)), [&] { return builder_.constant(false); },
        [&] { return tuple_precedes(left, right, position + 1, or_equals); });
  };
  return builder_.choose_bool(
      truth_of(binary("<", a, b)), [&] { return builder_.constant(true); }, unless_after);
}

bool Emitter::is_in_place(std::string_view symbol, const Type& left) {
  if (left.is(TypeKind::kList)) return symbol == "+" || symbol == "*";
  return left.is(TypeKind::kTensor) && !binary_operator(symbol).in_place.empty();
}

Var* Emitter::augment(std::string_view symbol, Var* left, Var* right) {
  const BinaryOperator& entry = binary_operator(symbol);
  if (is_in_place(symbol, *left->type)) return call_operator(entry.in_place, {left, right});
  // Unlike `%`, PyTorch's `%=` keeps the sign of the dividend.
  if (symbol == "%" && (left->type->is(TypeKind::kFloat) ||
                        (left->type->is(TypeKind::kInt) && right->type->is(TypeKind::kFloat)))) {
    return call_operator("aten::fmod", {left, right});
  }
  // Unlike `+`, PyTorch's `+=` joins tuples of one type into a list.
  if (symbol == "+" && left->type->is(TypeKind::kTuple) && !left->type->parts().empty()) {
    const TypePtr list = Type::list(left->type->element());
    const auto fits = [&](const Var* side) {
      return conversion_target(*side->type, list, Conversions::kExact) != nullptr;
    };
    if (fits(left) && fits(right)) return call_operator(entry.op, {left, right});
  }
  Var* result = try_method(fmt::format("__i{}__", entry.method), {left, right});
  return result != nullptr ? result : binary(symbol, left, right);
}

}  // namespace rl::frontend
