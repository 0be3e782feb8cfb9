#include "ops/nn/dropout.h"

#include <cmath>

#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "ops/random/distributions.h"
#include "prims/memory.h"

namespace rl::ops::nn {
namespace {

enum Variant : uint8_t {
  kPlain = 0,
  /// Whole channels are dropped.
  kFeature = 1,
  /// Dropped elements take the value at which SELU saturates, and mean and variance are kept.
  kAlpha = 2,
  kFeatureAlpha = kFeature | kAlpha,
};

Tensor draw_kept(const Tensor& input, double probability, bool whole_channels) {
  RL_CHECK(!whole_channels || input.dim() >= 2,
           "feature dropout needs at least 2 dimensions, but got {}", describe(input));
  Tensor kept = whole_channels ? prims::empty(input.sizes().first(2), DType::kBool, input.device())
                               : empty_like(input, DType::kBool);
  sampling::fill_bernoulli(kept, 1 - probability);
  return whole_channels ? placed_at(kept, 0, input.dim()) : kept;
}

Tensor scale_kept(const Tensor& input, const Tensor& kept, double probability) {
  const auto scaled = [&](Term x, Term keeps) {
    const Term factor = x.constant(probability == 1 ? 0 : 1 / (1 - probability)).to(x.dtype());
    return (x * select(keeps, factor, x.constant(0))).to(x.dtype());
  };
  return prims::map(scaled, input, kept);
}

Tensor drop(const Tensor& input, double probability, bool train, Variant variant) {
  check_probability(probability, "dropout");
  if (!train || probability == 0 || input.numel() == 0) return input;
  if (probability == 1) return prims::map([](Term x) { return (x * 0).to(x.dtype()); }, input);
  check_floating(input, "dropout");
  const Tensor kept = draw_kept(input, probability, (variant & kFeature) != 0);
  if ((variant & kAlpha) == 0) return scale_kept(input, kept, probability);
  constexpr double kSaturation = 1.7580993408473766;
  const double gain =
      1 / std::sqrt((kSaturation * kSaturation * probability + 1) * (1 - probability));
  const auto saturate = [&](Term x, Term keeps) {
    const Term share = keeps.to(compute_dtype(x.dtype()));
    return ((x * share + (share - 1 + probability) * kSaturation) * gain).to(x.dtype());
  };
  return prims::map(saturate, input, kept);
}

template <Variant kVariant>
Tensor drop_copy(const Tensor& input, double probability, bool train) {
  return drop(input, probability, train, kVariant);
}

template <Variant kVariant>
Tensor drop_in_place(const Tensor& self, double probability, bool train) {
  const Tensor result = drop(self, probability, train, kVariant);
  if (!result.is(self)) prims::copy_into(self, result);
  return self;
}

std::tuple<Tensor, Tensor> native_dropout(const Tensor& input, double probability,
                                          std::optional<bool> train) {
  if (!train.value_or(true)) {
    Tensor kept = empty_like(input, DType::kBool);
    prims::fill(kept, true);
    return {prims::clone(input), kept};
  }
  check_floating(input, "native_dropout");
  Tensor kept = empty_like(input, DType::kBool);
  sampling::fill_bernoulli(kept, 1 - probability);
  return {scale_kept(input, kept, probability), kept};
}

template <Variant kVariant>
void add_dropout(Registry& registry, std::string_view name) {
  constexpr Traits kDrops = kRandom | kInertUnlessTraining | kKeepsRank;
  registry.add("aten::{0}(Tensor(a) input, float p, bool train) -> Tensor(a|b)", {name},
               drop_copy<kVariant>, kDrops);
  registry.add("aten::{0}_(Tensor(a!) self, float p, bool train) -> Tensor(a!)", {name},
               drop_in_place<kVariant>, kDrops);
}

}  // namespace

Tensor dropout(const Tensor& input, double probability, bool train) {
  return drop(input, probability, train, kPlain);
}

void declare_dropout(Registry& registry) {
  add_dropout<kPlain>(registry, "dropout");
  add_dropout<kFeature>(registry, "feature_dropout");
  add_dropout<kAlpha>(registry, "alpha_dropout");
  add_dropout<kFeatureAlpha>(registry, "feature_alpha_dropout");
  registry.add("aten::native_dropout(Tensor input, float p, bool? train) -> (Tensor, Tensor)",
               native_dropout, kRandom | kKeepsRank);
}

}  // namespace rl::ops::nn
