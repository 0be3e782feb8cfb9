#include "prims/random.h"

#include <bit>
#include <limits>

#include "ops/aten/adaptors.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/random/distributions.h"
#include "ops/random/families.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

namespace rl::ops {

template <>
struct Unbox<prims::GeneratorScope> {
  static prims::GeneratorScope from(const Value& value) {
    return prims::GeneratorScope(Unbox<OptionalTensor>::from(value));
  }
};

}  // namespace rl::ops

namespace rl::ops::sampling {
namespace {

/// A `Generator?` argument, which the operator draws from just by having it.
using Generator = const prims::GeneratorScope&;

#define RL_OPTION_PARAMETERS                                                               \
  std::optional<DType> dtype, std::optional<int64_t> layout, std::optional<Device> device, \
      std::optional<bool> pin_memory
#define RL_GIVEN_OPTIONS TensorOptions(dtype, layout, device, pin_memory)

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

Tensor random_between(const Tensor& self, int64_t low, std::optional<int64_t> high) {
  const int64_t largest = largest_integer(self.dtype());
  RL_CHECK(!high || low < *high, "random integers need 'from' less than 'to', but got {} and {}",
           low, *high);
  const int64_t last = high ? *high - 1 : largest;
  const bool is_unsigned = self.dtype() == DType::kBool || self.dtype() == DType::kUInt8;
  const int64_t least = is_unsigned ? 0 : -largest - 1;
  RL_CHECK(low <= last && (is_floating(self.dtype()) || (low >= least && last <= largest)),
           "random integers from {} to {} are out of bounds for {}", low, last,
           to_string(self.dtype()));
  check_fits(low, self.dtype());
  check_fits(last, self.dtype());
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
  for (int64_t i = 0; i + 1 < count; ++i) {
    std::swap(items[i], items[i + bits.data<uint64_t>()[i] % (count - i)]);
  }
  prims::copy_into(result, order);
  return result;
}

/// For each of `targets`, the first position in its row of `rising` whose value is not smaller.
Tensor search_rows(const Tensor& rising, const Tensor& targets) {
  const int64_t last = rising.size(-1) - 1;
  Tensor passed = prims::full(targets.sizes(), 0, DType::kInt64, targets.device());
  for (auto step = static_cast<int64_t>(std::bit_floor(uint64_t(last))); step > 0; step /= 2) {
    const Tensor probe = prims::map([&](Term n) { return minimum(n + (step - 1), last); }, passed);
    const auto advance = [&](Term n, Term value, Term target) {
      return select(value.to(DType::kFloat64) < target, minimum(n + step, last), n);
    };
    passed = prims::map(advance, passed, gather(rising, -1, probe), targets);
  }
  return passed;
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
    return prims::clone(narrow(prims::argsort(speeds, -1, true), -1, 0, samples),
                        MemoryFormat::kContiguous);
  }
  Dims sizes(weights.sizes());
  sizes.back() = samples;
  return search_rows(prims::map(divide, totals, total),
                     fill_uniform(prims::empty(sizes, DType::kFloat64, weights.device()), 0, 1));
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

/// Each factory has an overload without a generator, and one with it.
template <typename... MaybeGenerator>
struct Factories {
  template <bool kIsNormal>
  static Tensor standard(Ints sizes, MaybeGenerator..., RL_OPTION_PARAMETERS) {
    return (kIsNormal ? fill_normal : fill_uniform)(RL_GIVEN_OPTIONS.empty(sizes), 0, 1);
  }
  template <bool kIsNormal>
  static Tensor standard_like(const Tensor& self, MaybeGenerator..., RL_OPTION_PARAMETERS,
                              std::optional<MemoryFormat> format) {
    return (kIsNormal ? fill_normal : fill_uniform)(RL_GIVEN_OPTIONS.empty_like(self, format), 0,
                                                    1);
  }
  static Tensor below(int64_t high, Ints sizes, MaybeGenerator..., RL_OPTION_PARAMETERS) {
    return random_between(RL_GIVEN_OPTIONS.empty(sizes, DType::kInt64), 0, high);
  }
  static Tensor between(int64_t low, int64_t high, Ints sizes, MaybeGenerator...,
                        RL_OPTION_PARAMETERS) {
    return random_between(RL_GIVEN_OPTIONS.empty(sizes, DType::kInt64), low, high);
  }
  static Tensor below_like(const Tensor& self, const TensorOrNumber& high, MaybeGenerator...,
                           RL_OPTION_PARAMETERS, std::optional<MemoryFormat> format) {
    const Scalar end = high.is_tensor() ? prims::item(high.tensor()) : high.number();
    return random_between(RL_GIVEN_OPTIONS.empty_like(self, format), 0, end.to_int());
  }
  static Tensor between_like(const Tensor& self, int64_t low, int64_t high, MaybeGenerator...,
                             RL_OPTION_PARAMETERS, std::optional<MemoryFormat> format) {
    return random_between(RL_GIVEN_OPTIONS.empty_like(self, format), low, high);
  }
  static Tensor permutation(int64_t count, MaybeGenerator..., RL_OPTION_PARAMETERS) {
    return randperm(count, RL_GIVEN_OPTIONS);
  }

  // The forms with `out=`, which gives the dtype and the device.
  template <bool kIsNormal>
  static Tensor standard_into(Ints sizes, MaybeGenerator..., const Tensor& out) {
    return (kIsNormal ? fill_normal : fill_uniform)(resize_(out, sizes), 0, 1);
  }
  static Tensor below_into(int64_t high, Ints sizes, MaybeGenerator..., const Tensor& out) {
    return random_between(resize_(out, sizes), 0, high);
  }
  static Tensor between_into(int64_t low, int64_t high, Ints sizes, MaybeGenerator...,
                             const Tensor& out) {
    return random_between(resize_(out, sizes), low, high);
  }
  static Tensor permutation_into(int64_t count, MaybeGenerator..., const Tensor& out) {
    return write_out(out, randperm(count, {out.dtype(), {}, out.device(), {}}));
  }
};

#define RL_OPTION_ARGUMENTS(dtype) \
  "ScalarType? dtype=" dtype ", Layout? layout=None, Device? device=None, bool? pin_memory=None"
#define RL_LIKE_ARGUMENTS RL_OPTION_ARGUMENTS("None") ", MemoryFormat? memory_format=None"
#define RL_FACTORY(name, generator_name, leading, trailing, function, traits)                   \
  registry.add("aten::" name "(" leading ", *, " trailing ") -> Tensor", Factories<>::function, \
               kRandom | traits);                                                               \
  registry.add("aten::" generator_name "(" leading ", *, Generator? generator, " trailing       \
               ") -> Tensor",                                                                   \
               Factories<Generator>::function, kRandom | traits)

#define RL_FACTORY_INTO(name, prefix, leading, function)                                     \
  registry.add("aten::" name "." prefix "out(" leading ", *, Tensor(a!) out) -> Tensor(a!)", \
               Factories<>::function, kRandom | kChangesMetadata);                           \
  registry.add("aten::" name "." prefix "generator_out(" leading                             \
               ", *, Generator? generator, Tensor(a!) out) -> Tensor(a!)",                   \
               Factories<Generator>::function, kRandom | kChangesMetadata)

void declare_random_outputs(Registry& registry) {
  RL_FACTORY_INTO("rand", "", "int[] size", standard_into<false>);
  RL_FACTORY_INTO("randn", "", "int[] size", standard_into<true>);
  RL_FACTORY_INTO("randint", "", "int high, int[] size", below_into);
  RL_FACTORY_INTO("randint", "low_", "int low, int high, int[] size", between_into);
  RL_FACTORY_INTO("randperm", "", "int n", permutation_into);
}

void declare_random_factories(Registry& registry) {
  RL_FACTORY("rand", "rand.generator", "int[] size", RL_OPTION_ARGUMENTS("None"), standard<false>,
             kNoTraits);
  RL_FACTORY("randn", "randn.generator", "int[] size", RL_OPTION_ARGUMENTS("None"), standard<true>,
             kNoTraits);
  RL_FACTORY("randint", "randint.generator", "int high, int[] size", RL_OPTION_ARGUMENTS("4"),
             below, kNoTraits);
  RL_FACTORY("randint.low", "randint.low_generator", "int low, int high, int[] size",
             RL_OPTION_ARGUMENTS("4"), between, kNoTraits);
  RL_FACTORY("randperm", "randperm.generator", "int n", RL_OPTION_ARGUMENTS("4"), permutation,
             kNoTraits);
  RL_FACTORY("rand_like", "rand_like.generator", "Tensor self", RL_LIKE_ARGUMENTS,
             standard_like<false>, kKeepsRank);
  RL_FACTORY("randn_like", "randn_like.generator", "Tensor self", RL_LIKE_ARGUMENTS,
             standard_like<true>, kKeepsRank);
  RL_FACTORY("randint_like", "randint_like.generator", "Tensor self, int high", RL_LIKE_ARGUMENTS,
             below_like, kKeepsRank);
  RL_FACTORY("randint_like.Tensor", "randint_like.Tensor_generator", "Tensor self, Tensor high",
             RL_LIKE_ARGUMENTS, below_like, kKeepsRank);
  RL_FACTORY("randint_like.low_dtype", "randint_like.low_generator_dtype",
             "Tensor self, int low, int high", RL_LIKE_ARGUMENTS, between_like, kKeepsRank);
  registry.add(
      "aten::normal.float_float(float mean, float std, int[] size, *, Generator? "
      "generator=None, " RL_OPTION_ARGUMENTS("None") ") -> Tensor",
      [](double mean, double deviation, Ints sizes, Generator, RL_OPTION_PARAMETERS) {
        return fill_normal(RL_GIVEN_OPTIONS.empty(sizes), mean, deviation);
      },
      kRandom);
}

#define RL_GENERATOR ", *, Generator? generator=None) -> Tensor"
/// A distribution that fills a tensor, and the form that fills a new one like it.
#define RL_FILL(name, copying_name, arguments, function)                       \
  registry.add("aten::" name "(Tensor(a!) self" arguments RL_GENERATOR "(a!)", \
               Fill<function>::in_place, kRandom | kKeepsRank);                \
  registry.add("aten::" copying_name "(Tensor self" arguments RL_GENERATOR,    \
               Fill<function>::copying, kRandom | kKeepsRank)

template <auto kFill>
struct Fill;
template <typename... Parameters, Tensor (*kFill)(const Tensor&, Parameters...)>
struct Fill<kFill> {
  static Tensor in_place(const Tensor& self, Parameters... parameters, Generator) {
    return kFill(self, parameters...);
  }
  static Tensor copying(const Tensor& self, Parameters... parameters, Generator) {
    return kFill(nn::empty_like(self, self.dtype()), parameters...);
  }
};

Tensor random_below(const Tensor& self, int64_t high) { return random_between(self, 0, high); }
Tensor random_any(const Tensor& self) { return fill_naturals(self, largest_integer(self.dtype())); }

void declare_random_fills(Registry& registry) {
  RL_FILL("uniform_", "uniform", ", float from=0, float to=1", fill_uniform);
  RL_FILL("normal_", "normal_functional", ", float mean=0, float std=1", fill_normal);
  RL_FILL("log_normal_", "log_normal", ", float mean=1, float std=2", fill_log_normal);
  RL_FILL("exponential_", "exponential", ", float lambd=1", fill_exponential);
  RL_FILL("cauchy_", "cauchy", ", float median=0, float sigma=1", fill_cauchy);
  RL_FILL("geometric_", "geometric", ", float p", fill_geometric);
  RL_FILL("random_.from", "random.from", ", int from, int? to", random_between);
  RL_FILL("random_.to", "random.to", ", int to", random_below);
  RL_FILL("random_", "random", "", random_any);
  RL_FILL("bernoulli_.Tensor", "bernoulli.Tensor", ", Tensor p", fill_bernoulli_each);
  registry.add("aten::bernoulli_.float(Tensor(a!) self, float p=0.5" RL_GENERATOR "(a!)",
               Fill<fill_bernoulli>::in_place, kRandom | kKeepsRank);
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
  declare_random_outputs(registry);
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
