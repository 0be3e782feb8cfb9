#pragma once

#include "backends/cpu/indexing/indexed_runs.h"

// Single elements are moved faster as their indices are read than by way of offsets.
namespace rl::cpu {

using StrandMover = void (*)(std::byte* plain, std::byte* indexed, const IndexedRuns::Strand&);

/// These two give null for what is too rare to have such a loop.
StrandMover strand_gatherer(DType dtype);
StrandMover strand_scatterer(DType dtype, prims::Combine combine);

}  // namespace rl::cpu
