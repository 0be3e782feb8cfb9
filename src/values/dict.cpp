#include "values/dict.h"

#include <list>
#include <unordered_map>

#include "values/compare.h"

namespace rl {
namespace {

struct KeyHash {
  size_t operator()(const Value& key) const { return hash_of(key); }
};

struct KeyEqual {
  bool operator()(const Value& a, const Value& b) const { return is_same_key(a, b); }
};

}  // namespace

struct Dict::Table {
  std::list<Entry> order;
  std::unordered_map<Value, std::list<Entry>::iterator, KeyHash, KeyEqual> places;
};

Dict::Dict(TypePtr type) : type(std::move(type)), table_(std::make_unique<Table>()) {}

Dict::~Dict() = default;

size_t Dict::size() const { return table_->order.size(); }

Value* Dict::find(const Value& key) {
  const auto place = table_->places.find(key);
  return place == table_->places.end() ? nullptr : &place->second->value;
}

void Dict::set(Value key, Value value) {
  if (Value* present = find(key)) {
    *present = std::move(value);
    return;
  }
  table_->order.push_back({key, std::move(value)});
  table_->places.emplace(std::move(key), std::prev(table_->order.end()));
}

bool Dict::erase(const Value& key) {
  const auto place = table_->places.find(key);
  if (place == table_->places.end()) return false;
  table_->order.erase(place->second);
  table_->places.erase(place);
  return true;
}

void Dict::clear() { *table_ = {}; }

std::vector<Dict::Entry> Dict::entries() const {
  return {table_->order.begin(), table_->order.end()};
}

const Dict::Entry& Dict::last() const { return table_->order.back(); }

}  // namespace rl
