namespace {

#include "backends/cpu/simd/lanes-inl.h"

}  // namespace

extern constexpr DecompositionLoops kDecompositionLoops = {};
