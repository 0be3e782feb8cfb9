extern const MapLoops kMapLoops;

namespace {

#include "backends/cpu/simd/elementwise/plain_maps-inl.h"
#include "backends/cpu/simd/lanes-inl.h"

#include "backends/cpu/simd/elementwise/copies-inl.h"
#include "backends/cpu/simd/elementwise/integers-inl.h"

#include "backends/cpu/simd/elementwise/conversions-inl.h"
#include "backends/cpu/simd/elementwise/halves-inl.h"

}  // namespace

extern constexpr ElementLoops kElementLoops = {
    .integer_map = integer_map,
    .narrow_map = narrow_map,
    .bool_map = bool_map,
    .plane_copy = plane_copy_of,
    .rounding_to = rounding_to,
};
