#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"

namespace rl::cuda {
namespace {

int64_t team_for_row(int64_t width) { return width <= 16 * kWarp ? kWarp : kBlock; }

}  // namespace

void Backend::softmax(const Tensor& input, bool logarithm, const Tensor& result) {
  const int64_t width = input.dim() == 0 ? 1 : input.size(-1);
  const int64_t rows = input.numel() / width;
  const Tensor dense = row_major(input);
  Launch(result.device(), "softmax")
      .type("Element", input.dtype())
      .setting("kTeam", team_for_row(width))
      .tensors({result, dense})
      .words({rows, width, logarithm})
      .run(rows * team_for_row(width));
}

void Backend::layer_norm(const Tensor& input, int64_t width, const Tensor& weight,
                         const Tensor& bias, double epsilon, const Tensor& result) {
  const int64_t rows = input.numel() / width;
  const Tensor dense[] = {row_major(input), row_major(weight), row_major(bias)};
  Launch(result.device(), "layer_norm")
      .type("Element", input.dtype())
      .setting("kTeam", team_for_row(width))
      .tensors({result, dense[0], dense[1], dense[2]})
      .words({rows, width})
      .real(epsilon)
      .run(rows * team_for_row(width));
}

}  // namespace rl::cuda
