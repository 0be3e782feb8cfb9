#include "values/dict.h"

#include <algorithm>
#include <bit>

#include "values/compare.h"

namespace rl {

Dict::Dict(TypePtr type) : type(std::move(type)) {}

size_t& Dict::bucket_of(const Value& key, uint64_t hash) {
  // An int is its own hash, so all of its bits have to be mixed into the few that are used.
  const size_t mask = buckets_.size() - 1;
  size_t place = (hash * 0x9E3779B97F4A7C15) >> std::countl_zero(uint64_t{mask});
  size_t* reusable = nullptr;
  for (size_t step = 1; buckets_[place] != 0; place = (place + step++) & mask) {
    const Record& record = records_[buckets_[place] - 1];
    if (record.is_erased) {
      if (reusable == nullptr) reusable = &buckets_[place];
    } else if (record.hash == hash && is_same_key(record.entry.key, key)) {
      return buckets_[place];
    }
  }
  return reusable != nullptr ? *reusable : buckets_[place];
}

void Dict::rebuild() {
  buckets_ = SmallVector<size_t, 1>(std::bit_ceil(std::max<size_t>(8, 3 * size_)), 0);
  const Record* end = std::remove_if(records_.begin(), records_.end(),
                                     [](const Record& record) { return record.is_erased; });
  records_.resize(end - records_.begin());
  oldest_ = 0;
  for (size_t i = 0; i < records_.size(); ++i) {
    bucket_of(records_[i].entry.key, records_[i].hash) = i + 1;
  }
}

Dict::Record* Dict::record_in(size_t bucket) {
  return bucket == 0 || records_[bucket - 1].is_erased ? nullptr : &records_[bucket - 1];
}

Value* Dict::find(const Value& key) {
  Record* record = size_ == 0 ? nullptr : record_in(bucket_of(key, hash_of(key)));
  return record == nullptr ? nullptr : &record->entry.value;
}

void Dict::set(Value key, Value value) {
  const uint64_t hash = hash_of(key);
  if (2 * records_.size() >= buckets_.size()) rebuild();
  size_t& bucket = bucket_of(key, hash);
  if (Record* present = record_in(bucket)) {
    present->entry.value = std::move(value);
    return;
  }
  records_.push_back({{std::move(key), std::move(value)}, hash, false});
  bucket = records_.size();
  ++size_;
}

bool Dict::erase(const Value& key) {
  Record* record = size_ == 0 ? nullptr : record_in(bucket_of(key, hash_of(key)));
  if (record == nullptr) return false;
  *record = {{}, 0, true};
  --size_;
  while (oldest_ < records_.size() && records_[oldest_].is_erased) ++oldest_;
  if (records_.size() > 2 * size_ + 8) rebuild();
  return true;
}

void Dict::clear() {
  records_.clear();
  buckets_.clear();
  size_ = oldest_ = 0;
}

PooledVector<Dict::Entry> Dict::entries() const {
  PooledVector<Entry> result;
  result.reserve(size_);
  for (const Record& record : records_) {
    if (!record.is_erased) result.push_back(record.entry);
  }
  return result;
}

void Dict::for_each_value(FunctionRef<void(const Value&)> visit) const {
  for (const Record& record : records_) visit(record.entry.value);
}

const Dict::Entry& Dict::first() const { return records_[oldest_].entry; }

}  // namespace rl
