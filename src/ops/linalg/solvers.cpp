#include "ops/linalg/solvers.h"

#include "base/memory_charge.h"
#include "ops/eigen_settings.h"

// Only now.
#include <Eigen/Eigenvalues>

namespace rl::ops::linalg {
namespace {

template <typename T>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

// Solvers get and give plain matrices, so that each is instantiated once.
template <typename T>
Dense<T> to_eigen(MatrixView<T> a) {
  Dense<T> matrix(a.rows, a.columns);
  std::copy_n(a.data, matrix.size(), matrix.data());
  return matrix;
}

/// A solver holds a copy of its matrix, and up to three more of that size.
template <typename T>
MemoryCharge charge_for(MatrixView<T> a) {
  return MemoryCharge(4 * a.rows * a.columns * sizeof(T));
}

template <typename Plain, typename T>
void store(const Plain& source, T* target) {
  std::copy_n(source.data(), source.size(), target);
}

template <typename Solver, typename Number, typename T>
bool store_eigenpairs(const Solver& solver, Number* values, MatrixView<T> vectors) {
  if (solver.info() != Eigen::Success) return false;
  store(solver.eigenvalues(), values);
  if (vectors.columns > 0) store(solver.eigenvectors(), vectors.data);
  return true;
}

}  // namespace

template <typename T>
bool solve_general(MatrixView<T> a, Complex* values, MatrixView<Complex> vectors) {
  using Solver = std::conditional_t<std::is_same_v<T, double>, Eigen::EigenSolver<Dense<double>>,
                                    Eigen::ComplexEigenSolver<Dense<Complex>>>;
  const MemoryCharge charge = charge_for(a);
  return store_eigenpairs(Solver(to_eigen(a), vectors.columns > 0), values, vectors);
}

template bool solve_general(MatrixView<double>, Complex*, MatrixView<Complex>);
template bool solve_general(MatrixView<Complex>, Complex*, MatrixView<Complex>);

}  // namespace rl::ops::linalg
