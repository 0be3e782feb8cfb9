// Between attention's two products: from float32 scores to weights in half precision. They are not
// yet divided by their sum, so that the largest is 1 and few of them vanish. A team for each row.

struct Arguments {
  /// [count, pitch]
  Element* weights;
  float* totals;
  /// [count, keys]
  const float* scores;
  /// May be null. Its strides are those of [batch, head, row, key].
  const Element* mask;
  Word mask_strides[4];
  /// The number of the first row, among those of all heads.
  Word first;
  Word count;
  Word heads;
  Word rows;
  Word keys;
  Word pitch;
  Word causal;
  Word spoils_empty_rows;
  Word mask_replaces;
  double scale;
};

extern "C" __global__ void __launch_bounds__(kBlock)
    rushlight_attention_weights(const Arguments a) {
  const Index number = thread_number() / kTeam;
  if (number >= a.count) return;
  const Word row = (a.first + number) % a.rows;
  const Word head = (a.first + number) / a.rows;
  const Index mask_row = head / a.heads * a.mask_strides[0] + head % a.heads * a.mask_strides[1] +
                         row * a.mask_strides[2];
  const auto score_at = [&](Index key) {
    if (a.causal && key > row) return -infinity<float>();
    const float score = a.scores[number * Index(a.keys) + key] * float(a.scale);
    if (a.mask == nullptr) return score;
    const float mask = widen(a.mask[mask_row + key * Index(a.mask_strides[3])]);
    return a.mask_replaces && mask != 0 ? mask : score + mask;
  };
  float most = -infinity<float>();
  for (Index key = threadIdx.x % kTeam; key < a.keys; key += kTeam) {
    most = op::max(most, score_at(key));
  }
  most = across_team<kMax, kTeam>(most);
  const bool is_empty = most == -infinity<float>();
  float total = 0;
  for (Index key = threadIdx.x % kTeam; key < a.keys; key += kTeam) {
    const Element weight = narrow<Element>(is_empty ? 0.0F : op::exp(score_at(key) - most));
    a.weights[number * Index(a.pitch) + key] = weight;
    total += widen(weight);
  }
  total = across_team<kSum, kTeam>(total);
  if (threadIdx.x % kTeam == 0) a.totals[number] = is_empty && !a.spoils_empty_rows ? 1 : total;
}
