extern const MapLoops kMapLoops;

namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/plain_maps-inl.h"

#include "backends/cpu/simd/copies-inl.h"
#include "backends/cpu/simd/integers-inl.h"

#include "backends/cpu/simd/conversions-inl.h"
#include "backends/cpu/simd/halves-inl.h"

}  // namespace

extern constexpr ElementLoops kElementLoops = {
    .integer_map = integer_map,
    .narrow_map = narrow_map,
    .bool_map = bool_map,
    .plane_copy = plane_copy_of,
    .rounding_to = rounding_to,
};
