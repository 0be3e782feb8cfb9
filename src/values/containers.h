#pragma once

#include <exception>

#include "values/cycles.h"
#include "values/type.h"
#include "values/value.h"

namespace rl {

using Values = SmallVector<Value, 4>;

/// Containers carry their full type, for `isinstance` and for saving.
class List final : public Chained {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kList;

  explicit List(TypePtr type, Values items = {}) : type(std::move(type)), items(std::move(items)) {}

  /// List[...]
  TypePtr type;
  Values items;

 private:
  CycleWatch watch_{*this, kTag, *type};
};

class Tuple final : public Chained {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kTuple;

  explicit Tuple(Values items, TypePtr named_type = nullptr)
      : named_type(std::move(named_type)), items(std::move(items)) {}

  /// Null unless this is a named tuple.
  TypePtr named_type;
  /// Never changed once the tuple is shared.
  Values items;
};

/// An instance of a class or a module.
class Object final : public Chained {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kObject;

  explicit Object(TypePtr type) : type(std::move(type)), slots(this->type->fields().size()) {}

  const TypePtr type;
  /// In the order of the type's fields.
  Values slots;

 private:
  CycleWatch watch_{*this, kTag, *type};
};

class EnumMember final : public RefCounted {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kEnum;

  EnumMember(TypePtr type, size_t index) : type(std::move(type)), index(index) {}

  const std::string& name() const { return type->fields()[index]; }
  const Value& value() const { return type->member_value(index); }

  const TypePtr type;
  const size_t index;
};

/// The outcome of a `fork`, which has already run.
class Future final : public Chained {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kFuture;

  explicit Future(TypePtr type) : type(std::move(type)) {}

  /// Future[...]
  const TypePtr type;
  Value result;
  std::exception_ptr failure;
};

Value make_int_list(Ints values);
Value make_tensor_list(Span<Tensor> tensors);

}  // namespace rl
