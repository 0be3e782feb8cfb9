namespace {

using namespace linalg;

#include "backends/cpu/simd/lanes-inl.h"
#include "backends/cpu/simd/memory-inl.h"

#include "backends/cpu/simd/linalg/numbers-inl.h"

#include "backends/cpu/simd/linalg/blocks-inl.h"
#include "backends/cpu/simd/linalg/columns-inl.h"
#include "backends/cpu/simd/linalg/secular-inl.h"
#include "backends/cpu/simd/linalg/small-inl.h"
#include "backends/cpu/simd/linalg/spectra-inl.h"

#include "backends/cpu/simd/linalg/batch-inl.h"

template <typename T>
constexpr decltype(MatrixLoops<T>::substitute_column) column_substitution() {
  if constexpr (!kIsComplex<T>) return substitute_column<T>;
  return nullptr;
}

template <typename T>
constexpr MatrixLoops<T> kMatrixLoops = {
    .copy = copy_matrix<T>,
    .multiply = multiply_matrices<T>,
    .substitute = substitute_leaf<T>,
    .substitute_column = column_substitution<T>(),
    .eliminate = eliminate_panel<T>,
    .take_roots = take_panel_roots<T>,
    .dot = dot_columns<T>,
    .combine = combine_columns<T>,
    .largest = largest_part<T>,
    .reflect = reflect_columns<T>,
    .sweep_hermitian = sweep_hermitian<T>,
    .sweep_general = sweep_general<T>,
};

}  // namespace

extern constexpr DecompositionLoops kDecompositionLoops = {
    .of_floats = kMatrixLoops<float>,
    .of_doubles = kMatrixLoops<double>,
    .of_complex = kMatrixLoops<Complex>,
    .secular = {find_roots, fit_to_roots, project_on_vectors, write_vectors<float>,
                write_vectors<double>},
    .in_float_lanes = decompose_in_lanes<float>,
    .in_double_lanes = decompose_in_lanes<double>,
};
