#include "formats/conform.h"

#include "values/compare.h"
#include "values/format.h"

namespace rl::formats {
namespace {

using Tag = Value::Tag;

/// Of every `step`th value from `first`. `otherwise` if there is none.
TypePtr common_type(Span<Value> values, size_t first, size_t step, const TypePtr& otherwise) {
  if (values.empty()) return otherwise;
  TypePtr common = type_of(values[first]);
  for (size_t i = first + step; i < values.size(); i += step) {
    if (is_instance(values[i], *common)) continue;
    if (!values[i].is_none() && !common->is(TypeKind::kNone)) return Type::of(TypeKind::kAny);
    common = Type::union_of({common, type_of(values[i])});
  }
  return common;
}

bool is_sequence(const Value& value) { return value.is(Tag::kList) || value.is(Tag::kTuple); }

Span<Value> items_of(const Value& sequence) {
  return sequence.is(Tag::kList) ? Span<Value>(sequence.as<List>().items)
                                 : Span<Value>(sequence.as<Tuple>().items);
}

const void* address_of(const Value& container) {
  if (container.is(Tag::kDict)) return &container.as<Dict>();
  if (container.is(Tag::kList)) return &container.as<List>();
  return &container.as<Tuple>();
}

/// A number, or the one that a tensor with no dimensions holds.
std::optional<Scalar> number_in(const Value& value) {
  if (value.is(Tag::kBool) || value.is(Tag::kInt) || value.is(Tag::kFloat)) {
    return value.as_scalar();
  }
  if (!value.is_tensor()) return std::nullopt;
  const Tensor& tensor = value.as_tensor();
  if (tensor.dim() > 0 || !tensor.has_data() || !tensor.device().is_cpu()) return std::nullopt;
  return Scalar::load(tensor.dtype(), tensor.data());
}

/// Only conversions that lose nothing.
std::optional<Value> to_number(const Value& value, TypeKind kind) {
  const std::optional<Scalar> number = number_in(value);
  if (!number) return std::nullopt;
  if (kind == TypeKind::kNumber) return Value(*number);
  if (kind == TypeKind::kComplex) {
    return Value(Scalar::complex(number->to_double(), number->imag()));
  }
  if (number->is_complex()) return std::nullopt;
  if (kind == TypeKind::kFloat) return number->to_double();
  if (number->is_float()) return std::nullopt;
  if (kind == TypeKind::kInt) return number->to_int();
  if (number->to_int() != 0 && number->to_int() != 1) return std::nullopt;
  return number->to_bool();
}

/// From a member's value, or else its name.
std::optional<Value> to_enum(const Value& value, const TypePtr& type) {
  for (size_t i = 0; i < type->fields().size(); ++i) {
    if (is_same_key(value, type->member_value(i))) return make_ref<EnumMember>(type, i);
  }
  const auto named = value.is(Tag::kString) ? type->find_field(value.as_string()) : std::nullopt;
  if (!named) return std::nullopt;
  return make_ref<EnumMember>(type, *named);
}

/// "float (2.5)"
std::string describe_mismatch(const Value& value) {
  if (value.is_none()) return "None";
  std::string type = to_string(*type_of(value));
  if (value.tag() > Tag::kString || (value.is(Tag::kString) && value.as_string().size() > 40)) {
    return type;
  }
  return fmt::format("{} ({})", type, repr(value));
}

}  // namespace

Value infer_list(Values items) {
  TypePtr type = Type::list(common_type(items, 0, 1, tensor_type()));
  return make_ref<List>(std::move(type), std::move(items));
}

Value infer_dict(Span<Value> entries) {
  Ref<Dict> dict = make_ref<Dict>(Type::dict(common_type(entries, 0, 2, string_type()),
                                             common_type(entries, 1, 2, tensor_type())));
  for (size_t i = 0; i < entries.size(); i += 2) dict->set(entries[i], entries[i + 1]);
  return dict;
}

Value Conformer::conform(const Value& value, const TypePtr& type, std::string_view subject) {
  std::optional<Value> result = convert(value, type);
  RL_CHECK(result, "{} must be {}, but is {}", subject, to_string(*type), describe_mismatch(value));
  return std::move(*result);
}

Value Conformer::conform(const Value& value, const TypePtr& type, std::string_view kind,
                         std::string_view name) {
  std::optional<Value> result = convert(value, type);
  return result ? std::move(*result) : conform(value, type, fmt::format("{} '{}'", kind, name));
}

std::optional<Value> Conformer::convert(const Value& value, const TypePtr& type) {
  using enum TypeKind;
  if (type->is(kUnion)) return to_union(value, *type);
  // A plain tuple is an instance of a named one, but must still be given its name.
  if (!type->is(kTuple) && is_instance(value, *type)) return value;
  switch (type->kind()) {
    case kBool:
    case kInt:
    case kFloat:
    case kComplex:
    case kNumber: return to_number(value, type->kind());
    case kDevice:
      if (!value.is(Tag::kString)) return std::nullopt;
      return Device::parse(value.as_string());
    case kEnum: return to_enum(value, type);
    case kList:
    case kTuple: return is_sequence(value) ? to_container(value, type) : std::nullopt;
    case kDict: return value.is(Tag::kDict) ? to_container(value, type) : std::nullopt;
    default: return std::nullopt;
  }
}

std::optional<Value> Conformer::to_union(const Value& value, const Type& type) {
  for (const TypePtr& alternative : type.parts()) {
    if (is_instance(value, *alternative)) return convert(value, alternative);
  }
  for (const TypePtr& alternative : type.parts()) {
    if (std::optional<Value> result = convert(value, alternative)) return result;
  }
  return std::nullopt;
}

std::optional<Value> Conformer::to_container(const Value& value, const TypePtr& type) {
  for (const Conversion& earlier : conversions_[address_of(value)]) {
    if (earlier.type->equals(*type)) return earlier.result;
  }
  std::optional<Value> result = type->is(TypeKind::kDict)   ? to_dict(value.as<Dict>(), type)
                                : type->is(TypeKind::kList) ? to_list(items_of(value), type)
                                                            : to_tuple(value, type);
  conversions_[address_of(value)].push_back({value, type, result});
  return result;
}

std::optional<Value> Conformer::to_list(Span<Value> items, const TypePtr& type) {
  Ref<List> list = make_ref<List>(type);
  list->items.reserve(items.size());
  for (const Value& item : items) {
    std::optional<Value> converted = convert(item, type->element());
    if (!converted) return std::nullopt;
    list->items.push_back(std::move(*converted));
  }
  return list;
}

std::optional<Value> Conformer::to_tuple(const Value& value, const TypePtr& type) {
  const Span<Value> items = items_of(value);
  if (items.size() != type->parts().size()) return std::nullopt;
  Values results;
  for (size_t i = 0; i < items.size(); ++i) {
    std::optional<Value> converted = convert(items[i], type->parts()[i]);
    if (!converted) return std::nullopt;
    results.push_back(std::move(*converted));
  }
  return make_ref<Tuple>(std::move(results), type->fields().empty() ? nullptr : type);
}

std::optional<Value> Conformer::to_dict(const Dict& dict, const TypePtr& type) {
  Ref<Dict> result = make_ref<Dict>(type);
  for (const Dict::Entry& entry : dict.entries()) {
    std::optional<Value> key = convert(entry.key, type->parts()[0]);
    std::optional<Value> value = convert(entry.value, type->parts()[1]);
    if (!key || !value) return std::nullopt;
    result->set(std::move(*key), std::move(*value));
  }
  return result;
}

}  // namespace rl::formats
