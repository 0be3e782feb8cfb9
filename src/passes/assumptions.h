#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passes/frozen.h"
#include "values/rebuilder.h"

namespace rl::passes {

/// Gathers what is frozen, while a graph is optimized.
class Assumptions {
 public:
  using Owner = Frozen::Owner;

  Assumptions(const Value& self, const ChangeHistory& changes);

  const Value& attribute(Owner owner, size_t index) const { return objects_[owner]->slots[index]; }
  const Type& class_of(Owner owner) const { return *objects_[owner]->type; }
  /// Assumes that an attribute holds an object of the class that it has now.
  std::optional<Owner> follow(Owner owner, size_t index);
  /// Notes that the graph may write to what an attribute or a constant holds, which is then not
  /// frozen under another name either.
  void watch(Owner owner, size_t index);
  void watch_constant(const Value& constant);
  /// For a graph that has changed, and may write less. Takes the kinds of things that it writes to
  /// but did not make.
  void begin_watching(uint8_t outside_writes);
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
  /// Whether nothing in `value` can change while the assumptions hold.
  bool is_frozen(const Value& value) const;
  /// Takes the kinds of things that the graph writes to but did not make.
  Frozen finish(uint8_t outside_writes);

 private:
  using Place = Frozen::Place;

  class OriginFinder final : public Rebuilder {
    Tensor rebuild_tensor(const Tensor& tensor) override;
  };

  void add_object(Place place, const Object& object);
  Place place(Owner owner, size_t index) const;
  bool is_unsettled(uint64_t key) const;
  bool can_freeze(const Value& value, uint64_t key, bool may_be_lazy) const;
  void freeze_contents(const Value& value, uint64_t key);

  const ChangeHistory& changes_;
  Frozen frozen_;
  /// By owner.
  std::vector<const Object*> objects_;
  /// Keeps the addresses of what was folded in use.
  std::vector<Value> adopted_;
  size_t adopted_bytes_ = 0;
  std::unordered_set<const void*> written_;
  std::map<std::pair<Owner, size_t>, Owner> followed_;
  std::map<std::pair<Owner, size_t>, Value> frozen_attributes_;
  OriginFinder origins_;
};

}  // namespace rl::passes
