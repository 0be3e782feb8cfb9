// A team of threads for each contiguous row. The variance is taken about the mean, in a second
// pass.

struct Arguments {
  Element* result;
  const Element* input;
  /// Either may be null.
  const Element* weight;
  const Element* bias;
  Word rows;
  Word width;
  double epsilon;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_layer_norm(const Arguments a) {
  using T = Compute<Element>;
  const Index row = thread_number() / kTeam;
  if (row >= a.rows) return;
  const Index width = a.width;
  const Index member = threadIdx.x % kTeam;
  const Element* input = a.input + row * width;
  T sum = 0;
  for (Index i = member; i < width; i += kTeam) sum += widen(input[i]);
  const T mean = across_team<kSum, kTeam>(sum) / width;
  T squares = 0;
  for (Index i = member; i < width; i += kTeam) {
    const T deviation = widen(input[i]) - mean;
    squares = op::multiply_add(deviation, deviation, squares);
  }
  const T scale = 1 / op::sqrt(across_team<kSum, kTeam>(squares) / width + T(a.epsilon));
  for (Index i = member; i < width; i += kTeam) {
    T value = (widen(input[i]) - mean) * scale;
    if (a.weight != nullptr) value *= widen(a.weight[i]);
    if (a.bias != nullptr) value += widen(a.bias[i]);
    a.result[row * width + i] = narrow<Element>(value);
  }
}
