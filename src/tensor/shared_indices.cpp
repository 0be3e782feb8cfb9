#include "tensor/shared_indices.h"

#include <algorithm>

#include "base/process_locks.h"

namespace rl {
namespace {

using Sharing = Pattern::Sharing;

uint64_t writes_to(const IndexTensors& indices) {
  uint64_t writes = 0;
  for (const Tensor& each : indices) writes += each.storage().version();
  return writes;
}

/// Null if there is none. The caller holds the lock.
Sharing* sharing_of(const Tensor& sparse) {
  std::vector<Sharing>& all = pattern_of(sparse).sharings;
  const auto found = std::find_if(all.begin(), all.end(), [&](const Sharing& each) {
    return each.values.get() == &sparse.storage();
  });
  return found != all.end() ? &*found : nullptr;
}

Sharing copied_sharing(const Tensor& sparse) {
  const std::lock_guard lock(mutex_of(Shared::kRosters));
  const Sharing* const sharing = sharing_of(sparse);
  return sharing != nullptr ? *sharing : Sharing();
}

/// `own` is contiguous.
template <typename Index>
bool holds_indices(const Tensor& shared, const Tensor& own) {
  const int64_t rows = own.dim() == 2 ? own.size(0) : 1;
  const int64_t count = own.size(-1);
  const int64_t step = shared.stride(-1);
  for (int64_t row = 0; row < rows && count > 0; ++row) {
    const Index* const theirs = shared.data<Index>() + row * shared.stride(0);
    const Index* const ours = own.data<Index>() + row * count;
    if (step == 1 && !std::equal(ours, ours + count, theirs)) return false;
    for (int64_t i = 0; step != 1 && i < count; ++i) {
      if (theirs[i * step] != ours[i]) return false;
    }
  }
  return true;
}

bool says_the_same(const Tensor& shared, const Tensor& own) {
  return shared.has_data() && (own.dtype() == DType::kInt64 ? holds_indices<int64_t>(shared, own)
                                                            : holds_indices<int32_t>(shared, own));
}

}  // namespace

IndexTensors share_indices(const Tensor& sparse, IndexTensors indices) {
  // Handles of its own, whose sizes the program cannot change.
  for (Tensor& each : indices) each = each.on_storage(each.state().storage, each.dtype());
  // Freed after the lock, since that may call the host.
  std::vector<Sharing> dead;
  const std::lock_guard lock(mutex_of(Shared::kRosters));
  if (const Sharing* known = sharing_of(sparse)) return known->indices;
  std::vector<Sharing>& all = pattern_of(sparse).sharings;
  const auto first_dead = std::partition(
      all.begin(), all.end(), [](const Sharing& each) { return !each.values->is_unique(); });
  dead.assign(first_dead, all.end());
  all.erase(first_dead, all.end());
  all.push_back({sparse.state().storage, indices, writes_to(indices)});
  return indices;
}

IndexTensors shared_indices(const Tensor& sparse) { return copied_sharing(sparse).indices; }

bool indices_are_intact(const Tensor& tensor, void (*finish_writes)()) {
  if (!is_sparse(tensor)) return true;
  const Sharing sharing = copied_sharing(tensor);
  if (sharing.indices.empty()) return true;
  const uint64_t writes = writes_to(sharing.indices);
  const bool is_written = writes != sharing.writes;
  if (!tensor.device().is_cpu()) return !is_written;
  const auto is_exposed = [](const Tensor& each) { return each.storage().is_exposed(); };
  if (!is_written && std::ranges::none_of(sharing.indices, is_exposed)) return true;
  if (is_written && finish_writes != nullptr) finish_writes();
  if (!std::ranges::equal(sharing.indices, pattern_of(tensor).index_tensors(), says_the_same))
    return false;
  const std::lock_guard lock(mutex_of(Shared::kRosters));
  sharing_of(tensor)->writes = writes;
  return true;
}

void check_indices_intact(const Tensor& tensor, void (*finish_writes)()) {
  RL_CHECK(indices_are_intact(tensor, finish_writes),
           "the indices of {} were changed in place, which is not supported: clone() them first, "
           "or build a new sparse tensor from them",
           describe(tensor));
}

}  // namespace rl
