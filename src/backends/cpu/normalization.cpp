#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

void for_each_row(const Tensor& input, int64_t width, const Tensor& result,
                  FunctionRef<void(const float*, float*)> body) {
  const Tensor rows = row_major(input);
  parallel_for(input.numel() / width, width * kElementWork, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      body(rows.data<float>() + row * width, result.data<float>() + row * width);
    }
  });
}

}  // namespace

void Backend::softmax(const Tensor& input, bool logarithm, const Tensor& result) {
  const int64_t width = input.dim() > 0 ? input.size(-1) : 1;
  for_each_row(input, width, result,
               [&](const float* in, float* out) { kernels().softmax(in, out, width, logarithm); });
}

void Backend::layer_norm(const Tensor& input, int64_t width, const Tensor& weight,
                         const Tensor& bias, double epsilon, const Tensor& result) {
  const Tensor scales = row_major(weight);
  const Tensor shifts = row_major(bias);
  for_each_row(input, width, result, [&](const float* in, float* out) {
    kernels().layer_norm(in, floats_of(scales), floats_of(shifts), static_cast<float>(epsilon), out,
                         width);
  });
}

}  // namespace rl::cpu
