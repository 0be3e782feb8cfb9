// One pass of a stable merge sort of rows. Each element counts those that must precede it in its
// run, and goes straight to its place: by comparing with all of them in the first pass, and by a
// binary search of the other half after that.

struct Arguments {
  const Element* keys;
  /// Null in the first pass.
  const Word* positions;
  Element* sorted_keys;
  Word* sorted_positions;
  Word count;
  Word length;
  Word run;
  Word descending;
};

/// NaN is the largest.
inline bool is_less(Compute<Element> a, Compute<Element> b) { return a < b || (b != b && a == a); }

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_sort(const Arguments a) {
  const Index number = thread_number();
  if (number >= a.count) return;
  const Index own = number % Index(a.length);
  const Index row = number - own;
  const Element key = a.keys[number];
  const auto precedes = [&](Index other) {
    const Compute<Element> mine = widen(key);
    const Compute<Element> theirs = widen(a.keys[row + other]);
    const bool is_before = a.descending ? is_less(mine, theirs) : is_less(theirs, mine);
    const bool is_after = a.descending ? is_less(theirs, mine) : is_less(mine, theirs);
    return other < own ? !is_after : is_before;
  };
  const Index start = own - own % Index(a.run);
  const Index end = op::min<Index>(start + Index(a.run), a.length);
  Index place = start;
  if (a.positions == nullptr) {
    for (Index other = start; other < end; ++other) place += precedes(other) ? 1 : 0;
  } else {
    const Index middle = op::min<Index>(start + Index(a.run) / 2, end);
    const Index first = own < middle ? middle : start;
    Index low = first;
    for (Index high = own < middle ? end : middle; low < high;) {
      const Index probe = low + (high - low) / 2;
      if (precedes(probe)) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    place += (own < middle ? own - start : own - middle) + (low - first);
  }
  a.sorted_keys[row + place] = key;
  a.sorted_positions[row + place] = a.positions == nullptr ? Word(own) : a.positions[number];
}
