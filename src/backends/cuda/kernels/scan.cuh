// A thread runs along one segment of a line of input[outer, length, inner]. A line of several
// segments is visited twice: for their totals, and again once those have been scanned.

struct Arguments {
  const Element* input;
  /// One of these two is given. `totals` is [outer, segments, inner], and so is `carries`.
  Result* result;
  Total* totals;
  const Total* carries;
  Word count;
  Word length;
  Word inner;
  Word segment;
  Word segments;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_scan(const Arguments a) {
  const Index number = thread_number();
  if (number >= a.count) return;
  const Index inner = a.inner;
  const Index segment = number / inner % Index(a.segments);
  const Index line = number / inner / Index(a.segments) * Index(a.length) * inner + number % inner;
  Compute<Total> running = identity<kReduction, Compute<Total>>();
  if (a.carries != nullptr && segment > 0) running = widen(a.carries[number - inner]);
  const Index end = op::min<Index>((segment + 1) * Index(a.segment), a.length);
  for (Index i = segment * Index(a.segment); i < end; ++i) {
    running = combine<kReduction>(running, widen(narrow<Total>(widen(a.input[line + i * inner]))));
    if (a.result != nullptr) a.result[line + i * inner] = narrow<Result>(running);
  }
  if (a.totals != nullptr) a.totals[number] = narrow<Total>(running);
}
