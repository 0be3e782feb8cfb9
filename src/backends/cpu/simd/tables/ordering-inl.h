namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/series-inl.h"

#include "backends/cpu/simd/indexing/boxes-inl.h"
#include "backends/cpu/simd/indexing/keys-inl.h"
#include "backends/cpu/simd/indexing/places-inl.h"
#include "backends/cpu/simd/indexing/random-inl.h"

}  // namespace

extern constexpr OrderingLoops kOrderingLoops = {
    .narrow_keys = kKeyLoops<int32_t>,
    .wide_keys = kKeyLoops<int64_t>,
    .bool_keys = make_keys<uint8_t, int32_t>,
    .integer_keys = make_keys<int64_t, int64_t>,
    .float_keys = make_keys<float, int32_t>,
    .double_keys = make_keys<double, int64_t>,
    .search_integers = search_sorted<int64_t>,
    .search_floats = search_sorted<float>,
    .search_doubles = search_sorted<double>,
    .find_flags = find_flags,
    .divide = divide_positions,
    .space_offsets = space_offsets,
    .add_offsets = add_offsets,
    .hide_float_boxes = hide_boxes<float>,
    .hide_double_boxes = hide_boxes<double>,
    .draw_32_bits = draw_32_bits,
    .draw_64_bits = draw_64_bits<int64_t>,
    .draw_float_normals = draw_normals<float>,
    .draw_double_normals = draw_normals<double>,
};
