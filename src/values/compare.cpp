#include "values/compare.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/limits.h"
#include "values/dict.h"

namespace rl {

using Tag = Value::Tag;

int step_inside(int depth) {
  RL_CHECK(depth < kMaxNesting, "a value is nested past the limit of {} levels", kMaxNesting);
  if (depth > 0) Deadline::check();
  return depth + 1;
}

namespace {

bool is_same_at(const Value& a, const Value& b, int depth) {
  if (a.is_identical(b)) return true;
  if (a.tag() != b.tag()) return false;
  switch (a.tag()) {
    case Tag::kFloat:
    case Tag::kComplex:
      return a.as_scalar().to_double() == b.as_scalar().to_double() &&
             a.as_scalar().imag() == b.as_scalar().imag();
    case Tag::kString: return a.as_string() == b.as_string();
    case Tag::kEnum:
      return a.as<EnumMember>().type->equals(*b.as<EnumMember>().type) &&
             is_same_key(a.as<EnumMember>().value(), b.as<EnumMember>().value());
    case Tag::kTuple: {
      const Values& left = a.as<Tuple>().items;
      const Values& right = b.as<Tuple>().items;
      return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                        [inside = step_inside(depth)](const Value& x, const Value& y) {
                          return is_same_at(x, y, inside);
                        });
    }
    default: return false;
  }
}

uint64_t hash_at(const Value& key, int depth) {
  switch (key.tag()) {
    case Tag::kNone: return 0;
    case Tag::kBool:
    case Tag::kInt: return static_cast<uint64_t>(key.as_scalar().to_int());
    case Tag::kFloat:
    case Tag::kComplex: return std::hash<double>()(key.as_scalar().to_double());
    case Tag::kDevice: return std::bit_cast<uint16_t>(key.as_device());
    case Tag::kString: return std::hash<std::string>()(key.as_string());
    case Tag::kTensor: return std::hash<const void*>()(&key.as_tensor().state());
    case Tag::kObject: return std::hash<const void*>()(&key.as<Object>());
    case Tag::kEnum: return hash_of(key.as<EnumMember>().value());
    case Tag::kTuple: {
      const int inside = step_inside(depth);
      uint64_t hash = 0;
      for (const Value& item : key.as<Tuple>().items) {
        hash ^= hash_at(item, inside) + 0x9E3779B9 + (hash << 6) + (hash >> 2);
      }
      return hash;
    }
    default: fail("unhashable type: {}", to_string(key.tag()));
  }
}

TypePtr type_at(const Value& value, int depth) {
  switch (value.tag()) {
    case Tag::kNone: return none_type();
    case Tag::kBool: return bool_type();
    case Tag::kInt: return int_type();
    case Tag::kFloat: return float_type();
    case Tag::kDevice: return Type::of(TypeKind::kDevice);
    case Tag::kTensor: return tensor_type();
    case Tag::kComplex: return Type::of(TypeKind::kComplex);
    case Tag::kString: return string_type();
    case Tag::kList: return value.as<List>().type;
    case Tag::kDict: return value.as<Dict>().type;
    case Tag::kObject: return value.as<Object>().type;
    case Tag::kEnum: return value.as<EnumMember>().type;
    case Tag::kFuture: return value.as<Future>().type;
    case Tag::kTuple: break;
  }
  const Tuple& tuple = value.as<Tuple>();
  if (tuple.named_type) return tuple.named_type;
  const int inside = step_inside(depth);
  SmallVector<TypePtr, 8> elements;
  for (const Value& item : tuple.items) elements.push_back(type_at(item, inside));
  return Type::tuple(elements);
}

}  // namespace

bool is_same_key(const Value& a, const Value& b) { return is_same_at(a, b, 0); }

uint64_t hash_of(const Value& key) { return hash_at(key, 0); }

TypePtr type_of(const Value& value) { return type_at(value, 0); }

bool is_instance(const Value& value, const Type& type) {
  const Span<TypePtr> parts = type.parts();
  // `isinstance(value, list)` leaves the parts open.
  if (type.has_variables() && !type.is(TypeKind::kUnion)) return type_of(value)->is(type.kind());
  switch (type.kind()) {
    case TypeKind::kAny: return true;
    case TypeKind::kTensor: return value.is_tensor();
    case TypeKind::kInt: return value.is(Tag::kInt);
    case TypeKind::kUnion:
      return std::any_of(parts.begin(), parts.end(),
                         [&](const TypePtr& part) { return is_instance(value, *part); });
    case TypeKind::kTuple: {
      if (!value.is(Tag::kTuple)) return false;
      const Values& items = value.as<Tuple>().items;
      return std::equal(
          items.begin(), items.end(), parts.begin(), parts.end(),
          [](const Value& item, const TypePtr& part) { return is_instance(item, *part); });
    }
    // `item()` of a bool tensor is a number.
    case TypeKind::kNumber: return value.is(Tag::kBool) || type_of(value)->is_subtype_of(type);
    default: return !value.is(Tag::kTuple) && type_of(value)->is_subtype_of(type);
  }
}

}  // namespace rl
