// A team of threads reduces one part of the elements behind one result. If there are several parts,
// the kernel runs again on their totals. The order is fixed, so a sum has the same bits every time.

struct Arguments {
  const Element* input;
  Result* result;
  /// With kFindsPosition. Without `input_positions`, an element's position is its own.
  const Word* input_positions;
  Word* result_positions;
  Word parts;
  Word team;
  /// Neighbouring threads then work on neighbouring results, whose elements are neighbours too.
  Word interleaves;
  Layout<kKeptDims, 2> kept;
  Layout<kReducedDims, 1> reduced;
};

template <typename T>
struct Candidate {
  void meet(const Candidate& other) {
    if constexpr (kFindsPosition) {
      const bool is_nan = value != value;
      const bool ties = other.value == value || (is_nan && other.value != other.value);
      const bool is_better = !is_nan && combine<kReduction>(value, other.value) != value;
      if (ties ? other.position < position : is_better) *this = other;
    } else {
      value = combine<kReduction>(value, other.value);
    }
  }

  T value;
  Index position;
};

using Running = Candidate<Compute<Total>>;

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_reduce(const Arguments a) {
  __shared__ Running totals[kBlock];
  const unsigned team = a.team;
  const unsigned teams = kBlock / team;
  const unsigned member = a.interleaves ? threadIdx.x / teams : threadIdx.x % team;
  const unsigned part = blockIdx.x % unsigned(a.parts);
  const Index output = Index(blockIdx.x / unsigned(a.parts)) * teams +
                       (a.interleaves ? threadIdx.x % teams : threadIdx.x / team);
  const bool has_work = output < a.kept.count;
  const auto kept = a.kept.locate(has_work ? output : 0);
  const Index length = has_work ? a.reduced.count : 0;

  Running running = {identity<kReduction, Compute<Total>>(), ~Index(0)};
  for (Index i = Index(part) * team + member; i < length; i += Index(a.parts) * team) {
    const Index at = kept[0] + a.reduced.locate(i)[0];
    const bool is_given = kFindsPosition && a.input_positions != nullptr;
    running.meet(
        {widen(narrow<Total>(widen(a.input[at]))), is_given ? Index(a.input_positions[at]) : i});
  }
  for (unsigned half = team / 2; half > 0; half /= 2) {
    // The upper half hands over, and never writes again.
    if (member >= half && member < 2 * half) totals[threadIdx.x] = running;
    __syncthreads();
    if (member < half) running.meet(totals[threadIdx.x + half * (a.interleaves ? teams : 1)]);
  }
  if (!has_work || member != 0) return;
  const Index at = kept[1] * Index(a.parts) + part;
  if (a.result != nullptr) a.result[at] = narrow<Result>(running.value);
  if (kFindsPosition) a.result_positions[at] = running.position;
}
