#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/deadline.h"

namespace rl::cuda {

void Backend::lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
                   const prims::fused::LstmWeights& weights, bool reverse, const Tensor* results) {
  const Device device = input.device();
  const int64_t rows = input.size(0);
  const int64_t sequences = hidden.size(0);
  const int64_t width = hidden.size(1);
  const DType exact = compute_dtype(input.dtype());
  const auto rows_of = [](const Tensor& matrix, int64_t first, int64_t count) {
    return alias(matrix, {count, matrix.size(1)}, matrix.strides(), first * matrix.stride(0));
  };

  // What the inputs add to the gates does not depend on the state, so it is one large product.
  const Tensor from_inputs = scratch(device, exact, {rows, 4 * width});
  linear(input, weights.input, weights.input_bias, {}, from_inputs);

  // A step reads all of one hidden state while it writes the other. The last writes the result.
  const Tensor hiddens[] = {results[1], scratch(device, input.dtype(), hidden.sizes())};
  copy_on_gpu(hiddens[batch_sizes.size() % 2], hidden);
  copy_on_gpu(results[2], cell);
  const Tensor recurrent = row_major(weights.hidden);
  const Tensor bias = row_major(weights.hidden_bias);
  // With few sequences, the cell's kernel does the recurrent product too.
  const int64_t team = sequences <= 8 ? kWarp : 1;
  int64_t done = 0;
  for (size_t left = batch_sizes.size(); left > 0; --left) {
    if (left % 64 == 0) Deadline::check();
    const int64_t running = batch_sizes[reverse ? left - 1 : batch_sizes.size() - left];
    const int64_t first = reverse ? rows - done - running : done;
    const Tensor& before = hiddens[left % 2];
    Tensor gates = rows_of(from_inputs, first, running);
    if (team == 1) {
      const Tensor partial = std::exchange(gates, scratch(device, exact, gates.sizes()));
      linear(rows_of(before, 0, running), recurrent, {}, {partial}, gates);
    }
    Launch(device, "lstm")
        .type("Element", input.dtype())
        .setting("kTeam", team)
        .tensors({rows_of(results[0], first, running), hiddens[1 - left % 2], results[2], before,
                  recurrent, bias, gates})
        .words({sequences, running, width})
        .run(sequences * width * team);
    done += running;
  }
}

}  // namespace rl::cuda
