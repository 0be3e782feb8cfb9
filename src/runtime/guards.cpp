#include "runtime/guards.h"

#include <algorithm>

#include "ir/alias_analysis.h"
#include "tensor/shared_indices.h"
#include "values/parts.h"

namespace rl::runtime {
namespace {

using passes::Frozen;
using Tag = Value::Tag;

uint8_t kind_of(const Value& value) {
  if (value.is_tensor()) return ir::kTensors;
  if (value.is(Tag::kList)) return ir::kLists;
  return value.is(Tag::kDict) ? ir::kDicts : 0;
}

bool has_items(const Value& container, Span<Value> items) {
  const auto same = [&](const Values& now) {
    return std::equal(now.begin(), now.end(), items.begin(), items.end(),
                      [](const Value& a, const Value& b) { return a.is_identical(b); });
  };
  return container.is(Tag::kList) ? same(container.as<List>().items) : same(parts_of(container));
}

/// As `memory_of`, but lazy copies have their origin's.
const void* shared_memory_of(const Value& value) {
  const Storage* origin = value.is_tensor() ? value.as_tensor().storage().origin() : nullptr;
  return origin != nullptr ? origin : memory_of(value);
}

/// Whether `value` is `frozen`, but for lazy copies of its tensors.
bool is_stood_for(const Value& value, const Value& frozen) {
  if (value.is_identical(frozen)) return true;
  if (value.tag() != frozen.tag()) return false;
  if (value.is_tensor()) {
    const TensorState& a = value.as_tensor().state();
    const TensorState& b = frozen.as_tensor().state();
    return a.storage->origin() == b.storage.get() && a.offset == b.offset && a.dtype == b.dtype &&
           a.sizes == b.sizes && a.strides == b.strides && a.signs == b.signs &&
           a.encoding.get() == b.encoding.get() && !a.requires_grad;
  }
  if (value.is(Tag::kList)) {
    return std::ranges::equal(value.as<List>().items, frozen.as<List>().items, is_stood_for);
  }
  return (value.is(Tag::kTuple) || value.is(Tag::kDict)) &&
         std::ranges::equal(parts_of(value), parts_of(frozen), is_stood_for);
}

}  // namespace

bool Guards::walk(const Value& self, Keys& changed) {
  objects_.clear();
  stood_for_.clear();
  for (const Frozen::Weight& each : frozen_.weights) {
    // The model has been cloned, which is no sign that the weight will change.
    if (each.storage->origin() != nullptr) {
      changed.clear();
      return false;
    }
    if (&each.tensor.storage() != each.storage.get() || each.storage->version() != each.version ||
        each.tensor.requires_grad() || each.storage->is_exposed()) {
      changed.push_back(each.key);
    }
  }
  const auto watched = [&](const Frozen::Place& place) -> const Value& {
    objects_[place.owner]->watch(place.index);
    return now(place);
  };
  for (const Frozen::KnownObject& known : frozen_.objects) {
    const Value& object = objects_.empty() ? self : watched(known.place);
    if (!object.is(Tag::kObject) || object.as<Object>().type.get() != known.type.get()) {
      changed.push_back(known.place.key);
      return false;
    }
    objects_.push_back(&object.as<Object>());
  }
  for (const Frozen::Attribute& each : frozen_.attributes) {
    const Value& value = watched(each.place);
    if (value.is_identical(each.value)) continue;
    if (!is_stood_for(value, each.value)) changed.push_back(each.place.key);
    if (!value.is_tensor()) stood_for_.push_back(&each);
  }
  return changed.empty();
}

bool Guards::reaches_frozen(const Value& value) const {
  return passes::any_within(value, frozen_.outside_writes, [&](const Value& each) {
    if ((kind_of(each) & frozen_.outside_writes) == 0) return false;
    if (each.is_tensor() && !each.as_tensor().storage().may_be_frozen()) return false;
    return frozen_.memory.contains(shared_memory_of(each)) ||
           std::any_of(stood_for_.begin(), stood_for_.end(), [&](const Frozen::Attribute* own) {
             return now(own->place).is_identical(each);
           });
  });
}

Verdict Guards::check(Span<Value> arguments, passes::ChangeHistory* changes) {
  static const Value none;
  const Value& self = arguments.empty() ? none : arguments[0];
  const uint64_t count = frozen_changes();
  Keys changed;
  const bool is_known =
      std::exchange(walked_at_, 0) == count && (objects_.empty() || objects_[0] == self.counted());
  const bool holds = is_known || walk(self, changed);
  // No count is kept of the writes to lists and dicts.
  for (size_t i = 0; is_known && i < stood_for_.size(); ++i) {
    if (!is_stood_for(now(stood_for_[i]->place), stood_for_[i]->value))
      changed.push_back(stood_for_[i]->place.key);
  }
  for (const Frozen::Container& each : frozen_.containers) {
    if (!has_items(each.container, each.items)) changed.push_back(each.key);
  }
  // Nor is one of those to the indices of sparse tensors.
  for (size_t i = 0; sparse_tensors_exist() && i < frozen_.weights.size(); ++i) {
    if (!indices_are_intact(frozen_.weights[i].tensor)) changed.push_back(frozen_.weights[i].key);
  }
  if (!holds || !changed.empty()) {
    std::sort(changed.begin(), changed.end());
    for (size_t i = 0; changes != nullptr && i < changed.size(); ++i) {
      if (i == 0 || changed[i] != changed[i - 1]) ++(*changes)[changed[i]];
    }
    return Verdict::kChanged;
  }
  // If it dies, another object may take its address.
  if (!is_known && !objects_.empty()) objects_[0]->watch_life();
  walked_at_ = count;
  if (frozen_.outside_writes == 0) return Verdict::kHold;
  const bool is_aliased =
      std::any_of(arguments.begin(), arguments.end(),
                  [&](const Value& each) { return reaches_frozen(each); }) ||
      std::any_of(frozen_.written.begin(), frozen_.written.end(),
                  [&](const Frozen::Place& place) { return reaches_frozen(now(place)); });
  return is_aliased ? Verdict::kAliased : Verdict::kHold;
}

}  // namespace rl::runtime
