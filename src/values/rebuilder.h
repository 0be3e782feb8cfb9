#pragma once

#include "base/pooled.h"
#include "values/dict.h"

namespace rl {

/// Null for a value that is no tensor and can hold none.
const void* address_of(const Value& value);
/// What a container or an object holds: for a dict, keys and values in turn. Empty for a list or a
/// dict whose type allows only numbers and strings.
Values mutable_parts(const Value& value);

enum class Objects : bool { kSkipped, kEntered };
/// Visits each tensor, container and object once.
void for_each_within(const Value& value, Objects objects, FunctionRef<void(const Value&)> visit);

/// As `Tensor::on_storage`, but it is a leaf that requires a gradient if `tensor` requires one.
Tensor replica_of(const Tensor& tensor, Ref<Storage> storage, DType dtype);

/// Copies values with some of their tensors replaced. What was shared stays shared, and what holds
/// nothing new is kept, unless a subclass asks for a copy.
class Rebuilder {
 public:
  virtual ~Rebuilder() = default;

  Value rebuild(const Value& value);

 protected:
  virtual Tensor rebuild_tensor(const Tensor& tensor) = 0;
  /// For each value that is not a tensor. A container comes before its parts.
  virtual void pass(const Value& /*value*/) {}
  virtual bool must_copy(const Value& /*container*/) { return false; }
  /// Whether a container is kept as it is, whatever it holds.
  virtual bool is_opaque(const Value& /*container*/) const { return false; }
  /// Whether an object takes its new attributes itself.
  virtual bool keeps_objects() const { return false; }
  virtual TypePtr type_for(const TypePtr& type) { return type; }

 private:
  Value rebuild_nested(const Value& value, int depth);
  Value rebuild_container(const Value& value, int depth);

  /// The originals are held so that their addresses stay their own.
  PooledMap<const void*, std::pair<Value, Value>> done_;
};

}  // namespace rl
