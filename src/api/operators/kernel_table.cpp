#include "api/operators/kernel_table.h"

#include <map>
#include <mutex>

#include "prims/call_state.h"

namespace rushlight {
namespace detail {
namespace {

std::mutex tables_mutex;
constinit thread_local bool is_below_gradients = false;

/// The kinds for the devices follow `for_cpu` in their own order.
KernelKind kind_for(rl::DeviceType device, KernelKind for_cpu) {
  return static_cast<KernelKind>(static_cast<int>(for_cpu) + static_cast<int>(device));
}

}  // namespace

KernelTable& KernelTable::of(const std::string& full_name) {
  const std::lock_guard lock(tables_mutex);
  static auto* const tables = new std::map<std::string, KernelTable>;
  return (*tables)[full_name];
}

void KernelTable::set(KernelKind kind, OperatorFunction kernel) {
  const std::lock_guard lock(tables_mutex);
  owned_.push_back(std::make_unique<OperatorFunction>(std::move(kernel)));
  kernels_.at(static_cast<size_t>(kind)).store(owned_.back().get(), std::memory_order_release);
}

const OperatorFunction* KernelTable::find(KernelKind kind) const {
  return kernels_[static_cast<size_t>(kind)].load(std::memory_order_acquire);
}

KernelTable::Choice KernelTable::choose(rl::DeviceType device) const {
  using enum KernelKind;
  const OperatorFunction* plain = find(kind_for(device, kCpu));
  if (plain == nullptr) plain = find(kAnyDevice);
  const OperatorFunction* composed = plain == nullptr ? find(kComposed) : nullptr;
  if (!is_below_gradients) {
    for (const auto* each : {find(kind_for(device, kCpuGradient)), composed, find(kAnyGradient)}) {
      if (each != nullptr) return {each, true};
    }
  }
  return {plain != nullptr ? plain : composed, false};
}

}  // namespace detail

BelowGradients::BelowGradients()
    : was_below_(std::exchange(detail::is_below_gradients, true)),
      kept_history_(std::exchange(rl::prims::call_state().grad_enabled, false)) {}

BelowGradients::~BelowGradients() {
  detail::is_below_gradients = was_below_;
  rl::prims::call_state().grad_enabled = kept_history_;
}

}  // namespace rushlight
