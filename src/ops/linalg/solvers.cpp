#include "ops/linalg/solvers.h"

#include "base/memory_charge.h"
#include "ops/eigen_settings.h"

// Only now.
#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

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
bool solve_singular(MatrixView<T> a, double* values, MatrixView<T> u, MatrixView<T> v) {
  const MemoryCharge charge = charge_for(a);
  const unsigned wanted = u.columns > 0 ? Eigen::ComputeFullU | Eigen::ComputeFullV : 0;
  const Eigen::JacobiSVD<Dense<T>, Eigen::NoQRPreconditioner> solver(to_eigen(a), wanted);
  if (solver.info() != Eigen::Success) return false;
  store(solver.singularValues(), values);
  if (wanted != 0) {
    store(solver.matrixU(), u.data);
    store(solver.matrixV(), v.data);
  }
  return true;
}

template <typename T>
bool solve_hermitian(MatrixView<T> a, double* values, MatrixView<T> vectors) {
  const MemoryCharge charge = charge_for(a);
  const int wanted = vectors.columns > 0 ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly;
  return store_eigenpairs(Eigen::SelfAdjointEigenSolver<Dense<T>>(to_eigen(a), wanted), values,
                          vectors);
}

template <typename T>
bool solve_general(MatrixView<T> a, Complex* values, MatrixView<Complex> vectors) {
  using Solver = std::conditional_t<std::is_same_v<T, double>, Eigen::EigenSolver<Dense<double>>,
                                    Eigen::ComplexEigenSolver<Dense<Complex>>>;
  const MemoryCharge charge = charge_for(a);
  return store_eigenpairs(Solver(to_eigen(a), vectors.columns > 0), values, vectors);
}

template bool solve_singular(MatrixView<double>, double*, MatrixView<double>, MatrixView<double>);
template bool solve_singular(MatrixView<Complex>, double*, MatrixView<Complex>,
                             MatrixView<Complex>);
template bool solve_hermitian(MatrixView<double>, double*, MatrixView<double>);
template bool solve_hermitian(MatrixView<Complex>, double*, MatrixView<Complex>);
template bool solve_general(MatrixView<double>, Complex*, MatrixView<Complex>);
template bool solve_general(MatrixView<Complex>, Complex*, MatrixView<Complex>);

}  // namespace rl::ops::linalg
