#pragma once

#include "backends/cpu/linalg/matrix.h"
#include "prims/decomposition.h"

namespace rl::cpu {
namespace linalg {

using prims::Triangle;

/// The widest vector, to which room and padded matrices are aligned.
inline constexpr int64_t kVectorBytes = 64;
template <typename T>
inline constexpr int64_t kPadding = kVectorBytes / sizeof(T);

/// The most that one call of `multiply` sums, and that one of `substitute` solves for.
inline constexpr int64_t kMostDepth = 128;
template <typename T>
inline constexpr int64_t kLeafRows = 2 * kPadding<T>;
/// The working memory of those two.
inline constexpr int64_t kRoomBytes = kMostDepth * 4 * kVectorBytes;
/// A sweep takes so many columns at a time, or a divisor of that.
inline constexpr int64_t kSweepColumns = 4;

enum class Update : uint8_t {
  kAssign,
  kAdd,
  kSubtract,
};

/// One pass over some columns of a padded matrix, which first gives it the update that the last
/// step of a reduction left: a[i, j] -= p[i] f[j] + q[i] g[j]. The vectors are padded too, and are
/// zero where the matrix is finished.
template <typename T>
struct Sweep {
  Matrix<T> a;
  const T* p;
  const T* q;
  T* f;
  T* g;
  /// This step's reflection, which begins at `row`.
  const T* v;
  T tau;
  int64_t row;
};

template <typename T>
struct MatrixLoops {
  /// `to` may be row-major.
  void (*copy)(const Matrix<T>& to, const Matrix<T>& from);
  /// Each element takes its terms one by one, so how a product is cut up does not change it. What
  /// lies more than `reach` columns to the right of the diagonal may be left out.
  void (*multiply)(const Matrix<T>& out, Update update, const Matrix<T>& left,
                   const Matrix<T>& right, int64_t reach, T* room);
  void (*substitute)(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b, T* room);
  /// For any number of rows, and one right side. Null for complex numbers.
  void (*substitute_column)(const Matrix<T>& a, Triangle triangle, T* x);
  /// LU and Cholesky of a few columns, with no fewer rows. They return their codes.
  int32_t (*eliminate)(const Matrix<T>& panel, int32_t* pivots, bool swaps_rows);
  int32_t (*take_roots)(const Matrix<T>& panel);

  /// The sum of conjugate(x) y.
  T (*dot)(const T* x, const T* y, int64_t count);
  /// out = a x + b y
  void (*combine)(T* out, T a, const T* x, T b, const T* y, int64_t count);
  /// Of real and imaginary parts. NaN if one is.
  Real<T> (*largest)(const T* x, int64_t count);
  /// Applies I - tau v v^H, taking v[0] to be 1.
  void (*reflect)(const T* v, T tau, const Matrix<T>& c);

  /// Adds those columns' part of a v to `sums`. Of the Hermitian `a`, it keeps the lower triangle
  /// and the whole squares of kPadding on the diagonal. The update is by the conjugates of q and p,
  /// and f is overwritten.
  void (*sweep_hermitian)(const Sweep<T>& sweep, int64_t begin, int64_t end, T* sums);
  /// Leaves conjugate(tau) v^H a in f and the conjugate of the reflected row in g, and adds a g to
  /// `sums`.
  void (*sweep_general)(const Sweep<T>& sweep, int64_t begin, int64_t end, T* sums);
};

/// The equation 1 + sum(z[j]^2 / (pole[j] - x)) = 0, whose poles are the ascending d or their
/// squares. Root i lies after pole i, at offsets[i] from the pole of origins[i], which is the
/// nearer d. All arrays are padded.
struct Secular {
  int64_t count;
  bool has_squares;
  const double* d;
  const double* z;
  double* origins;
  double* offsets;
  /// The z for which the computed roots are exact.
  double* fitted;
};

/// The unit vectors that belong to the roots, in a padded row-major matrix.
template <typename T>
struct SecularVectors {
  Matrix<T> out;
  /// The row for each pole.
  const int32_t* places;
  /// The left singular vectors, and not the right ones.
  bool are_left;
};

/// Each does the roots or poles from `begin`, a multiple of kPadding, to `end`.
struct SecularLoops {
  void (*find_roots)(const Secular& equation, int64_t begin, int64_t end);
  void (*fit)(const Secular& equation, int64_t begin, int64_t end);
  /// Multiplies the two rows that are the columns of `from` by the (right) vectors.
  void (*project)(const Secular& equation, const Matrix<double>& to, const Matrix<double>& from,
                  int64_t begin, int64_t end);
  void (*float_vectors)(const Secular& equation, const SecularVectors<float>& vectors,
                        int64_t begin, int64_t end);
  void (*double_vectors)(const Secular& equation, const SecularVectors<double>& vectors,
                         int64_t begin, int64_t end);
};

/// Does the operation for a range of a batch, a lane to a matrix. `room` holds kRoomMatrices square
/// matrices of vectors, with the longest side that an operand has.
using LaneLoop = void (*)(const prims::op::Decompose& operation, const Matrices* operands,
                          int64_t begin, int64_t end, std::byte* room);
inline constexpr int64_t kRoomMatrices = 5;

}  // namespace linalg

struct DecompositionLoops {
  linalg::MatrixLoops<float> of_floats;
  linalg::MatrixLoops<double> of_doubles;
  linalg::MatrixLoops<linalg::Complex> of_complex;
  linalg::SecularLoops secular;
  linalg::LaneLoop in_float_lanes;
  linalg::LaneLoop in_double_lanes;
};

}  // namespace rl::cpu
