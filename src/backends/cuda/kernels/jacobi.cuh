#include "matrices.cuh"
// One-sided Jacobi: rotates pairs of columns, in float64, until they are all orthogonal. Their
// lengths are then the singular values, and the rotations add up to V. A Hermitian matrix is first
// shifted until it is positive, so that V holds its eigenvectors.

constexpr int kMostSweeps = 60;
/// The square of a length, beside a largest element of 1, below which a column counts as zero.
constexpr double kNegligible = 1e-64;

struct Arguments {
  Batch<Element> matrices;
  /// These two and `unsorted` are scratch.
  Batch<Wide> columns;
  Batch<Wide> rotations;
  /// The data of these two may be null. `images` is a multiple of the matrix times `vectors`.
  Batch<Element> vectors;
  Batch<Element> images;
  double* unsorted;
  Real* values;
  int* codes;
  Word count;
  Word rows;
  Word size;
};

/// Of a Hermitian matrix, only the lower triangle is read.
inline Wide element(Matrix<Element> a, Index i, Index j) {
  if (!kIsHermitian || i > j) return narrow<Wide>(a(i, j));
  return i == j ? narrow<Wide>(real_part(a(i, i))) : conjugate(narrow<Wide>(a(j, i)));
}

inline void rotate(Matrix<Wide> a, Index rows, Index p, Index q, double cosine, Wide sine) {
  for (Index i = threadIdx.x % kCrew; i < rows; i += kCrew) {
    const Wide left = a(i, p);
    const Wide right = a(i, q);
    a(i, p) = left * cosine - conjugate(sine) * right;
    a(i, q) = right * cosine + sine * left;
  }
}

/// False if the two columns were orthogonal already.
inline bool separate(Matrix<Wide> w, Matrix<Wide> v, Index rows, Index size, Index p, Index q) {
  double left = 0;
  double right = 0;
  Wide dot = {};
  for (Index i = threadIdx.x % kCrew; i < rows; i += kCrew) {
    left += squared_size(w(i, p));
    right += squared_size(w(i, q));
    dot = dot + conjugate(w(i, p)) * w(i, q);
  }
  left = sum_across<kCrew>(left);
  right = sum_across<kCrew>(right);
  dot = sum_across<kCrew>(dot);
  if (op::min(left, right) < kNegligible || squared_size(dot) <= 0x1p-104 * rows * left * right) {
    return false;
  }
  const double overlap = op::sqrt(squared_size(dot));
  const double gap = (right - left) / (2 * overlap);
  const double tangent = copysign(1.0, gap) / (op::abs(gap) + op::sqrt(1 + gap * gap));
  const double cosine = 1 / op::sqrt(1 + tangent * tangent);
  const Wide sine = dot / overlap * (cosine * tangent);
  rotate(w, rows, p, q, cosine, sine);
  rotate(v, size, p, q, cosine, sine);
  return true;
}

/// The columns meet as in a round-robin tournament, whose pairs of one round share none.
inline void orthogonalize(Matrix<Wide> w, Matrix<Wide> v, Index rows, Index size) {
  const Index rounds = (size - 1) | 1;
  for (int sweep = 0, changed = 1; sweep < kMostSweeps && changed != 0; ++sweep) {
    changed = 0;
    for (Index round = 0; round < rounds; ++round) {
      for (Index pair = member() / kCrew; 2 * pair < size; pair += kCrews) {
        const Index p = pair == 0 ? rounds : (round + pair) % rounds;
        if (p < size && separate(w, v, rows, size, p, (round + rounds - pair) % rounds))
          changed = 1;
      }
      meet();
    }
    changed = across_team<kMax, kTeam>(changed);
  }
}

/// The power of two at the largest element, which is infinite unless they are all finite.
inline double unit_of(Matrix<Element> a, Index rows, Index size) {
  double largest = 0x1p-1022;
  for (Index place = member(); place < rows * size; place += kTeam) {
    largest = op::max(largest, larger_part(element(a, place % rows, place / rows)));
  }
  largest = across_team<kMax, kTeam>(largest);
  return __longlong_as_double(__double_as_longlong(largest) & 0x7FF0000000000000);
}

inline void start(Matrix<Element> a, double unit, Matrix<Wide> w, Matrix<Wide> v, Index rows,
                  Index size) {
  double squares = 0;
  for (Index place = member(); kIsHermitian && place < rows * size; place += kTeam) {
    squares += squared_size(element(a, place % rows, place / rows) / unit);
  }
  const double shift = 1.25 * op::sqrt(sum_across<kTeam>(squares));
  for (Index place = member(); place < rows * size; place += kTeam) {
    const Index i = place % rows;
    const Index j = place / rows;
    w(i, j) = element(a, i, j) / unit + narrow<Wide>(i == j ? shift : 0.0);
    if (i < size) v(i, j) = narrow<Wide>(i == j ? 1.0 : 0.0);
  }
  meet();
}

/// In units. An eigenvalue comes from the matrix itself, since the shift has cost `w` some digits.
inline double value_of(Matrix<Element> a, double unit, Matrix<Wide> w, Matrix<Wide> v, Index rows,
                       Index j) {
  double sum = 0;
  double length = 0;
  for (Index i = threadIdx.x % kCrew; i < rows; i += kCrew) {
    length += squared_size(kIsHermitian ? v(i, j) : w(i, j));
    for (Index k = 0; kIsHermitian && k < rows; ++k) {
      sum += real_part(conjugate(v(i, j)) * (element(a, i, k) / unit) * v(k, j));
    }
  }
  length = sum_across<kCrew>(length);
  return kIsHermitian ? sum_across<kCrew>(sum) / length : op::sqrt(length);
}

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_jacobi(const Arguments a) {
  const Index number = thread_number() / kTeam;
  if (number >= a.count) return;
  const Index rows = a.rows;
  const Index size = a.size;
  const Matrix<Element> matrix = a.matrices[number];
  const double unit = unit_of(matrix, rows, size);
  if (member() == 0) a.codes[number] = unit == infinity<double>() ? 1 : 0;
  if (unit == infinity<double>()) return;
  const Matrix<Wide> w = a.columns[number];
  const Matrix<Wide> v = a.rotations[number];
  start(matrix, unit, w, v, rows, size);
  orthogonalize(w, v, rows, size);

  double* const unsorted = a.unsorted + number * size;
  for (Index j = member() / kCrew; j < size; j += kCrews) {
    const double value = value_of(matrix, unit, w, v, rows, j);
    if (threadIdx.x % kCrew == 0) unsorted[j] = value;
  }
  meet();
  for (Index j = member() / kCrew; j < size; j += kCrews) {
    Index rank = 0;
    for (Index k = 0; k < size; ++k) {
      rank +=
          unsorted[k] == unsorted[j] ? k < j : (unsorted[k] < unsorted[j]) == bool(kIsHermitian);
    }
    if (threadIdx.x % kCrew == 0) a.values[number * size + rank] = Real(unsorted[j] * unit);
    for (Index i = threadIdx.x % kCrew; a.vectors.data != nullptr && i < rows; i += kCrew) {
      if (i < size) a.vectors[number](i, rank) = narrow<Element>(v(i, j));
      if (!kIsHermitian) a.images[number](i, rank) = narrow<Element>(w(i, j));
    }
  }
}
