#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/pooled.h"
#include "base/ref.h"
#include "base/span.h"

namespace rl {

class Type;
class Value;
using TypePtr = Ref<const Type>;

enum class TypeKind : uint8_t {
  kAny,
  kNone,
  kBool,
  kInt,
  kFloat,
  kComplex,
  kNumber,  // `Scalar` in a schema: an int, a float, a complex or a bool
  kString,
  kDevice,
  kTensor,
  kGenerator,
  kList,
  kDict,
  kTuple,
  kUnion,  // also Optional
  kFuture,
  kClass,
  kInterface,
  kEnum,
  kVariable,  // `t` in a schema
};

/// A static type. Classes, interfaces and enums are told apart by identity, the others by
/// structure.
class Type final : public RefCounted {
 public:
  /// A type with no parts: kAny to kGenerator.
  static const TypePtr& of(TypeKind kind);
  static TypePtr list(TypePtr element);
  static TypePtr dict(TypePtr key, TypePtr value);
  static TypePtr tuple(Span<TypePtr> elements);
  static TypePtr named_tuple(std::string name, std::vector<std::string> fields,
                             Span<TypePtr> elements);
  /// Flattened, with None last and no alternative that another covers. A single one is itself.
  static TypePtr union_of(Span<TypePtr> alternatives);
  static TypePtr optional(TypePtr type);
  static TypePtr future(TypePtr result);
  static TypePtr variable(std::string name);
  /// A class, an interface or an enum, with no fields yet.
  static Ref<Type> nominal(TypeKind kind, std::string qualified_name, bool is_module = false);
  ~Type() override;

  /// An attribute of a class, or a member of an enum with its `value`.
  void add_field(std::string name, TypePtr type);
  void add_member(std::string name, TypePtr type, Value value);
  /// Records that a class has the methods of an interface, or that an interface has another's.
  void add_interface(const TypePtr& interface) const;

  TypeKind kind() const { return kind_; }
  bool is(TypeKind kind) const { return kind_ == kind; }
  bool is_module() const { return is_module_; }
  /// Of a nominal type, a named tuple or a variable.
  const std::string& name() const { return name_; }
  /// Elements, key and value, alternatives, a future's result, or the types of fields.
  Span<TypePtr> parts() const { return parts_; }
  const TypePtr& element() const { return parts_[0]; }
  Span<std::string> fields() const { return fields_; }
  std::optional<size_t> find_field(std::string_view name) const;
  const Value& member_value(size_t index) const;

  /// Whether None is among a union's alternatives.
  bool is_optional() const { return is(TypeKind::kUnion) && parts_.back()->is(TypeKind::kNone); }
  bool has_variables() const { return has_variables_; }
  /// Whether it has `Any` or an interface in it. Only then can a value come to hold itself.
  bool is_open() const { return is_open_; }
  bool equals(const Type& other) const;
  /// Whether every value of this type is one of `other`. Lists and dicts are invariant.
  bool is_subtype_of(const Type& other) const;

 private:
  struct Nominal;

  Type(TypeKind kind, std::string name, Span<TypePtr> parts);
  static Ref<Type> make(TypeKind kind, std::string name = {}, Span<TypePtr> parts = {});
  void take_in(const Type& part);

  TypeKind kind_;
  bool is_module_ = false;
  bool has_variables_;
  bool is_open_;
  int depth_ = 1;
  std::string name_;
  PooledVector<TypePtr> parts_;
  std::vector<std::string> fields_;
  std::unique_ptr<Nominal> nominal_;
};

/// Throws if the type is too large written out. Parts can be shared, so a few lines that each pair
/// a type with itself would otherwise make every comparison take exponential time.
void check_size(const Type& type);

/// As an annotation: "Optional[List[int]]".
std::string to_string(const Type& type);

inline const TypePtr& none_type() { return Type::of(TypeKind::kNone); }
inline const TypePtr& bool_type() { return Type::of(TypeKind::kBool); }
inline const TypePtr& int_type() { return Type::of(TypeKind::kInt); }
inline const TypePtr& float_type() { return Type::of(TypeKind::kFloat); }
inline const TypePtr& string_type() { return Type::of(TypeKind::kString); }
inline const TypePtr& tensor_type() { return Type::of(TypeKind::kTensor); }
const TypePtr& int_list_type();
const TypePtr& tensor_list_type();
/// For schemas: the supertypes of every enum and of every class.
const TypePtr& any_enum_type();
const TypePtr& any_class_type();

}  // namespace rl
