#include "matrices.cuh"
// Makes up for what cuSOLVER does not promise, a thread for each element.

enum Task {
  /// Sets the code, which starts as zero, of a matrix that is not finite.
  kCheckAll,
  /// The same for the lower triangle, whose diagonal it makes real.
  kCheckHermitian,
  /// Clears the upper triangle of a Cholesky factor, and gives it a code if a root is NaN.
  kFinishFactor,
};

struct Arguments {
  Batch<Element> matrices;
  int* codes;
  Word count;
  Word rows;
  Word columns;
  Word task;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_survey(const Arguments a) {
  const Index i = thread_number() % Index(a.rows);
  const Index j = thread_number() / Index(a.rows) % Index(a.columns);
  const Index number = thread_number() / Index(a.rows) / Index(a.columns);
  if (number >= a.count) return;
  const Matrix<Element> matrix = a.matrices[number];
  if (a.task != kCheckAll && i < j) {
    matrix(i, j) = {};
  } else if (a.task != kFinishFactor) {
    if (a.task == kCheckHermitian && i == j)
      matrix(i, i) = narrow<Element>(real_part(matrix(i, i)));
    if (!(larger_part(matrix(i, j)) < infinity<Real>())) a.codes[number] = 1;
  } else if (i == 0) {
    const Index end = a.codes[number] > 0 ? a.codes[number] : a.rows;
    Index k = 0;
    while (k < end && real_part(matrix(k, k)) > 0) ++k;
    if (k < end) a.codes[number] = int(k + 1);
  }
}
