namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/plain_maps-inl.h"
#include "backends/cpu/simd/series-inl.h"

#include "backends/cpu/simd/functions-inl.h"
#include "backends/cpu/simd/map-inl.h"

#include "backends/cpu/simd/activations-inl.h"
#include "backends/cpu/simd/chain-inl.h"
#include "backends/cpu/simd/complex_maps-inl.h"
#include "backends/cpu/simd/moves-inl.h"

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
