#include "backends/cpu/normalization.h"
#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/reduction_loops.h"
#include "base/thread_pool.h"

namespace rl::cpu {

const Kernel& prepare(const op::Softmax& softmax, Operands inputs, const Tensor& result,
                      Region& region) {
  const int64_t width = result.dim() > 0 ? result.size(-1) : 1;
  const int64_t rows = result.numel() / width;
  return make_kernel(
      region, [=, staging = Staging::row_major(inputs[0], region)](Addresses operands) {
        const Staged input(staging, operands[0]);
        parallel_for(rows, width * kElementWork, [&](int64_t begin, int64_t end) {
          for (int64_t at = begin * width; at < end * width; at += width)
            kernels().reductions->softmax(input.data() + at, as<float>(operands[1]) + at, width,
                                          softmax.logarithm);
        });
      });
}

const Kernel& prepare(const op::LayerNorm& norm, Operands inputs, const Tensor& result,
                      Region& region) {
  const int64_t width = norm.width;
  const int64_t rows = result.numel() / width;
  const auto epsilon = static_cast<float>(norm.epsilon);
  const std::array stagings{Staging::row_major(inputs[0], region),
                            Staging::row_major(inputs[1], region),
                            Staging::row_major(inputs[2], region)};
  return make_kernel(region, [=](Addresses operands) {
    const Staged input(stagings[0], operands[0]);
    const Staged weight(stagings[1], operands[1]);
    const Staged bias(stagings[2], operands[2]);
    parallel_for(rows, width * kElementWork, [&](int64_t begin, int64_t end) {
      for (int64_t at = begin * width; at < end * width; at += width) {
        kernels().reductions->layer_norm(input.data() + at, weight.data(), bias.data(), epsilon,
                                         as<float>(operands[3]) + at, width);
      }
    });
  });
}

}  // namespace rl::cpu
