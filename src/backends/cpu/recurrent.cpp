#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/matmul.h"
#include "base/checked.h"
#include "base/deadline.h"

namespace rl::cpu {

void Backend::lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
                   const prims::fused::LstmWeights& weights, bool reverse, const Tensor* results) {
  const int64_t rows = input.size(0);
  const int64_t width = hidden.size(1);
  const int64_t gate_width = 4 * width;

  // What the inputs add to the gates does not depend on the state, so it is one large product.
  const Scratch<float> from_inputs(checked_mul(rows, gate_width));
  LinearWeights(weights.input, rows)
      .apply(row_major(input).data<float>(), rows,
             Finish{.bias = floats_of(row_major(weights.input_bias))}, from_inputs.data());

  // A sequence that has ended, or not begun, keeps its state: each step takes only the first rows.
  copy_elements(results[1], hidden);
  copy_elements(results[2], cell);
  float* const hiddens = results[1].data<float>();
  float* const cells = results[2].data<float>();
  const LinearWeights recurrent(weights.hidden, rows);
  const Tensor bias = row_major(weights.hidden_bias);
  const Scratch<float> gates(batch_sizes[0] * gate_width);
  int64_t done = 0;
  for (size_t step = 0; step < batch_sizes.size(); ++step) {
    if (step % 64 == 63) Deadline::check();
    const int64_t batch = batch_sizes[reverse ? batch_sizes.size() - 1 - step : step];
    const int64_t first = reverse ? rows - done - batch : done;
    recurrent.apply(
        hiddens, batch,
        Finish{.bias = floats_of(bias), .residual = from_inputs.data() + first * gate_width},
        gates.data());
    for (int64_t row = 0; row < batch; ++row) {
      kernels().lstm_cell(gates.data() + row * gate_width, cells + row * width,
                          hiddens + row * width, width);
    }
    std::copy_n(hiddens, batch * width, results[0].data<float>() + first * width);
    done += batch;
  }
}

}  // namespace rl::cpu
