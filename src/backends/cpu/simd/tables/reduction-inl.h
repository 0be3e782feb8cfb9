namespace {

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/math-inl.h"
#include "backends/cpu/simd/memory-inl.h"
#include "backends/cpu/simd/series-inl.h"

#include "backends/cpu/simd/reductions/across-inl.h"
#include "backends/cpu/simd/reductions/reduction-inl.h"

#include "backends/cpu/simd/reductions/distances-inl.h"
#include "backends/cpu/simd/reductions/moments-inl.h"
#include "backends/cpu/simd/reductions/narrow_reduction-inl.h"
#include "backends/cpu/simd/reductions/scan-inl.h"
#include "backends/cpu/simd/reductions/softmax-inl.h"

template <typename T>
constexpr LineLoops kLineLoops = {reduce_lines<T>, locate_extremes<T>, scan_lines<T>};

template <typename T>
constexpr FloatLineLoops<T> kFloatLineLoops = {kLineLoops<T>,    line_moments<T>,
                                               softmax_lines<T>, normalize_rows<T>,
                                               scale_columns<T>, point_distances<T>};

}  // namespace

extern constexpr ReductionLoops kReductionLoops = {
    .floats = kFloatLineLoops<float>,
    .doubles = kFloatLineLoops<double>,
    .integers = kLineLoops<int64_t>,
    .narrow_reduce = narrow_reduce_loop,

};
