#pragma once

#include <memory>
#include <set>
#include <unordered_map>

#include "ir/graph.h"
#include "values/rebuilder.h"

// A clone has its own objects and tensors. The tensors are lazy copies, and lists and dicts without
// tensors are shared until a method is about to write one. One optimized graph serves all clones.
namespace rl::api {

/// Copies a module for a clone.
class Cloner : public Rebuilder {
 protected:
  Tensor rebuild_tensor(const Tensor& tensor) override;
  bool must_copy(const Value& value) override;
  bool is_opaque(const Value& value) const override;

 private:
  std::unordered_map<const Storage*, Ref<Storage>> copies_;
};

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

/// The lists and dicts that one module holds in common with others.
class Sharing {
 public:
  bool is_empty() const { return shared_.empty(); }

  /// Notes, here and in `other`, what the two modules both hold.
  void share(const Value& module, Sharing& other, const Value& other_module);
  /// Gives the module its own copies of what those attributes hold.
  void separate(const Value& module, const WrittenAttributes& attributes);

 private:
  /// Each is held, so that its address stays its own.
  using Memory = std::unordered_map<const void*, Value>;

  Memory shared_;
};

}  // namespace rl::api
