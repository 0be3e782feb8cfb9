#include "prims/random.h"

#include <bit>
#include <limits>

#include "ops/aten/factories.h"
#include "ops/aten/forms.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/sorting.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/random/distributions.h"
#include "ops/random/families.h"
#include "ops/random/generator.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::ops::sampling {
namespace {

/// The end of the unbroken run of integers that `dtype` holds.
int64_t largest_integer(DType dtype) {
  switch (dtype) {
    case DType::kBool: return 1;
    case DType::kUInt8: return UINT8_MAX;
    case DType::kBFloat16: return int64_t{1} << 8;
    case DType::kFloat16: return int64_t{1} << 11;
    case DType::kFloat32: return int64_t{1} << 24;
    case DType::kFloat64: return int64_t{1} << 53;
    default:
      RL_CHECK(is_integer(dtype), "cannot draw random integers as {}", to_string(dtype));
      return INT64_MAX >> (64 - 8 * item_size(dtype));
  }
}

/// The next value of a float type from `rounded`, which stands for `bound`, towards `direction`.
int64_t next_whole(int64_t rounded, int64_t bound, DType dtype, int direction) {
  const uint64_t size = bound < 0 ? -static_cast<uint64_t>(bound) : bound;
  const auto spacing = static_cast<int64_t>(std::bit_floor(size) / largest_integer(dtype) * 2);
  return rounded + direction * spacing;
}

/// Narrows a range whose ends a float type would round past themselves, as PyTorch does.
void keep_within_rounding(int64_t& low, int64_t& last, DType dtype, bool has_end) {
  const auto rounded = [dtype](int64_t value) {
    std::byte element[8];
    Scalar(value).store(dtype, element);
    return convert_element<int64_t>(Scalar::load(dtype, element).to_double());
  };
  if (low < last && low < (int64_t{1} << 62) && rounded(low + 1) < low)
    low = next_whole(rounded(low + 1), low + 1, dtype, 1);
  if (has_end && rounded(last) > last) last = next_whole(rounded(last), last, dtype, -1) - 1;
  RL_CHECK(low <= last, "no {} lies in that range of random integers", to_string(dtype));
}

Tensor random_between(const Tensor& self, int64_t low, std::optional<int64_t> high) {
  const int64_t largest = largest_integer(self.dtype());
  RL_CHECK(!high || low < *high, "random integers need 'from' less than 'to', but got {} and {}",
           low, *high);
  int64_t last = high ? *high - 1 : largest;
  const bool is_unsigned = self.dtype() == DType::kBool || self.dtype() == DType::kUInt8;
  const int64_t least = is_unsigned ? 0 : -largest - 1;
  RL_CHECK(low <= last && (is_floating(self.dtype()) || (low >= least && last <= largest)),
           "random integers from {} to {} are out of bounds for {}", low, last,
           to_string(self.dtype()));
  check_fits(low, self.dtype());
  check_fits(last, self.dtype());
  if (is_floating(self.dtype())) keep_within_rounding(low, last, self.dtype(), high.has_value());
  return fill_integers(self, low, last);
}

/// A Fisher-Yates shuffle, whose steps depend on each other and so are taken on the host.
Tensor randperm(int64_t count, const TensorOptions& options) {
  Tensor result = options.empty({count}, DType::kInt64);
  RL_CHECK(count - 1 <= largest_integer(result.dtype()),
           "n={} is too large for a permutation in {}", count, to_string(result.dtype()));
  if (!result.has_data() || count == 0) return result;
  const bool is_long = count >= UINT32_MAX / 20;
  const Tensor bits =
      prims::random_bits(count - 1, is_long ? prims::Draw::k64Bits : prims::Draw::k32Bits, kCpu);
  const Tensor order = prims::iota(count, kCpu);
  auto* items = order.data<int64_t>();
  const auto* draws = bits.data<uint64_t>();
  for (int64_t i = 0; i + 1 < count; ++i) std::swap(items[i], items[i + draws[i] % (count - i)]);
  prims::copy_into(result, order);
  return result;
}

Tensor multinomial(const Tensor& weights, int64_t samples, bool replacement, Generator) {
  check_floating(weights, "multinomial");
  RL_CHECK(weights.dim() == 1 || weights.dim() == 2,
           "multinomial needs 1 or 2 dimensions, but got {}", describe(weights));
  RL_CHECK(samples > 0 && weights.size(-1) >= (replacement ? 1 : samples),
           "cannot draw {} samples from {} categories{}", samples, weights.size(-1),
           replacement ? "" : " without replacement");
  const auto is_weight = [](Term w) {
    return (w >= 0) & (w < std::numeric_limits<double>::infinity());
  };
  nn::check_all(prims::map(is_weight, weights),
                "a probability tensor contains inf, nan or an element < 0");
  const Tensor totals = prims::scan(prims::Reduction::kSum, weights, -1);
  const Tensor total = narrow(totals, -1, weights.size(-1) - 1, 1);
  nn::check_all(prims::map([](Term sum) { return sum > 0; }, total),
                "invalid multinomial distribution: the sum of the probabilities must be positive");
  const auto divide = [](Term a, Term b) { return (a / b).to(a.dtype()); };
  if (!replacement || samples == 1) {
    // Each category waits an exponential time at its own rate, and the first to finish are drawn.
    const Tensor speeds =
        prims::map(divide, weights, fill_exponential(nn::empty_like(weights, weights.dtype()), 1));
    if (samples == 1) return prims::arg_reduce(prims::Reduction::kMax, speeds, -1);
    return top_positions(speeds, samples, -1, true);
  }
  Dims sizes(weights.sizes());
  sizes.back() = samples;
  const Tensor targets = fill_uniform(prims::empty(sizes, DType::kFloat64, weights.device()), 0, 1);
  const auto bounded = [&](Term place) { return minimum(place, weights.size(-1) - 1); };
  return prims::map(bounded, searchsorted(prims::map(divide, totals, total), targets, false));
}

Tensor normal(const TensorOrNumber& mean, const TensorOrNumber& deviation, Generator) {
  const Tensor& model = mean.is_tensor() ? mean.tensor() : deviation.tensor();
  Dims sizes(model.sizes());
  if (deviation.is_tensor()) {
    sizes = broadcast_sizes(sizes, deviation.tensor().sizes());
    nn::check_all(prims::map([](Term s) { return s >= 0; }, deviation.tensor()),
                  "a normal distribution needs every std >= 0");
  }
  Tensor result = fill_normal(prims::empty(sizes, model.dtype(), model.device()), 0,
                              deviation.is_tensor() ? 1 : deviation.number().to_double());
  prims::copy_into(result, pointwise(
                               Promotion::kCommon, [](Term z, Term s, Term m) { return z * s + m; },
                               result, deviation.is_tensor() ? deviation : 1, mean));
  return result;
}

Tensor contiguous_like(const Tensor& self) {
  return prims::empty(self.sizes(), self.dtype(), self.device());
}

using LikeFormat = std::optional<MemoryFormat>;

template <auto kFill>
Tensor draw_standard(Options options, Ints sizes) {
  return kFill(options.empty(sizes), 0, 1);
}
Tensor draw_between(Options options, int64_t low, int64_t high, Ints sizes) {
  return random_between(options.empty(sizes, DType::kInt64), low, high);
}
Tensor draw_below(Options options, int64_t high, Ints sizes) {
  return draw_between(options, 0, high, sizes);
}
Tensor draw_permutation(Options options, int64_t count) { return randperm(count, options); }

template <auto kFill>
Tensor standard_like(Options options, LikeFormat format, const Tensor& self) {
  return kFill(options.empty_like(self, format), 0, 1);
}
Tensor between_like(Options options, LikeFormat format, const Tensor& self, int64_t low,
                    int64_t high) {
  return random_between(options.empty_like(self, format), low, high);
}
Tensor below_like(Options options, LikeFormat format, const Tensor& self,
                  const TensorOrNumber& high) {
  const Scalar end = high.is_tensor() ? prims::item(high.tensor()) : high.number();
  return between_like(options, format, self, 0, end.to_int());
}

template <auto kFill>
Tensor standard_into(const Tensor& out, Ints sizes) {
  return kFill(resize_(out, sizes), 0, 1);
}
Tensor between_into(const Tensor& out, int64_t low, int64_t high, Ints sizes) {
  return random_between(resize_(out, sizes), low, high);
}
Tensor below_into(const Tensor& out, int64_t high, Ints sizes) {
  return between_into(out, 0, high, sizes);
}
Tensor permutation_into(const Tensor& out, int64_t count) {
  return write_out(out, randperm(count, {out.dtype(), {}, out.device(), {}}));
}

/// For the factories that take a memory format too.
template <typename... Unused, typename... Parameters>
auto with_options_and_format(Tensor (*make)(Options, LikeFormat, Parameters...)) {
  return [make](Parameters... arguments, Unused..., std::optional<DType> dtype,
                std::optional<int64_t> layout, std::optional<Device> device,
                std::optional<bool> pin_memory, LikeFormat format) {
    return make({dtype, layout, device, pin_memory}, format, arguments...);
  };
}

// Each factory has an overload without a generator, and one with it.

template <typename Function>
void add_random(Registry& registry, std::string_view name, std::string_view generator_name,
                std::string_view parameters, std::string_view dtype, Function make) {
  constexpr std::string_view kPattern =
      "aten::{0}({1}, *, {2}ScalarType? dtype={3}, Layout? layout=None, Device? device=None, "
      "bool? pin_memory=None) -> Tensor";
  registry.add(kPattern, {name, parameters, "", dtype}, with_options(make), kRandom);
  registry.add(kPattern, {generator_name, parameters, "Generator? generator, ", dtype},
               with_options<Generator>(make), kRandom);
}

template <typename Function>
void add_random_like(Registry& registry, std::string_view name, std::string_view generator_name,
                     std::string_view parameters, Function make) {
  constexpr std::string_view kPattern =
      "aten::{0}(Tensor self{1}, *, {2}" RL_OPTIONS ", MemoryFormat? memory_format=None) -> Tensor";
  registry.add(kPattern, {name, parameters, ""}, with_options_and_format(make),
               kRandom | kKeepsRank);
  registry.add(kPattern, {generator_name, parameters, "Generator? generator, "},
               with_options_and_format<Generator>(make), kRandom | kKeepsRank);
}

template <typename... Parameters>
void add_random_into(Registry& registry, std::string_view prefix, std::string_view parameters,
                     Tensor (*fill)(const Tensor& out, Parameters...)) {
  registry.add(
      "aten::{0}out({1}, *, Tensor(a!) out) -> Tensor(a!)", {prefix, parameters},
      [fill](Parameters... arguments, const Tensor& out) { return fill(out, arguments...); },
      kRandom | kChangesMetadata);
  registry.add(
      "aten::{0}generator_out({1}, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)",
      {prefix, parameters},
      [fill](Parameters... arguments, Generator, const Tensor& out) {
        return fill(out, arguments...);
      },
      kRandom | kChangesMetadata);
}

void declare_random_factories(Registry& registry) {
  add_random(registry, "rand", "rand.generator", "int[] size", "None", draw_standard<fill_uniform>);
  add_random(registry, "randn", "randn.generator", "int[] size", "None",
             draw_standard<fill_normal>);
  add_random(registry, "randint", "randint.generator", "int high, int[] size", "4", draw_below);
  add_random(registry, "randint.low", "randint.low_generator", "int low, int high, int[] size", "4",
             draw_between);
  add_random(registry, "randperm", "randperm.generator", "int n", "4", draw_permutation);
  add_random_like(registry, "rand_like", "rand_like.generator", "", standard_like<fill_uniform>);
  add_random_like(registry, "randn_like", "randn_like.generator", "", standard_like<fill_normal>);
  add_random_like(registry, "randint_like", "randint_like.generator", ", int high", below_like);
  add_random_like(registry, "randint_like.Tensor", "randint_like.Tensor_generator", ", Tensor high",
                  below_like);
  add_random_like(registry, "randint_like.low_dtype", "randint_like.low_generator_dtype",
                  ", int low, int high", between_like);
  add_random_into(registry, "rand.", "int[] size", standard_into<fill_uniform>);
  add_random_into(registry, "randn.", "int[] size", standard_into<fill_normal>);
  add_random_into(registry, "randint.", "int high, int[] size", below_into);
  add_random_into(registry, "randint.low_", "int low, int high, int[] size", between_into);
  add_random_into(registry, "randperm.", "int n", permutation_into);
  const auto draw_normal = [](Options options, double mean, double deviation, Ints sizes) {
    return fill_normal(options.empty(sizes), mean, deviation);
  };
  registry.add(
      "aten::normal.float_float(float mean, float std, int[] size, *, "
      "Generator? generator=None, " RL_OPTIONS ") -> Tensor",
      with_options<Generator>(+draw_normal), kRandom);
}

#define RL_GENERATOR ", *, Generator? generator=None) -> Tensor"

/// A distribution that fills a tensor, and the form that fills a new one like it.
template <typename... Parameters>
void add_fill(Registry& registry, std::string_view name, std::string_view copying_name,
              std::string_view parameters, Tensor (*fill)(const Tensor&, Parameters...)) {
  registry.add(
      "aten::{0}(Tensor(a!) self{1}" RL_GENERATOR "(a!)", {name, parameters},
      [fill](const Tensor& self, Parameters... arguments, Generator) {
        return fill(self, arguments...);
      },
      kRandom | kKeepsRank);
  registry.add(
      "aten::{0}(Tensor self{1}" RL_GENERATOR, {copying_name, parameters},
      [fill](const Tensor& self, Parameters... arguments, Generator) {
        return fill(nn::empty_like(self, self.dtype()), arguments...);
      },
      kRandom | kKeepsRank);
}

Tensor random_below(const Tensor& self, int64_t high) { return random_between(self, 0, high); }
Tensor random_any(const Tensor& self) { return fill_naturals(self, largest_integer(self.dtype())); }

void declare_random_fills(Registry& registry) {
  add_fill(registry, "uniform_", "uniform", ", float from=0, float to=1", fill_uniform);
  add_fill(registry, "normal_", "normal_functional", ", float mean=0, float std=1", fill_normal);
  add_fill(registry, "log_normal_", "log_normal", ", float mean=1, float std=2", fill_log_normal);
  add_fill(registry, "exponential_", "exponential", ", float lambd=1", fill_exponential);
  add_fill(registry, "cauchy_", "cauchy", ", float median=0, float sigma=1", fill_cauchy);
  add_fill(registry, "geometric_", "geometric", ", float p", fill_geometric);
  add_fill(registry, "random_.from", "random.from", ", int from, int? to", random_between);
  add_fill(registry, "random_.to", "random.to", ", int to", random_below);
  add_fill(registry, "random_", "random", "", random_any);
  add_fill(registry, "bernoulli_.Tensor", "bernoulli.Tensor", ", Tensor p", fill_bernoulli_each);
  registry.add(
      "aten::bernoulli_.float(Tensor(a!) self, float p=0.5" RL_GENERATOR "(a!)",
      [](const Tensor& self, double p, Generator) { return fill_bernoulli(self, p); },
      kRandom | kKeepsRank);
}

void declare_generators(Registry& registry) {
  registry.add(
      "aten::manual_seed(int seed) -> ()",
      [](int64_t seed) { prims::seed_generator(static_cast<uint64_t>(seed)); }, kSideEffect);
  // One generator serves every device.
  registry.add(
      "aten::Generator(*, Device? device=None, int? seed=None) -> Generator",
      [](std::optional<Device>, std::optional<int64_t> seed) {
        constexpr int64_t kSeedOfPyTorch = 67280421310721;
        return prims::new_generator(static_cast<uint64_t>(seed.value_or(kSeedOfPyTorch)));
      },
      kRandom);
  registry.add(
      "aten::manual_seed.generator(Generator(a!) self, int seed) -> Generator(a!)",
      [](const Tensor& self, int64_t seed) {
        prims::seed_generator(static_cast<uint64_t>(seed), self);
        return self;
      },
      kSideEffect);
  registry.add(
      "aten::initial_seed(Generator self) -> int",
      [](const Tensor& self) { return static_cast<int64_t>(prims::initial_seed(self)); },
      kReadsState);
}

}  // namespace

void declare_random(Registry& registry) {
  declare_generators(registry);
  declare_random_factories(registry);
  declare_random_fills(registry);
  registry.add(
      "aten::bernoulli(Tensor self" RL_GENERATOR,
      [](const Tensor& self, Generator) {
        return fill_bernoulli_each(contiguous_like(self), self);
      },
      kRandom | kKeepsRank | kOut);
  registry.add(
      "aten::bernoulli.p(Tensor self, float p" RL_GENERATOR,
      [](const Tensor& self, double p, Generator) {
        return fill_bernoulli(contiguous_like(self), p);
      },
      kRandom | kKeepsRank);
  registry.add("aten::normal.Tensor_float(Tensor mean, float std=1" RL_GENERATOR, normal,
               kRandom | kOut);
  registry.add("aten::normal.float_Tensor(float mean, Tensor std" RL_GENERATOR, normal,
               kRandom | kOut);
  registry.add("aten::normal.Tensor_Tensor(Tensor mean, Tensor std" RL_GENERATOR, normal,
               kRandom | kOut);
  registry.add(
      "aten::multinomial(Tensor self, int num_samples, bool replacement=False" RL_GENERATOR,
      multinomial, kRandom | kKeepsRank | kOut);
}

}  // namespace rl::ops::sampling
