#include "values/cycles.h"

#include <unordered_map>
#include <vector>

#include "base/activity.h"
#include "values/dict.h"

// Trial deletion: a container is alive if it has more references than the others account for, or
// can be reached from one that has. The other threads are halted meanwhile, but the host may still
// copy and drop the handles that it holds, so no count is touched until the garbage is known.
namespace rl {
namespace {

using Tag = Value::Tag;

constexpr size_t kFewestNewSuspects = 256;
constexpr size_t kLeastGrowth = size_t{1} << 20;

/// Guarded by `Shared::kCycles`. Never destroyed: a host's static objects may hold values.
std::unordered_map<const RefCounted*, Tag>& suspects() {
  static auto* const all = new std::unordered_map<const RefCounted*, Tag>;
  return *all;
}

std::atomic<size_t> survivors{0};
/// The least that has been in use since the last collection.
std::atomic<size_t> settled_bytes{0};

template <typename T>
T& as(const RefCounted* container) {
  return *static_cast<T*>(const_cast<RefCounted*>(container));
}

void for_each_part(const RefCounted* container, Tag tag, FunctionRef<void(const Value&)> visit) {
  if (tag == Tag::kDict) return as<Dict>(container).for_each_value(visit);
  if (tag == Tag::kFuture) return visit(as<Future>(container).result);
  for (const Value& part : tag == Tag::kList    ? as<List>(container).items
                           : tag == Tag::kTuple ? as<Tuple>(container).items
                                                : as<Object>(container).slots) {
    visit(part);
  }
}

/// The caller holds the lock.
std::vector<Value> find_garbage() {
  struct Node {
    Tag tag;
    uint32_t inner_references = 0;
    bool is_alive = false;
  };
  std::unordered_map<const RefCounted*, Node> nodes;
  std::vector<const RefCounted*> pending;
  const auto drain = [&](FunctionRef<void(const Value&)> visit) {
    while (!pending.empty()) {
      const RefCounted* const next = pending.back();
      pending.pop_back();
      for_each_part(next, nodes.at(next).tag, visit);
    }
  };
  for (const auto& [container, tag] : suspects()) {
    nodes.emplace(container, Node{tag});
    pending.push_back(container);
  }
  drain([&](const Value& part) {
    // These two never change, so they are in a cycle only as links between suspects.
    const bool is_link = part.is(Tag::kTuple) || part.is(Tag::kFuture);
    if (is_link && nodes.emplace(part.counted(), Node{part.tag()}).second) {
      pending.push_back(part.counted());
    }
    if (const auto found = nodes.find(part.counted()); found != nodes.end()) {
      ++found->second.inner_references;
    }
  });
  for (auto& [container, node] : nodes) {
    // One that nothing holds is being destroyed.
    node.is_alive =
        node.inner_references == 0 || container->reference_count() != node.inner_references;
    if (node.is_alive) pending.push_back(container);
  }
  drain([&](const Value& part) {
    const auto found = nodes.find(part.counted());
    if (found != nodes.end() && !std::exchange(found->second.is_alive, true)) {
      pending.push_back(part.counted());
    }
  });
  std::vector<Value> garbage;
  garbage.reserve(nodes.size());
  for (const auto& [container, node] : nodes) {
    if (node.is_alive) continue;
    if (node.tag == Tag::kList) garbage.emplace_back(Ref<List>(&as<List>(container)));
    if (node.tag == Tag::kDict) garbage.emplace_back(Ref<Dict>(&as<Dict>(container)));
    if (node.tag == Tag::kObject) garbage.emplace_back(Ref<Object>(&as<Object>(container)));
  }
  return garbage;
}

void collect() {
  std::vector<Value> garbage;
  {
    const Halt halt;
    if (!halt.is_between_steps()) return;
    const std::lock_guard lock(mutex_of(Shared::kCycles));
    garbage = find_garbage();
    survivors = suspects().size() - garbage.size();
  }
  for (const Value& each : garbage) {
    if (each.is(Tag::kList)) each.as<List>().items.clear();
    if (each.is(Tag::kDict)) each.as<Dict>().clear();
    if (each.is(Tag::kObject)) each.as<Object>().slots.clear();
  }
  garbage.clear();
  detail::new_suspects = 0;
  settled_bytes = memory_in_use();
}

/// The caller holds the lock.
void recount() {
  const size_t count = suspects().size();
  if (count < survivors) survivors = count;
  detail::new_suspects.store(count - survivors, std::memory_order_relaxed);
}

}  // namespace

void CycleWatch::begin(const RefCounted& container, Tag tag) {
  const std::lock_guard lock(mutex_of(Shared::kCycles));
  suspects().emplace(&container, tag);
  container_ = &container;
  recount();
}

void CycleWatch::end() {
  const std::lock_guard lock(mutex_of(Shared::kCycles));
  suspects().erase(container_);
  recount();
}

void detail::consider_collecting_cycles() noexcept {
  const size_t in_use = memory_in_use();
  if (in_use < settled_bytes) settled_bytes = in_use;
  const size_t settled = settled_bytes;
  if (new_suspects < survivors + kFewestNewSuspects &&
      in_use < settled + std::max(kLeastGrowth, settled / 8)) {
    return;
  }
  try {
    collect();
  } catch (const std::exception&) {
    // The next call will try again.
  }
}

}  // namespace rl
