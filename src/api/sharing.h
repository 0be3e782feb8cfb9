#pragma once

#include <memory>
#include <set>
#include <unordered_map>

#include "ir/graph.h"
#include "values/containers.h"

// A clone has its own objects, and shares their tensors, lists and dicts until it is about to
// write one. So what is frozen is the same in all clones, and one optimized graph serves them.
namespace rl::api {

/// A module whose objects are all new, and which holds what the old ones hold.
Value copy_objects(const Value& module);

/// The attributes whose contents a graph may change in place.
class WrittenAttributes {
 public:
  /// False if it is the graph that this already describes.
  bool update(std::shared_ptr<const ir::Graph> graph);
  bool is_empty() const { return !are_all_ && attributes_.empty(); }
  bool contains(const Type& type, size_t index) const {
    return are_all_ || attributes_.contains({&type, index});
  }

 private:
  std::shared_ptr<const ir::Graph> graph_;
  std::set<std::pair<const Type*, size_t>> attributes_;
  bool are_all_ = false;
};

/// The storages, lists and dicts that one module holds in common with others.
class Sharing {
 public:
  bool is_empty() const { return shared_.empty(); }

  /// Notes, here and in `other`, what the two modules both hold. `other_module` gets its own copy
  /// of any memory that the host can write unseen.
  void share(const Value& module, Sharing& other, const Value& other_module);
  /// Gives the module its own copies of what those attributes hold.
  void separate(const Value& module, const WrittenAttributes& attributes);
  /// The same for the tensors in one value, outside any object.
  void separate_tensors(const Value& module, const Value& value);

 private:
  /// Each is held, so that its address stays its own.
  using Memory = std::unordered_map<const void*, Value>;

  void take_copies(const Value& module, const Memory& wanted);

  Memory shared_;
};

}  // namespace rl::api
