#pragma once

#include <atomic>
#include <cstdint>

// One count for the whole process of the changes to anything that an optimized method may have
// frozen. While it stands still, a call need not look at its weights.
namespace rl {

namespace detail {
inline constinit std::atomic<uint64_t> frozen_changes{1};
}

inline uint64_t frozen_changes() { return detail::frozen_changes.load(std::memory_order_acquire); }

inline void note_frozen_change() { detail::frozen_changes.fetch_add(1); }

}  // namespace rl
