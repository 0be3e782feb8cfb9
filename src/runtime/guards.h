#pragma once

#include "passes/frozen.h"

namespace rl::runtime {

enum class Verdict : uint8_t {
  kHold,
  /// Something frozen has changed, so the graph is of no more use.
  kChanged,
  /// This call could write something frozen, under another name.
  kAliased,
};

/// Checks, before each call, that an optimized graph may stand for its function. It walks over the
/// weights and attributes only for another module, or after something frozen has changed somewhere.
class Guards {
 public:
  explicit Guards(const passes::Frozen& frozen) : frozen_(frozen) {}

  /// Counts each change in `changes`, if that is given.
  Verdict check(Span<Value> arguments, passes::ChangeHistory* changes = nullptr);

 private:
  using Keys = SmallVector<uint64_t, 4>;

  /// False if the graph is of no more use. `changed` gets what is to blame.
  bool walk(const Value& self, Keys& changed);
  const Value& now(const passes::Frozen::Place& place) const {
    return objects_[place.owner]->slots[place.index];
  }
  /// Whether a write of the graph could change something frozen that `value` is or holds.
  bool reaches_frozen(const Value& value) const;

  const passes::Frozen& frozen_;
  /// What the last walk found, which holds while `frozen_changes` is this.
  uint64_t walked_at_ = 0;
  SmallVector<const Object*, 4> objects_;
  /// Attributes of a clone whose containers the graph holds others in the place of.
  SmallVector<const passes::Frozen::Attribute*, 4> stood_for_;
};

}  // namespace rl::runtime
