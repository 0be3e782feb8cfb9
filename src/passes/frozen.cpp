#include "passes/frozen.h"

#include <algorithm>

#include "ir/alias_analysis.h"
#include "values/dict.h"
#include "values/parts.h"

namespace rl::passes {
namespace {

using Tag = Value::Tag;

/// False for a list or a dict whose type says that its items are of none of these kinds.
bool may_hold(const Value& value, uint8_t kinds) {
  if (!value.is(Tag::kList) && !value.is(Tag::kDict)) return true;
  const Type& type = value.is(Tag::kList) ? *value.as<List>().type : *value.as<Dict>().type;
  return std::any_of(type.parts().begin(), type.parts().end(),
                     [&](const TypePtr& part) { return (ir::kinds_in(*part) & kinds) != 0; });
}

}  // namespace

bool any_within(const Value& value, uint8_t kinds, FunctionRef<bool(const Value&)> holds) {
  if (value.tag() < Tag::kList) return holds(value);
  // Containers may be shared, or even hold themselves.
  PooledSet<const void*> seen;
  for (Values pending{value}; !pending.empty();) {
    const Value next = std::move(pending.back());
    pending.pop_back();
    const void* identity = next.is(Tag::kTuple) ? &next.as<Tuple>() : memory_of(next);
    if (identity != nullptr && !next.is_tensor() && !seen.insert(identity).second) continue;
    if (holds(next)) return true;
    if (!next.is(Tag::kObject) && may_hold(next, kinds)) pending.append(parts_of(next));
  }
  return false;
}

}  // namespace rl::passes
