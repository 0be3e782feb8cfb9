#include "matrices.cuh"
// Swaps each row with that of its pivot, a thread for each column.

struct Arguments {
  Batch<Element> sides;
  /// Dense.
  const int* pivots;
  Fault* fault;
  Word count;
  Word rows;
  Word columns;
  Word backwards;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_swap_rows(const Arguments a) {
  const Index number = thread_number() / Index(a.columns);
  const Index j = thread_number() % Index(a.columns);
  if (number >= a.count) return;
  const Matrix<Element> b = a.sides[number];
  for (Index step = 0; step < a.rows; ++step) {
    const Index k = a.backwards ? Index(a.rows) - 1 - step : step;
    const Word other = Word(a.pivots[number * Index(a.rows) + k]) - 1;
    if (other < 0 || other >= a.rows) return a.fault->raise(Fault::kIndex, other, 0, a.rows);
    const Element own = b(k, j);
    b(k, j) = b(other, j);
    b(other, j) = own;
  }
}
