namespace {

#include "backends/cpu/simd/elementwise/plain_maps-inl.h"
#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/series-inl.h"

#include "backends/cpu/simd/elementwise/functions-inl.h"
#include "backends/cpu/simd/elementwise/map-inl.h"

#include "backends/cpu/simd/elementwise/activations-inl.h"
#include "backends/cpu/simd/elementwise/chain-inl.h"
#include "backends/cpu/simd/elementwise/complex_maps-inl.h"
#include "backends/cpu/simd/elementwise/moves-inl.h"

}  // namespace

extern const ElementLoops kElementLoops;

extern constexpr MapLoops kMapLoops = {
    .float_map = real_map<float>,
    .double_map = real_map<double>,
    .complex_map = complex_map,
    .row_map = row_map,
    .float_chain = Chain<float>::run,
    .double_chain = Chain<double>::run,
    .float_rows = kRowMovers<float>,
    .double_rows = kRowMovers<double>,
    .activations = kActivations<float>,
    .double_activations = kActivations<double>,
    .elements = &kElementLoops,
};
