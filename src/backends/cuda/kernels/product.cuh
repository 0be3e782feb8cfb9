// A matrix product with a team of threads for each result, and its closing formula. For few rows,
// where reading the weights is all the work, and for what cuBLAS does not take.

struct Arguments {
  Formula::Result* result;
  const Element* left;
  const Element* right;
  const void* scale;
  const void* bias;
  const void* residual;
  Word depth;
  Word left_step;
  Word right_step;
  /// Of those tensors. The scale lies as the bias does.
  Layout<kDims, 5> positions;
  Formula formula;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_product(const Arguments a) {
  const Index output = thread_number() / kTeam;
  if (output >= a.positions.count) return;
  const auto at = a.positions.locate(output);
  const Compute<Element> sum = across_team<kSum, kTeam>(
      partial_dot<kTeam>(a.left + at[1], a.left_step, a.right + at[2], a.right_step, a.depth));
  if (threadIdx.x % kTeam != 0) return;
  a.result[at[0]] =
      a.formula(Ending<Compute<Element>>{sum, a.scale, a.bias, at[3], a.residual, at[4]});
}
