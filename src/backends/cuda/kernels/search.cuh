// A binary search for each value. Both tensors are contiguous.

struct Arguments {
  Word* result;
  const Element* sorted;
  const Element* values;
  Word count;
  Word length;
  Word values_per_row;
  Word right;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_search(const Arguments a) {
  const Index number = thread_number();
  if (number >= a.count) return;
  const Element* row = a.sorted + number / Index(a.values_per_row) * Index(a.length);
  const auto value = widen(a.values[number]);
  Index low = 0;
  for (Index high = a.length; low < high;) {
    const Index middle = low + (high - low) / 2;
    if (a.right ? widen(row[middle]) > value : widen(row[middle]) >= value) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  a.result[number] = low;
}
