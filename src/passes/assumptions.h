#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "values/rebuilder.h"

namespace rl::passes {

/// How often each frozen thing has changed under a graph. A key stands for an attribute's path from
/// the module, or for a constant of the archive.
using ChangeHistory = std::unordered_map<uint64_t, int>;

/// What an optimized graph takes for granted about its module and its constants. Attributes are
/// found by their path from the module, so the graph also serves a clone that shares the weights.
class Assumptions {
 public:
  /// An object of the module: the module itself is 0.
  using Owner = uint32_t;

  enum class Verdict : uint8_t {
    kHold,
    /// Something frozen has changed, so the graph is of no more use.
    kChanged,
    /// This call could write something frozen, under another name.
    kAliased,
  };

  /// `changes` is read until `finish`.
  Assumptions(const Value& self, const ChangeHistory& changes);

  const Value& attribute(Owner owner, size_t index) const {
    return objects_[owner].value->slots[index];
  }
  const Type& class_of(Owner owner) const { return *objects_[owner].type; }
  /// Assumes that an attribute holds an object of the class that it has now.
  std::optional<Owner> follow(Owner owner, size_t index);
  /// Notes that the graph may write to what an attribute or a constant holds, which is then not
  /// frozen under another name either.
  void watch(Owner owner, size_t index);
  void watch_constant(const Value& constant);
  /// For a graph that has changed, and may write less.
  void forget_watches();
  /// Assumes that an attribute keeps its value. Returns the constant for it, unless it cannot
  /// be frozen. The weights of clones are lazy copies, for which their common origin stands in, if
  /// `may_stand_in`: if nothing could tell the two apart.
  std::optional<Value> freeze(Owner owner, size_t index, bool may_stand_in);
  /// The same for the contents of a constant of the archive. False if they cannot be frozen.
  bool freeze_constant(const Value& constant);
  /// Takes in a value computed from frozen ones, which nothing else can reach.
  void adopt(const Value& folded);
  /// The memory of all the tensors taken in.
  size_t adopted_bytes() const { return adopted_bytes_; }
  /// Whether nothing in `value` can change while the assumptions hold. Until `finish`.
  bool is_frozen(const Value& value) const;
  /// Takes the kinds of things that the graph writes to but did not make.
  void finish(uint8_t outside_writes);

  /// Counts each change in `changes`, if that is given.
  Verdict check(Span<Value> arguments, ChangeHistory* changes = nullptr) const;

 private:
  struct Place {
    Owner owner;
    size_t index;
    uint64_t key;
  };
  struct KnownObject {
    Place place;
    TypePtr type;
    /// Until `finish`.
    const Object* value;
  };
  struct FrozenAttribute {
    Place place;
    Value value;
  };
  struct FrozenTensor {
    uint64_t key;
    Tensor tensor;
    Ref<Storage> storage;
    uint64_t version;
  };
  struct FrozenContainer {
    uint64_t key;
    Value container;
    Values items;
  };

  class OriginFinder final : public Rebuilder {
    Tensor rebuild_tensor(const Tensor& tensor) override;
  };

  Place place(Owner owner, size_t index) const;
  bool is_unsettled(uint64_t key) const;
  bool can_freeze(const Value& value, uint64_t key, bool may_be_lazy) const;
  void freeze_contents(const Value& value, uint64_t key);
  /// Whether a write of the graph could change something frozen that `value` is or holds.
  /// `stood_for` has the module's own containers, where the graph holds others in their place.
  bool reaches_frozen(const Value& value, Span<const void*> stood_for) const;

  const ChangeHistory* changes_;
  std::vector<KnownObject> objects_;
  std::vector<FrozenAttribute> attributes_;
  std::vector<FrozenTensor> tensors_;
  std::vector<FrozenContainer> containers_;
  std::vector<Place> watched_;
  uint8_t outside_writes_ = 0;
  /// Storages, lists and dicts.
  std::unordered_set<const void*> frozen_;

  // Until `finish`.
  /// Keeps the addresses of what was folded in use.
  std::vector<Value> adopted_;
  size_t adopted_bytes_ = 0;
  std::unordered_set<const void*> written_;
  std::map<std::pair<Owner, size_t>, Owner> followed_;
  std::map<std::pair<Owner, size_t>, Value> frozen_attributes_;
  OriginFinder origins_;
};

}  // namespace rl::passes
