#pragma once

#include <cstddef>

namespace rl {

/// Nesting of expressions, blocks, types and pickled containers.
inline constexpr int kMaxNesting = 1000;
inline constexpr int kMaxCallDepth = 1000;
inline constexpr int kMaxRank = 64;
/// One code or pickle record, inflated.
inline constexpr size_t kMaxRecordBytes = size_t{256} << 20;

}  // namespace rl
