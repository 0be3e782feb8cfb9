namespace {

#include "backends/cpu/simd/lanes-inl.h"

}  // namespace

extern constexpr FourierLoops kFourierLoops = {};
