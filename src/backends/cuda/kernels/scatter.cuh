// The positions of the values are sorted by the element that they go to. The first of each run
// applies them all, in their order, so that nothing is atomic and the bits are the CPU's.

struct Arguments {
  Element* destination;
  const Element* values;
  /// Sorted offsets in the destination, and the position of `indexed` that each came from.
  const Word* targets;
  const Word* order;
  /// The dimensions along which an index varies, with the strides of the values.
  Layout<kIndexedDims, 1> indexed;
  /// The others, with the strides of the destination and of the values.
  Layout<kSliceDims, 2> slice;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_scatter(const Arguments a) {
  const Index first = thread_number() / Index(a.slice.count);
  if (first >= a.indexed.count) return;
  const Word target = a.targets[first];
  if (target < 0 || (first > 0 && a.targets[first - 1] == target)) return;
  const auto slice = a.slice.locate(thread_number() % Index(a.slice.count));
  Element element = a.destination[Index(target) + slice[0]];
  for (Index i = first; i < a.indexed.count && a.targets[i] == target; ++i) {
    const Element value = a.values[a.indexed.locate(a.order[i])[0] + slice[1]];
    if constexpr (kReplaces) {
      element = value;
    } else {
      element = narrow<Element>(combine<kReduction>(widen(element), widen(value)));
    }
  }
  a.destination[Index(target) + slice[0]] = element;
}
