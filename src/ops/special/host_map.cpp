#include "ops/special/host_map.h"

#include "base/thread_pool.h"
#include "ops/host.h"

namespace rl::ops::special {
namespace {

/// About what one call of such a function costs, in a vector kernel's multiply-adds.
constexpr int64_t kFunctionWork = 2048;

}  // namespace

void check_real(const Tensor& tensor) {
  RL_CHECK(!is_complex(tensor.dtype()), "special functions do not take complex numbers, but got {}",
           describe(tensor));
}

Tensor host_map(double (*function)(double), const Tensor& x) {
  return host_map([function](double value, double) { return function(value); }, x, 0);
}

Tensor host_map(FunctionRef<double(double, double)> function, const TensorOrNumber& x,
                const TensorOrNumber& y) {
  // Both get the sizes, strides and dtype of the result.
  const Tensor first = pointwise(
      Promotion::kFloat, [](Term a, Term) { return a; }, x, y);
  const Tensor second = pointwise(
      Promotion::kFloat, [](Term, Term b) { return b; }, x, y);
  check_real(first);
  const HostWork host({first});
  const Tensor values = host.copy_in(first, DType::kFloat64, first.strides());
  const Tensor others = host.copy_in(second, DType::kFloat64, first.strides());
  parallel_for(host.has_data() ? values.numel() : 0, kFunctionWork,
               [&](int64_t begin, int64_t end) {
                 auto* results = values.data<double>();
                 for (int64_t i = begin; i < end; ++i)
                   results[i] = function(results[i], others.data<double>()[i]);
               });
  return host.result(values, first.dtype());
}

}  // namespace rl::ops::special
