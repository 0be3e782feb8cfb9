#include "passes/assumptions.h"

#include <algorithm>

#include "base/function_ref.h"
#include "ir/alias_analysis.h"
#include "tensor/sparsity.h"
#include "values/dict.h"
#include "values/parts.h"

namespace rl::passes {
namespace {

using Tag = Value::Tag;

/// A host may replace a weight once and still get the frozen graph. What changes again is state.
constexpr int kMostChanges = 1;
/// Every call compares the items of what is frozen, which for a vocabulary costs more than it
/// saves.
constexpr size_t kMostFrozenItems = 256;

size_t item_count(const Value& value) {
  if (value.is(Tag::kList)) return value.as<List>().items.size();
  return value.is(Tag::kDict) ? value.as<Dict>().size() : 0;
}

constexpr uint8_t kAnyKind = UINT8_MAX;

void for_all_within(const Value& value, FunctionRef<void(const Value&)> visit) {
  any_within(value, kAnyKind, [&](const Value& each) {
    visit(each);
    return false;
  });
}

bool is_lazy(const Value& value) {
  return value.is_tensor() && value.as_tensor().storage().origin() != nullptr;
}

}  // namespace

Tensor Assumptions::OriginFinder::rebuild_tensor(const Tensor& tensor) {
  Storage* const origin = tensor.storage().origin();
  return origin != nullptr ? tensor.on_storage(Ref<Storage>(origin), tensor.dtype()) : tensor;
}

Assumptions::Assumptions(const Value& self, const ChangeHistory& changes) : changes_(changes) {
  if (self.is(Tag::kObject)) add_object({}, self.as<Object>());
}

void Assumptions::add_object(Place place, const Object& object) {
  frozen_.objects.push_back({place, object.type});
  objects_.push_back(&object);
}

Assumptions::Place Assumptions::place(Owner owner, size_t index) const {
  // Two paths with one key would only be unfrozen together.
  return {owner, index, frozen_.objects[owner].place.key * 1000003 + index + 1};
}

bool Assumptions::is_unsettled(uint64_t key) const {
  const auto found = changes_.find(key);
  return found != changes_.end() && found->second > kMostChanges;
}

std::optional<Assumptions::Owner> Assumptions::follow(Owner owner, size_t index) {
  if (is_unsettled(place(owner, index).key)) return std::nullopt;
  const auto [entry, is_new] = followed_.try_emplace({owner, index}, objects_.size());
  const Object& object = attribute(owner, index).as<Object>();
  if (is_new) add_object(place(owner, index), object);
  return entry->second;
}

void Assumptions::watch(Owner owner, size_t index) {
  frozen_.written.push_back(place(owner, index));
  watch_constant(attribute(owner, index));
}

void Assumptions::watch_constant(const Value& constant) {
  for_all_within(constant, [&](const Value& each) { written_.insert(memory_of(each)); });
}

void Assumptions::begin_watching(uint8_t outside_writes) {
  frozen_.outside_writes = outside_writes;
  frozen_.written.clear();
  written_.clear();
}

std::optional<Value> Assumptions::freeze(Owner owner, size_t index, bool may_stand_in) {
  const Value& value = attribute(owner, index);
  const auto known = frozen_attributes_.find({owner, index});
  if (known != frozen_attributes_.end()) {
    const bool is_usable = may_stand_in || known->second.is_identical(value);
    return is_usable ? std::optional(known->second) : std::nullopt;
  }
  const Place at = place(owner, index);
  if (!can_freeze(value, at.key, may_stand_in)) return std::nullopt;
  const Value constant = origins_.rebuild(value);
  freeze_contents(constant, at.key);
  frozen_.attributes.push_back({at, constant});
  frozen_attributes_.emplace(std::pair(owner, index), constant);
  return constant;
}

bool Assumptions::freeze_constant(const Value& constant) {
  const auto key = reinterpret_cast<uintptr_t>(memory_of(constant));
  if (!can_freeze(constant, key, false)) return false;
  freeze_contents(constant, key);
  return true;
}

bool Assumptions::can_freeze(const Value& value, uint64_t key, bool may_be_lazy) const {
  size_t items = 0;
  const auto is_unfit = [&](const Value& each) {
    items += item_count(each);
    // Any tensor from outside could come to share its indices.
    if (each.is_tensor() && is_sparse(each.as_tensor()) &&
        (frozen_.outside_writes & ir::kTensors) != 0)
      return true;
    return items > kMostFrozenItems || each.is(Tag::kObject) || each.is(Tag::kFuture) ||
           (each.is_tensor() &&
            (each.as_tensor().requires_grad() || each.as_tensor().storage().is_exposed())) ||
           (is_lazy(each) && (!may_be_lazy || each.as_tensor().storage().origin()->is_exposed())) ||
           (memory_of(each) != nullptr && written_.contains(memory_of(each)));
  };
  return !is_unsettled(key) && !any_within(value, kAnyKind, is_unfit);
}

void Assumptions::freeze_contents(const Value& value, uint64_t key) {
  for_all_within(value, [&](const Value& each) {
    if (memory_of(each) == nullptr) return;
    frozen_.memory.insert(memory_of(each));
    if (each.is_tensor()) {
      Storage& storage = each.as_tensor().storage();
      storage.mark_constant();
      frozen_.weights.push_back({key, each.as_tensor(), Ref<Storage>(&storage), storage.version()});
    } else {
      frozen_.containers.push_back({key, each, parts_of(each)});
    }
  });
}

void Assumptions::adopt(const Value& folded) {
  for_all_within(folded, [&](const Value& each) {
    if (memory_of(each) == nullptr || !frozen_.memory.insert(memory_of(each)).second) return;
    adopted_.push_back(each);
    if (!each.is_tensor()) return;
    Storage& storage = each.as_tensor().storage();
    storage.mark_constant();
    if (storage.has_data()) adopted_bytes_ += storage.bytes();
  });
}

bool Assumptions::is_frozen(const Value& value) const {
  // All that a frozen list or dict holds was frozen with it.
  return !any_within(value, 0, [&](const Value& each) {
    return each.is(Tag::kObject) ||
           (memory_of(each) != nullptr && !frozen_.memory.contains(memory_of(each)));
  });
}

Frozen Assumptions::finish(uint8_t outside_writes) {
  frozen_.outside_writes = outside_writes;
  // No call can reach what was folded, and the graph holds as much of it as it needs.
  for (const Value& each : adopted_) {
    frozen_.memory.erase(memory_of(each));
    if (each.is_tensor()) each.as_tensor().storage().rest();
  }
  return std::move(frozen_);
}

}  // namespace rl::passes
