// The positions of the values are sorted by the element that they go to. The first of each run
// applies them all, in their order, so that nothing is atomic and the bits are the CPU's. Only
// where one element meets a whole segment of them are those combined first, in a pass of their own.

struct Arguments {
  Element* destination;
  const Element* values;
  /// Sorted offsets in the destination, and the position of `indexed` that each came from.
  const Word* targets;
  const Word* order;
  /// [segments, slice], or null to take every value by itself.
  Element* partials;
  Word segment;
  Word makes_partials;
  /// The dimensions along which an index varies, with the strides of the values.
  Layout<kIndexedDims, 1> indexed;
  /// The others, with the strides of the destination and of the values.
  Layout<kSliceDims, 2> slice;
};

inline Element applied(Element element, Element value) {
  if constexpr (kReplaces) {
    return value;
  } else {
    return narrow<Element>(combine<kReduction>(widen(element), widen(value)));
  }
}

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_scatter(const Arguments a) {
  const Index segment = a.segment;
  const Index first = thread_number() / Index(a.slice.count) * (a.makes_partials ? segment : 1);
  if (first >= a.indexed.count) return;
  const Index place = thread_number() % Index(a.slice.count);
  const auto slice = a.slice.locate(place);
  const Word target = a.targets[first];
  const auto is_in_run = [&](Index i) { return i < a.indexed.count && a.targets[i] == target; };
  const auto value = [&](Index i) { return a.values[a.indexed.locate(a.order[i])[0] + slice[1]]; };
  if (a.makes_partials) {
    if (!is_in_run(first + segment - 1)) return;
    Element partial = value(first);
    for (Index i = first + 1; i < first + segment; ++i) partial = applied(partial, value(i));
    a.partials[thread_number()] = partial;
    return;
  }
  if (target < 0 || (first > 0 && is_in_run(first - 1))) return;
  Element element = a.destination[Index(target) + slice[0]];
  for (Index i = first; is_in_run(i);) {
    const bool skips = a.partials != nullptr && i % segment == 0 && is_in_run(i + segment - 1);
    element =
        applied(element, skips ? a.partials[i / segment * Index(a.slice.count) + place] : value(i));
    i += skips ? segment : 1;
  }
  a.destination[Index(target) + slice[0]] = element;
}
