#pragma once

#include "ops/boxing.h"

// The C++ classes of PyTorch that archives hold, such as packed quantized weights. Here an instance
// is an ordinary object whose attributes never change. Its methods are the operators of the same
// names in its namespace.
namespace rl::ops {

inline constexpr std::string_view kNativePrefix = "__torch__.torch.classes.";

class NativeClass {
 public:
  struct Field {
    std::string_view name;
    TypePtr type;
  };
  /// Makes an instance from the items of what PyTorch's `__getstate__` returned.
  using Restore = Value (*)(Span<Value> state);
  /// Its inverse. Without one, the state is the fields.
  using Save = Values (*)(Span<Value> fields);

  /// `name` is like "quantized.LinearPackedParamsBase".
  NativeClass(std::string_view name, Span<Field> fields, Restore restore, Save save = nullptr);

  const TypePtr& type() const { return type_; }
  Value create(Values fields) const;
  Value restore(const Value& state) const;
  Value state_of(const Value& object) const;
  /// Throws if `object` is of another class.
  Span<Value> fields_of(const Value& object) const;

 private:
  TypePtr type_;
  Restore restore_;
  Save save_;
};

/// Null unless the class of that qualified name is one that rushlight has.
const NativeClass* find_native_class(std::string_view qualified_name);
bool is_native(const Type& type);

/// Throws unless a saved state, or a list in it, has `count` items.
Span<Value> with_count(Span<Value> items, size_t count);
/// A contiguous copy with no history that will not be written, or undefined as `tensor` is.
Tensor constant_copy(const Tensor& tensor);

}  // namespace rl::ops
