// The samplers behind torch.distributions that take their parameters from tensors.
#include <cfloat>
#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/host.h"
#include "ops/nn/support.h"
#include "ops/random/families.h"
#include "ops/random/generator.h"
#include "ops/random/pathwise.h"
#include "ops/random/rejection.h"
#include "prims/autograd/tape.h"

namespace rl::ops::sampling {
namespace {

using prims::Draws;

/// Puts `sample(draws, i, parameter)` in the place of each element, in float64 and row-major order.
template <typename Sample>
Tensor sampled(const HostWork& host, const Tensor& parameters, Sample sample) {
  Tensor samples = host.copy_in(parameters, DType::kFloat64);
  if (!host.has_data()) return samples;
  auto* const items = samples.data<double>();
  const int64_t count = samples.numel();
  Draws::lend([&](Draws& draws) {
    for (int64_t i = 0; i < count; ++i) items[i] = sample(draws, i, items[i]);
  });
  return samples;
}

double least_normal(DType dtype) {
  return dtype == DType::kFloat64 ? DBL_MIN : dtype == DType::kFloat16 ? 0x1p-14 : FLT_MIN;
}

double greatest_below_one(DType dtype) {
  if (nn::is_narrow_float(dtype)) return dtype == DType::kFloat16 ? 1 - 0x1p-11 : 1 - 0x1p-8;
  return dtype == DType::kFloat64 ? 1 - 0x1p-53 : 1 - 0x1p-24;
}

/// None is below `least`, so that its logarithm is finite.
Tensor gamma_samples(const HostWork& host, const Tensor& shapes, double least) {
  GammaSampler sampler;
  return sampled(host, shapes, [&](Draws& draws, int64_t, double shape) {
    return std::max(sampler(draws, shape), least);
  });
}

Tensor with_zero_gradient(const Tensor& samples, Operands parameters) {
  return prims::with_derivative(
      samples, parameters,
      {[](const Tensor& gradient, size_t, Span<Tensor>) { return zeros_like(gradient); }});
}

Tensor standard_gamma(const Tensor& shapes, Generator) {
  check_floating(shapes, "_standard_gamma");
  const HostWork host({shapes});
  const Tensor samples =
      host.result(gamma_samples(host, shapes, least_normal(shapes.dtype())), shapes.dtype());
  const auto rule = [](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return mul(gradient, gamma_slope(saved[0], saved[1]));
  };
  return prims::with_derivative(samples, {shapes}, {rule, {shapes, samples}, true});
}

/// As in PyTorch, the gradient is left to `Dirichlet.rsample`.
Tensor sample_dirichlet(const Tensor& shapes, Generator) {
  check_floating(shapes, "_sample_dirichlet");
  const HostWork host({shapes});
  const DType dtype = shapes.dtype();
  const Tensor parts = gamma_samples(host, shapes, DBL_MIN);
  const Tensor shares =
      clamp(div(parts, sum(parts, {-1}, true)), least_normal(dtype), greatest_below_one(dtype));
  return prims::with_derivative(host.result(shares, dtype), {shapes},
                                prims::Derivative::missing("_sample_dirichlet"));
}

Tensor poisson(const Tensor& rates, Generator) {
  check_floating(rates, "poisson");
  const HostWork host({rates});
  const Tensor limits =
      host.copy_in(exp(neg(prims::convert_element_type(prims::detached(rates), DType::kFloat64))),
                   DType::kFloat64);
  const double* const limit = host.has_data() ? limits.data<double>() : nullptr;
  const Tensor counts = sampled(host, rates, [&](Draws& draws, int64_t i, double rate) {
    return sample_poisson(draws, rate, limit[i]);
  });
  return with_zero_gradient(host.result(counts, rates.dtype()), {rates});
}

Tensor binomial(const Tensor& trials, const Tensor& chances, Generator) {
  check_floating(trials, "binomial");
  nn::check_same_dtype(trials, chances, "prob");
  const HostWork host({trials, chances});
  const Tensor spread = host.copy_in(
      expand(chances, broadcast_sizes(trials.sizes(), chances.sizes())), DType::kFloat64);
  const double* const chance = host.has_data() ? spread.data<double>() : nullptr;
  BinomialSampler<double> wide;
  BinomialSampler<float> narrow;
  const bool is_double = trials.dtype() == DType::kFloat64;
  const Tensor counts =
      sampled(host, expand(trials, spread.sizes()), [&](Draws& draws, int64_t i, double count) {
        return is_double ? wide(draws, count, chance[i])
                         : narrow(draws, static_cast<float>(count), static_cast<float>(chance[i]));
      });
  return prims::with_derivative(host.result(counts, trials.dtype()), {trials, chances},
                                prims::Derivative::missing("binomial"));
}

}  // namespace

void declare_samplers(Registry& registry) {
  constexpr std::string_view kSampler =
      "aten::{0}(Tensor self, Generator? generator=None) -> Tensor";
  constexpr Traits kTraits = kRandom | kOnHost | kOut;
  registry.add(kSampler, {"_standard_gamma"}, standard_gamma, kTraits);
  registry.add(kSampler, {"_sample_dirichlet"}, sample_dirichlet, kTraits);
  registry.add(kSampler, {"poisson"}, poisson, kTraits);
  registry.add("aten::binomial(Tensor count, Tensor prob, Generator? generator=None) -> Tensor",
               binomial, kTraits);
  registry.add("aten::_standard_gamma_grad(Tensor self, Tensor output) -> Tensor", gamma_slope);
  registry.add("aten::_dirichlet_grad(Tensor x, Tensor alpha, Tensor total) -> Tensor", beta_slope);
}

}  // namespace rl::ops::sampling
