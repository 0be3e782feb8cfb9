#pragma once

#include "values/containers.h"

namespace rl {

/// What a container, an object or a future holds: for a dict, keys and values in turn.
Values parts_of(const Value& value);
/// The reverse, for a list, a tuple, a dict or an object.
Value assemble(Value::Tag tag, const TypePtr& type, Values parts);
/// The type that such a container carries. Null for a plain tuple.
const TypePtr& own_type(const Value& container);
/// The storage, list or dict that a write to `value` would change. Null for anything else.
const void* memory_of(const Value& value);
/// The same value, with a copy of each list and dict that something else holds too. Tensors and
/// objects stay shared.
Value with_own_containers(Value value);

}  // namespace rl
