#pragma once

#include "values/type.h"
#include "values/value.h"

namespace rl {

/// The depth inside a container at `depth`, for walks over values. Throws past the limits on
/// nesting and on time, since a small value whose parts are shared can be endless to walk.
int step_inside(int depth);

/// Equality as a dict sees it: by value, except that tensors and mutable containers go by identity.
bool is_same_key(const Value& a, const Value& b);
/// Agrees with is_same_key, and is what a script's `hash` gives. Throws for lists and dicts.
uint64_t hash_of(const Value& key);

/// The most specific type of a value.
TypePtr type_of(const Value& value);
/// Whether `value` may stand where `type` is declared. Lists and dicts go by their own type.
bool is_instance(const Value& value, const Type& type);

}  // namespace rl
