#pragma once

#include "base/function_ref.h"
#include "base/pooled.h"
#include "values/containers.h"

namespace rl {

/// A hash map in order of insertion. Tensors are keys by identity.
class Dict final : public Chained {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kDict;

  struct Entry {
    Value key;
    Value value;
  };

  explicit Dict(TypePtr type);

  size_t size() const { return size_; }
  /// Null if the key is absent. Good until the dict next changes.
  Value* find(const Value& key);
  /// A key that is there already keeps its place.
  void set(Value key, Value value);
  bool erase(const Value& key);
  void clear();
  /// A snapshot, in order.
  PooledVector<Entry> entries() const;
  /// The entry at a position in that order. Null if an erasure has left that unknown.
  const Entry* entry_at(size_t position) const {
    return records_.size() == size_ ? &records_[position].entry : nullptr;
  }
  void for_each_value(FunctionRef<void(const Value&)> visit) const;
  /// The oldest entry. The dict must not be empty.
  const Entry& first() const;

  /// Dict[..., ...]
  TypePtr type;

 private:
  struct Record {
    Entry entry;
    uint64_t hash;
    bool is_erased;
  };

  /// The bucket that holds `key`, or the free one where it would go.
  size_t& bucket_of(const Value& key, uint64_t hash);
  Record* record_in(size_t bucket);
  void rebuild();

  /// In order. An erased record stays until the next rebuild, so that probes pass over it.
  SmallVector<Record, 1> records_;
  /// Open addressing: one more than a record's position, or zero. At most half are in use.
  SmallVector<size_t, 1> buckets_;
  size_t size_ = 0;
  size_t oldest_ = 0;
  CycleWatch watch_{*this, kTag, *type};
};

}  // namespace rl
