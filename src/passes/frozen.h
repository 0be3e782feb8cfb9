#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/function_ref.h"
#include "values/containers.h"

namespace rl::passes {

/// How often each frozen thing has changed under a graph. A key stands for an attribute's path from
/// the module, or for a constant of the archive.
using ChangeHistory = std::unordered_map<uint64_t, int>;

/// What an optimized graph takes for granted about its module and its constants. Attributes are
/// found by their path from the module, so the graph also serves a clone that shares the weights.
struct Frozen {
  /// An object of the module: the module itself is 0.
  using Owner = uint32_t;

  struct Place {
    Owner owner;
    size_t index;
    uint64_t key;
  };
  struct KnownObject {
    Place place;
    TypePtr type;
  };
  struct Attribute {
    Place place;
    Value value;
  };
  struct Weight {
    uint64_t key;
    Tensor tensor;
    Ref<Storage> storage;
    uint64_t version;
  };
  struct Container {
    uint64_t key;
    Value container;
    Values items;
  };

  /// By owner.
  std::vector<KnownObject> objects;
  std::vector<Attribute> attributes;
  std::vector<Weight> weights;
  std::vector<Container> containers;
  /// Attributes to whose contents the graph may write.
  std::vector<Place> written;
  /// The kinds of things that the graph writes to but did not make.
  uint8_t outside_writes = 0;
  /// Storages, lists and dicts.
  std::unordered_set<const void*> memory;
};

/// Whether `holds` is true of `value` or of anything in it. Objects are not entered, nor are lists
/// and dicts that can hold none of the `kinds` of ir/alias_analysis.h.
bool any_within(const Value& value, uint8_t kinds, FunctionRef<bool(const Value&)> holds);

}  // namespace rl::passes
