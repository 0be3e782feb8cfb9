// The maximum of a sliding window, or the mean of an adaptive one, with a team for each result.

struct Axis {
  struct Taps {
    Word first;
    Word count;
    Word step;
  };

  Taps taps_at(Word position) const {
    if (kReduction == kMax) return {position * stride - padding, taps, dilation};
    const Word first = position * size / outputs;
    return {first, ((position + 1) * size + outputs - 1) / outputs - first, 1};
  }

  Word size;
  Word step;
  Word outputs;
  Word taps;
  Word stride;
  Word padding;
  Word dilation;
};

struct Arguments {
  Element* result;
  const Element* input;
  Axis down;
  Axis across;
  /// Of the result and the input's plane; then the output's row and column.
  Layout<kDims, 4> positions;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_pool(const Arguments a) {
  const Index output = thread_number() / kTeam;
  if (output >= a.positions.count) return;
  const auto at = a.positions.locate(output);
  const Axis::Taps rows = a.down.taps_at(at[2]);
  const Axis::Taps columns = a.across.taps_at(at[3]);
  const Index count = rows.count * columns.count;
  Compute<Element> total = identity<kReduction, Compute<Element>>();
  for (Index i = threadIdx.x % kTeam; i < count; i += kTeam) {
    const Word y = rows.first + Word(i / Index(columns.count)) * rows.step;
    const Word x = columns.first + Word(i % Index(columns.count)) * columns.step;
    if (Bits(y) >= Bits(a.down.size) || Bits(x) >= Bits(a.across.size)) continue;
    total = combine<kReduction>(total, widen(a.input[at[1] + y * a.down.step + x * a.across.step]));
  }
  total = across_team<kReduction, kTeam>(total);
  if (threadIdx.x % kTeam != 0) return;
  a.result[at[0]] = narrow<Element>(kReduction == kMax ? total : total / count);
}
