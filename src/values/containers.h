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

  ~Object() override {
    // Another may be made at its address.
    if (frozen_slots_.load(std::memory_order_relaxed) != 0) note_frozen_change();
  }

  /// For an object that may have been in a call. Returns the old value.
  Value exchange(size_t slot, Value value) {
    std::swap(slots[slot], value);
    if ((frozen_slots_.load(std::memory_order_relaxed) & bit_of(slot)) != 0) note_frozen_change();
    return value;
  }
  /// Has `exchange` report a change of this attribute.
  void watch(size_t slot) const { watch_bit(bit_of(slot)); }
  /// Has only its end reported.
  void watch_life() const { watch_bit(1); }

  const TypePtr type;
  /// In the order of the type's fields.
  Values slots;

 private:
  static uint64_t bit_of(size_t slot) { return uint64_t{2} << slot % 63; }
  void watch_bit(uint64_t bit) const {
    if ((frozen_slots_.load(std::memory_order_relaxed) & bit) == 0)
      frozen_slots_.fetch_or(bit, std::memory_order_relaxed);
  }

  mutable std::atomic<uint64_t> frozen_slots_{0};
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
