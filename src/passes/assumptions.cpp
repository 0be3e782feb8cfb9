#include "passes/assumptions.h"

#include <algorithm>

#include "base/function_ref.h"
#include "ir/alias_analysis.h"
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

uint8_t kind_of(const Value& value) {
  if (value.is_tensor()) return ir::kTensors;
  if (value.is(Tag::kList)) return ir::kLists;
  return value.is(Tag::kDict) ? ir::kDicts : 0;
}

size_t item_count(const Value& value) {
  if (value.is(Tag::kList)) return value.as<List>().items.size();
  return value.is(Tag::kDict) ? value.as<Dict>().size() : 0;
}

/// False for a list or a dict whose type says that its items are of none of these kinds.
bool may_hold(const Value& value, uint8_t kinds) {
  if (!value.is(Tag::kList) && !value.is(Tag::kDict)) return true;
  const Type& type = value.is(Tag::kList) ? *value.as<List>().type : *value.as<Dict>().type;
  return std::any_of(type.parts().begin(), type.parts().end(),
                     [&](const TypePtr& part) { return (ir::kinds_in(*part) & kinds) != 0; });
}

bool has_items(const Value& container, Span<Value> items) {
  const auto same = [&](const Values& now) {
    return std::equal(now.begin(), now.end(), items.begin(), items.end(),
                      [](const Value& a, const Value& b) { return a.is_identical(b); });
  };
  return container.is(Tag::kList) ? same(container.as<List>().items) : same(parts_of(container));
}

constexpr uint8_t kAnyKind = UINT8_MAX;

/// Whether `holds` is true of `value` or of anything in it. Objects are not entered, nor are lists
/// and dicts that can hold none of the `kinds`.
bool any_within(const Value& value, uint8_t kinds, FunctionRef<bool(const Value&)> holds) {
  if (value.tag() < Tag::kList) return holds(value);
  // Containers may be shared, or even hold themselves.
  std::unordered_set<const void*> seen;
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

void for_all_within(const Value& value, FunctionRef<void(const Value&)> visit) {
  any_within(value, kAnyKind, [&](const Value& each) {
    visit(each);
    return false;
  });
}

bool is_lazy(const Value& value) {
  return value.is_tensor() && value.as_tensor().storage().origin() != nullptr;
}

/// As `memory_of`, but lazy copies have their origin's.
const void* shared_memory_of(const Value& value) {
  return is_lazy(value) ? value.as_tensor().storage().origin() : memory_of(value);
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

Tensor Assumptions::OriginFinder::rebuild_tensor(const Tensor& tensor) {
  Storage* const origin = tensor.storage().origin();
  return origin != nullptr ? tensor.on_storage(Ref<Storage>(origin), tensor.dtype()) : tensor;
}

Assumptions::Assumptions(const Value& self, const ChangeHistory& changes) : changes_(&changes) {
  if (self.is(Tag::kObject)) objects_.push_back({{}, self.as<Object>().type, &self.as<Object>()});
}

Assumptions::Place Assumptions::place(Owner owner, size_t index) const {
  // Two paths with one key would only be unfrozen together.
  return {owner, index, objects_[owner].place.key * 1000003 + index + 1};
}

bool Assumptions::is_unsettled(uint64_t key) const {
  const auto found = changes_->find(key);
  return found != changes_->end() && found->second > kMostChanges;
}

std::optional<Assumptions::Owner> Assumptions::follow(Owner owner, size_t index) {
  if (is_unsettled(place(owner, index).key)) return std::nullopt;
  const auto [entry, is_new] = followed_.try_emplace({owner, index}, objects_.size());
  const Object& object = attribute(owner, index).as<Object>();
  if (is_new) objects_.push_back({place(owner, index), object.type, &object});
  return entry->second;
}

void Assumptions::watch(Owner owner, size_t index) {
  watched_.push_back(place(owner, index));
  watch_constant(attribute(owner, index));
}

void Assumptions::watch_constant(const Value& constant) {
  for_all_within(constant, [&](const Value& each) { written_.insert(memory_of(each)); });
}

void Assumptions::forget_watches() {
  watched_.clear();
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
  attributes_.push_back({at, constant});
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
    frozen_.insert(memory_of(each));
    if (each.is_tensor()) {
      Storage& storage = each.as_tensor().storage();
      storage.mark_constant();
      tensors_.push_back({key, each.as_tensor(), Ref<Storage>(&storage), storage.version()});
    } else {
      containers_.push_back({key, each, parts_of(each)});
    }
  });
}

void Assumptions::adopt(const Value& folded) {
  for_all_within(folded, [&](const Value& each) {
    if (memory_of(each) == nullptr || !frozen_.insert(memory_of(each)).second) return;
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
           (memory_of(each) != nullptr && !frozen_.contains(memory_of(each)));
  });
}

void Assumptions::finish(uint8_t outside_writes) {
  outside_writes_ = outside_writes;
  changes_ = nullptr;
  // No call can reach what was folded, and the graph holds as much of it as it needs.
  for (const Value& each : std::exchange(adopted_, {})) frozen_.erase(memory_of(each));
  written_ = {};
  followed_ = {};
  frozen_attributes_ = {};
  origins_ = {};
}

bool Assumptions::reaches_frozen(const Value& value, Span<const void*> stood_for) const {
  return any_within(value, outside_writes_, [&](const Value& each) {
    return (kind_of(each) & outside_writes_) != 0 &&
           (frozen_.contains(shared_memory_of(each)) ||
            std::ranges::count(stood_for, memory_of(each)) > 0);
  });
}

Assumptions::Verdict Assumptions::check(Span<Value> arguments, ChangeHistory* changes) const {
  std::vector<uint64_t> changed;
  const auto verdict = [&] {
    std::sort(changed.begin(), changed.end());
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (size_t i = 0; changes != nullptr && i < changed.size(); ++i) ++(*changes)[changed[i]];
    return Verdict::kChanged;
  };

  for (const FrozenTensor& each : tensors_) {
    // The model has been cloned, which is no sign that the weight will change.
    if (each.storage->origin() != nullptr) return Verdict::kChanged;
    if (&each.tensor.storage() != each.storage.get() || each.storage->version() != each.version ||
        each.tensor.requires_grad() || each.storage->is_exposed()) {
      changed.push_back(each.key);
    }
  }
  SmallVector<const Object*, 256> objects;
  const auto now = [&](const Place& at) -> const Value& {
    return objects[at.owner]->slots[at.index];
  };
  for (const KnownObject& known : objects_) {
    const Value& object = objects.empty() ? arguments[0] : now(known.place);
    if (!object.is(Tag::kObject) || object.as<Object>().type.get() != known.type.get()) {
      changed.push_back(known.place.key);
      return verdict();
    }
    objects.push_back(&object.as<Object>());
  }
  SmallVector<const void*, 8> stood_for;
  for (const FrozenAttribute& each : attributes_) {
    const Value& value = now(each.place);
    if (value.is_identical(each.value)) continue;
    if (!is_stood_for(value, each.value)) changed.push_back(each.place.key);
    if ((kind_of(value) & outside_writes_ & ~ir::kTensors) != 0)
      stood_for.push_back(memory_of(value));
  }
  for (const FrozenContainer& each : containers_) {
    if (!has_items(each.container, each.items)) changed.push_back(each.key);
  }
  if (!changed.empty()) return verdict();

  if (outside_writes_ == 0) return Verdict::kHold;
  const bool is_aliased =
      std::any_of(arguments.begin(), arguments.end(),
                  [&](const Value& v) { return reaches_frozen(v, stood_for); }) ||
      std::any_of(watched_.begin(), watched_.end(),
                  [&](const Place& at) { return reaches_frozen(now(at), stood_for); });
  return is_aliased ? Verdict::kAliased : Verdict::kHold;
}

}  // namespace rl::passes
