// Builds the file that RL_LOOPS names once for each instruction set, in that set's namespace.
// Highway includes this one again for each. The includer has brought in the headers that it needs.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <utility>

#include "tensor/element.h"

// Its assertions would call into its library, which is not linked.
#define HWY_IS_DEBUG_BUILD 0
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd/each_target.h"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rl::cpu::HWY_NAMESPACE {

#include "backends/cpu/simd/vector-inl.h"

#include RL_LOOPS

}  // namespace rl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
