// A direct convolution with a team of threads for each result, and its closing formula. For small
// and depthwise ones, where a second pass over the result would cost as much as the first.

struct Axis {
  Word size;
  Word step;
  Word taps;
  Word tap_step;
  Word stride;
  Word padding;
  Word dilation;
};

struct Arguments {
  Element* result;
  const Element* input;
  const Element* weight;
  const void* scale;
  const void* bias;
  const void* residual;
  /// For each group.
  Word inputs;
  Word outputs;
  Word input_step;
  Word weight_input_step;
  Word weight_output_step;
  Word bias_step;
  Axis down;
  Axis across;
  /// Of the result, the residual and the image; then the output's channel, row and column.
  Layout<kDims, 6> positions;
  Formula formula;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_convolution(const Arguments a) {
  const Index output = thread_number() / kTeam;
  if (output >= a.positions.count) return;
  const auto at = a.positions.locate(output);
  const Index channel = at[3];
  const Element* image =
      a.input + at[2] + channel / Index(a.outputs) * Index(a.inputs) * Index(a.input_step);
  const Element* filter = a.weight + channel * Index(a.weight_output_step);
  const Word top = Word(at[4]) * a.down.stride - a.down.padding;
  const Word left = Word(at[5]) * a.across.stride - a.across.padding;

  Compute<Element> sum = 0;
  const auto add_tap = [&](Index input, Index row, Index column) {
    const Word y = top + Word(row) * a.down.dilation;
    const Word x = left + Word(column) * a.across.dilation;
    const Index tap = input * Index(a.weight_input_step) + row * Index(a.down.tap_step) +
                      column * Index(a.across.tap_step);
    const Index pixel = input * Index(a.input_step) + Index(y) * Index(a.down.step) +
                        Index(x) * Index(a.across.step);
    const bool is_inside = Bits(y) < Bits(a.down.size) && Bits(x) < Bits(a.across.size);
    sum = op::multiply_add(is_inside ? widen(image[pixel]) : 0, widen(filter[tap]), sum);
  };
  const Index rows = a.down.taps;
  const Index columns = a.across.taps;
  if constexpr (kTeam == 1) {
    for (Index input = 0; input < a.inputs; ++input) {
      for (Index row = 0; row < rows; ++row) {
        for (Index column = 0; column < columns; ++column) add_tap(input, row, column);
      }
    }
  } else {
    for (Index i = threadIdx.x % kTeam; i < Index(a.inputs) * rows * columns; i += kTeam) {
      add_tap(i / columns / rows, i / columns % rows, i % columns);
    }
  }
  sum = across_team<kSum, kTeam>(sum);
  if (threadIdx.x % kTeam != 0) return;
  a.result[at[0]] = a.formula(Ending<Compute<Element>>{
      sum, a.scale, a.bias, channel * Index(a.bias_step), a.residual, at[1]});
}
