#pragma once

#include "base/small_vector.h"
#include "values/type.h"

// The rules that relate types in the language, beyond subtyping.
namespace rl::frontend {

/// A union's alternatives, or any other type by itself.
inline Span<TypePtr> alternatives_of(const TypePtr& type) {
  return type->is(TypeKind::kUnion) ? type->parts() : Span<TypePtr>(&type, 1);
}

/// The type less None, if it is optional.
TypePtr without_none(const TypePtr& type);

/// The type of a value that may come from either, short of a union of unrelated types. Null if
/// there is none.
TypePtr unify(const TypePtr& a, const TypePtr& b);
/// The same for any number of types, which gives a union where it must.
TypePtr common_type(Span<TypePtr> types);

enum class Conversions : uint8_t {
  /// Only those of form: a tuple for a list.
  kExact,
  /// Also a tensor or a bool for a number, and a string for a device.
  kImplicit,
};

/// What `from` is to become in order to stand for `to`: `to` or one of its alternatives. Null if it
/// cannot.
const TypePtr* conversion_target(const Type& from, const TypePtr& to, Conversions allowed);

/// What the variables of a schema stand for in one call.
class TypeBindings {
 public:
  /// Binds the variables of `formal` that are still free to the matching parts of `actual`.
  void infer(const Type& formal, const TypePtr& actual);
  /// Null if a variable in it is free.
  TypePtr apply(const TypePtr& formal) const;

 private:
  SmallVector<std::pair<std::string_view, TypePtr>, 2> bound_;
};

}  // namespace rl::frontend
