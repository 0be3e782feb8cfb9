namespace {

#include "backends/cpu/simd/lanes-inl.h"

// Each needs those before it.
#include "backends/cpu/simd/fourier/points-inl.h"

#include "backends/cpu/simd/fourier/moves-inl.h"
#include "backends/cpu/simd/fourier/passes-inl.h"

#include "backends/cpu/simd/fourier/steps-inl.h"

template <typename T>
constexpr FourierLoopsOf<T> kLoopsOf = {transform_tile<T>, fold_row<T>, multiply_rows<T>};

}  // namespace

extern constexpr FourierLoops kFourierLoops = {kLoopsOf<float>, kLoopsOf<double>};
