// Writes the coordinates of each true element at the row that a running count gives it.

struct Arguments {
  const Word* counts;
  Word* result;
  Word count;
  Word rank;
  Word sizes[64];
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_nonzero(const Arguments a) {
  Index position = thread_number();
  if (position >= a.count) return;
  const Word row = position == 0 ? 0 : a.counts[position - 1];
  if (a.counts[position] == row) return;
  for (Word dim = a.rank - 1; dim >= 0; --dim) {
    a.result[row * a.rank + dim] = position % Index(a.sizes[dim]);
    position /= Index(a.sizes[dim]);
  }
}
