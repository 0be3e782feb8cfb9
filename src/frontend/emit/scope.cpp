#include "frontend/emit/scope.h"

#include "ir/builder.h"

namespace rl::frontend {

Scope::Slot Scope::slot(std::string_view name) {
  const auto [entry, is_new] = slots_.try_emplace(name, static_cast<Slot>(locals_.size()));
  if (is_new) locals_.push_back({name, {}});
  return entry->second;
}

const Binding* Scope::find(std::string_view name) const {
  const auto found = slots_.find(name);
  return found == slots_.end() ? nullptr : &locals_[found->second].binding;
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> names;
  for (const Local& local : locals_) {
    if (!local.binding.symbol.is_empty()) names.emplace_back(local.name);
  }
  return names;
}

const TypePtr& Scope::required_type(Slot slot) const {
  const Binding& current = (*this)[slot];
  return current.level < level_ && current.symbol.is_value() ? current.type : current.outer_type;
}

void Scope::bind(Slot slot, Binding binding) {
  binding.outer_type = required_type(slot);
  binding.level = level_;
  std::swap(locals_[slot].binding, binding);
  if (recordings_ > 0) log_.emplace_back(slot, std::move(binding));
}

void Scope::bind(Changes changes) {
  for (auto& change : changes) bind(change.first, std::move(change.second));
}

void Scope::forget(Slot slot) {
  bind(slot, {});
  locals_[slot].binding.outer_type = nullptr;
}

Scope::Changes Scope::record(bool is_block, FunctionRef<void()> work) {
  const size_t mark = log_.size();
  const Override level(level_, level_ + (is_block ? 1 : 0));
  const Override recordings(recordings_, recordings_ + 1);
  Changes changes;
  const auto take_back = [&] {
    for (; log_.size() > mark; log_.pop_back()) {
      auto& [slot, earlier] = log_.back();
      changes.emplace_back(slot, std::exchange(locals_[slot].binding, std::move(earlier)));
    }
  };
  try {
    work();
  } catch (...) {
    take_back();
    throw;
  }
  take_back();
  // The newest change of each slot came first.
  std::stable_sort(changes.begin(), changes.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  changes.erase(std::unique(changes.begin(), changes.end(),
                            [](const auto& a, const auto& b) { return a.first == b.first; }),
                changes.end());
  return changes;
}

}  // namespace rl::frontend
