#include "values/type.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "base/limits.h"
#include "values/value.h"

namespace rl {
namespace {

constexpr size_t kSimpleKinds = static_cast<size_t>(TypeKind::kGenerator) + 1;
/// Up to here, a search of the fields is as quick as a hash.
constexpr size_t kFewFields = 16;

std::string joined(Span<TypePtr> types) {
  std::string text;
  for (const TypePtr& type : types) text += (text.empty() ? "" : ", ") + to_string(*type);
  return text;
}

bool any_covers(Span<TypePtr> alternatives, const Type& type) {
  return std::any_of(alternatives.begin(), alternatives.end(),
                     [&](const TypePtr& alternative) { return type.is_subtype_of(*alternative); });
}

template <typename Relation>
bool pairwise(Span<TypePtr> a, Span<TypePtr> b, Relation relation) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](const TypePtr& x, const TypePtr& y) { return ((*x).*relation)(*y); });
}

constexpr size_t kMostTypeParts = size_t{1} << 17;

void spend(const Type& type, size_t& budget) {
  RL_CHECK(budget-- > 0, "a type has grown past the limit of {} parts", kMostTypeParts);
  if (type.is(TypeKind::kClass) || type.is(TypeKind::kEnum)) return;
  for (const TypePtr& part : type.parts()) spend(*part, budget);
}

}  // namespace

void check_size(const Type& type) {
  size_t budget = kMostTypeParts;
  spend(type, budget);
}

struct Type::Nominal {
  std::unordered_map<std::string, size_t> slots;
  std::vector<Value> member_values;
  /// Methods are compiled on demand, perhaps while another thread runs.
  std::mutex mutex;
  std::vector<std::string> interfaces;
};

Type::Type(TypeKind kind, std::string name, Span<TypePtr> parts)
    : kind_(kind),
      has_variables_(kind == TypeKind::kVariable),
      is_open_(kind == TypeKind::kAny || kind == TypeKind::kInterface),
      name_(std::move(name)),
      parts_(parts.begin(), parts.end()) {
  for (const TypePtr& part : parts_) take_in(*part);
}

Type::~Type() = default;

void Type::take_in(const Type& part) {
  has_variables_ |= part.has_variables_;
  is_open_ |= part.is_open_;
  depth_ = std::max(depth_, part.depth_ + 1);
  RL_CHECK(depth_ <= kMaxNesting, "a type is nested past the limit of {} levels", kMaxNesting);
}

Ref<Type> Type::make(TypeKind kind, std::string name, Span<TypePtr> parts) {
  return Ref<Type>::adopt(new Type(kind, std::move(name), parts));
}

const TypePtr& Type::of(TypeKind kind) {
  static const auto types = [] {
    std::array<TypePtr, kSimpleKinds> all;
    for (size_t i = 0; i < all.size(); ++i) all[i] = make(static_cast<TypeKind>(i));
    return all;
  }();
  return types.at(static_cast<size_t>(kind));
}

TypePtr Type::list(TypePtr element) { return make(TypeKind::kList, {}, {std::move(element)}); }

TypePtr Type::dict(TypePtr key, TypePtr value) {
  return make(TypeKind::kDict, {}, {std::move(key), std::move(value)});
}

TypePtr Type::tuple(Span<TypePtr> elements) { return make(TypeKind::kTuple, {}, elements); }

TypePtr Type::named_tuple(std::string name, std::vector<std::string> fields,
                          Span<TypePtr> elements) {
  Ref<Type> type = make(TypeKind::kTuple, std::move(name), elements);
  type->fields_ = std::move(fields);
  return type;
}

TypePtr Type::union_of(Span<TypePtr> alternatives) {
  PooledVector<TypePtr> kept;
  for (const TypePtr& given : alternatives) {
    for (const TypePtr& type :
         given->is(TypeKind::kUnion) ? given->parts() : Span<TypePtr>(&given, 1)) {
      if (any_covers(kept, *type)) continue;
      std::erase_if(kept, [&](const TypePtr& earlier) { return earlier->is_subtype_of(*type); });
      kept.push_back(type);
    }
  }
  RL_CHECK(!kept.empty(), "a union needs at least one type");
  if (kept.size() == 1) return kept[0];
  std::stable_partition(kept.begin(), kept.end(),
                        [](const TypePtr& type) { return !type->is(TypeKind::kNone); });
  return make(TypeKind::kUnion, {}, kept);
}

TypePtr Type::optional(TypePtr type) { return union_of({std::move(type), none_type()}); }

TypePtr Type::future(TypePtr result) { return make(TypeKind::kFuture, {}, {std::move(result)}); }

TypePtr Type::variable(std::string name) { return make(TypeKind::kVariable, std::move(name)); }

Ref<Type> Type::nominal(TypeKind kind, std::string qualified_name, bool is_module) {
  Ref<Type> type = make(kind, std::move(qualified_name));
  type->is_module_ = is_module;
  type->nominal_ = std::make_unique<Nominal>();
  return type;
}

void Type::add_field(std::string name, TypePtr type) {
  take_in(*type);
  const size_t index = fields_.size();
  try {
    fields_.push_back(std::move(name));
    parts_.push_back(std::move(type));
    if (index < kFewFields) return;
    for (size_t i = index == kFewFields ? 0 : index; i <= index; ++i) {
      nominal_->slots.emplace(fields_[i], i);
    }
  } catch (...) {
    // The compiler may come back to this type.
    fields_.resize(index);
    parts_.resize(index);
    throw;
  }
}

void Type::add_member(std::string name, TypePtr type, Value value) {
  add_field(std::move(name), std::move(type));
  nominal_->member_values.push_back(std::move(value));
}

void Type::add_interface(const TypePtr& interface) const {
  if (is_subtype_of(*interface)) return;
  const std::lock_guard lock(nominal_->mutex);
  nominal_->interfaces.push_back(interface->name());
}

std::optional<size_t> Type::find_field(std::string_view name) const {
  if (nominal_ && fields_.size() > kFewFields) {
    const auto found = nominal_->slots.find(std::string(name));
    return found == nominal_->slots.end() ? std::nullopt : std::optional(found->second);
  }
  const auto found = std::find(fields_.begin(), fields_.end(), name);
  return found == fields_.end() ? std::nullopt : std::optional<size_t>(found - fields_.begin());
}

const Value& Type::member_value(size_t index) const { return nominal_->member_values[index]; }

bool Type::equals(const Type& other) const {
  if (this == &other) return true;
  if (kind_ != other.kind_ || nominal_ || name_ != other.name_) return false;
  if (is(TypeKind::kUnion)) return is_subtype_of(other) && other.is_subtype_of(*this);
  return pairwise(parts_, other.parts_, &Type::equals);
}

bool Type::is_subtype_of(const Type& other) const {
  using enum TypeKind;
  if (this == &other || other.is(kAny)) return true;
  if (is(kUnion)) {
    return std::all_of(parts_.begin(), parts_.end(),
                       [&](const TypePtr& part) { return part->is_subtype_of(other); });
  }
  switch (other.kind_) {
    case kUnion: return any_covers(other.parts_, *this);
    case kNumber: return is(kInt) || is(kFloat) || is(kComplex);
    case kFuture: return is(kFuture) && element()->is_subtype_of(*other.element());
    case kTuple:
      return is(kTuple) && (other.fields_.empty() || fields_ == other.fields_) &&
             pairwise(parts_, other.parts_, &Type::is_subtype_of);
    case kInterface: {
      if (!nominal_) return false;
      const std::lock_guard lock(nominal_->mutex);
      return std::count(nominal_->interfaces.begin(), nominal_->interfaces.end(), other.name_) > 0;
    }
    case kEnum: return is(kEnum) && &other == any_enum_type().get();
    case kClass: return (is(kClass) || is(kInterface)) && &other == any_class_type().get();
    default: return equals(other);
  }
}

std::string to_string(const Type& type) {
  constexpr std::string_view kSimpleNames[kSimpleKinds] = {"Any",    "NoneType", "bool",     "int",
                                                           "float",  "complex",  "number",   "str",
                                                           "Device", "Tensor",   "Generator"};
  if (!type.name().empty()) return type.name();
  switch (type.kind()) {
    case TypeKind::kList: return "List[" + joined(type.parts()) + "]";
    case TypeKind::kDict: return "Dict[" + joined(type.parts()) + "]";
    case TypeKind::kFuture: return "Future[" + joined(type.parts()) + "]";
    case TypeKind::kTuple:
      return type.parts().empty() ? "Tuple[()]" : "Tuple[" + joined(type.parts()) + "]";
    case TypeKind::kUnion:
      if (type.is_optional() && type.parts().size() == 2) {
        return "Optional[" + to_string(*type.element()) + "]";
      }
      return "Union[" + joined(type.parts()) + "]";
    default: return std::string(kSimpleNames[static_cast<size_t>(type.kind())]);
  }
}

const TypePtr& int_list_type() {
  static const TypePtr type = Type::list(int_type());
  return type;
}

const TypePtr& any_enum_type() {
  static const TypePtr type = Type::nominal(TypeKind::kEnum, "Enum");
  return type;
}

const TypePtr& any_class_type() {
  static const TypePtr type = Type::nominal(TypeKind::kClass, "object");
  return type;
}

const TypePtr& tensor_list_type() {
  static const TypePtr type = Type::list(tensor_type());
  return type;
}

}  // namespace rl
