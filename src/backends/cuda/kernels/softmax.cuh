// A team of threads for each contiguous row.

struct Arguments {
  Element* result;
  const Element* input;
  Word rows;
  Word width;
  Word logarithm;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_softmax(const Arguments a) {
  using T = Compute<Element>;
  const Index row = thread_number() / kTeam;
  if (row >= a.rows) return;
  const Index first = row * Index(a.width) + threadIdx.x % kTeam;
  const Index end = (row + 1) * Index(a.width);
  T most = -infinity<T>();
  for (Index i = first; i < end; i += kTeam) most = op::max(most, widen(a.input[i]));
  most = across_team<kMax, kTeam>(most);
  T sum = 0;
  for (Index i = first; i < end; i += kTeam) sum += op::exp(widen(a.input[i]) - most);
  sum = across_team<kSum, kTeam>(sum);
  const T log_sum = op::log(sum);
  for (Index i = first; i < end; i += kTeam) {
    const T shifted = widen(a.input[i]) - most;
    a.result[i] = narrow<Element>(a.logarithm ? shifted - log_sum : op::exp(shifted) / sum);
  }
}
