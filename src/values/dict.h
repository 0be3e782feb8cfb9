#pragma once

#include <vector>

#include "values/containers.h"

namespace rl {

/// A hash map in order of insertion. Tensors are keys by identity.
class Dict final : public RefCounted {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kDict;

  struct Entry {
    Value key;
    Value value;
  };

  explicit Dict(TypePtr type);
  ~Dict() override;

  size_t size() const;
  /// Null if the key is absent.
  Value* find(const Value& key);
  /// A key that is there already keeps its place.
  void set(Value key, Value value);
  bool erase(const Value& key);
  void clear();
  /// A snapshot, in order.
  std::vector<Entry> entries() const;
  /// The newest entry. The dict must not be empty.
  const Entry& last() const;

  /// Dict[..., ...]
  TypePtr type;

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace rl
