#include "ops/random/distributions.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "base/function_ref.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/random.h"
#include "tensor/geometry.h"

namespace rl::ops::sampling {
namespace {

using prims::Draw;

constexpr int64_t kBlock = prims::kNormalBlock;

Draw draw_for(DType precision) {
  return precision == DType::kFloat64 ? Draw::k64Bits : Draw::k32Bits;
}

/// In [0, 1), from as many low bits as float32 or float64 has digits.
Term unit(Term bits, DType precision) {
  const int digits = precision == DType::kFloat64 ? 53 : 24;
  return (bits & ((int64_t{1} << digits) - 1)).to(precision) * std::ldexp(1.0, -digits);
}

/// A contiguous vector, seen with the sizes and the order in memory of `self`.
Tensor arranged_like(const Tensor& self, const Tensor& samples) {
  return prims::view(samples, self.sizes(), strides_like(self), samples.offset());
}

Tensor fill_from(const Tensor& self, Draw draw, FunctionRef<Term(Term bits)> formula) {
  prims::Expression expression;
  expression.finish(formula(expression.input(0, DType::kInt64)).to(self.dtype()));
  const Tensor bits = prims::random_bits(self.numel(), draw, self.device());
  prims::evaluate_into(self, expression, {arranged_like(self, bits)});
  return self;
}

Tensor fill_from_doubles(const Tensor& self, FunctionRef<Term(Term)> formula) {
  return fill_from(self, Draw::k64Bits,
                   [&](Term bits) { return formula(unit(bits, DType::kFloat64)); });
}

Term box_muller(Term for_radius, Term for_angle, Term takes_sine) {
  const Term angle = for_angle * (2 * std::numbers::pi);
  return sqrt(log1p(-for_radius) * -2) *
         select(takes_sine, apply(ScalarOp::kSin, angle), apply(ScalarOp::kCos, angle));
}

Tensor normals_by_pairs(int64_t count, Device device) {
  const Tensor bits = prims::random_bits(count, Draw::kSharedPair, device);
  const auto sample = [](Term angle, Term radius, Term use) {
    return box_muller(unit(radius, DType::kFloat64), unit(angle, DType::kFloat64), use > 0);
  };
  return prims::map(sample, select(bits, 1, 0), select(bits, 1, 1), select(bits, 1, 2));
}

/// The samples of the whole blocks in `count` draws, and perhaps zeros for the rest.
Tensor block_normals(int64_t count, DType precision, Device device) {
  if (device.is_cpu()) {
    return prims::random_bits(
        count, precision == DType::kFloat64 ? Draw::kDoubleNormals : Draw::kFloatNormals, device);
  }
  const Tensor bits = prims::random_bits(count, draw_for(precision), device);
  const int64_t blocks = count / kBlock;
  const Tensor halves = view(narrow(bits, 0, 0, blocks * kBlock), {blocks, 2, kBlock / 2});
  const auto sample = [&](Term radius, Term angle, Term half) {
    return box_muller(unit(radius, precision), unit(angle, precision), half > 0);
  };
  return flatten(prims::map(sample, narrow(halves, 1, 0, 1), narrow(halves, 1, 1, 1),
                            unsqueeze(prims::iota(2, bits.device()), 1)));
}

/// If a part of a block is left over, the last sixteen samples are drawn anew.
Tensor normals_by_blocks(const Tensor& self) {
  const DType precision = compute_dtype(self.dtype());
  const auto draw = [&](int64_t count) { return block_normals(count, precision, self.device()); };
  const int64_t count = self.numel();
  Tensor whole = draw(nn::is_narrow_float(self.dtype()) ? count / kBlock * kBlock : count);
  if (count % kBlock == 0) return whole;
  if (whole.numel() < count)
    return prims::concatenate({narrow(whole, 0, 0, count - kBlock), draw(kBlock)}, 0);
  prims::copy_into(narrow(whole, 0, count - kBlock, kBlock), draw(kBlock));
  return whole;
}

Tensor fill_from_normals(const Tensor& self, const Tensor& samples,
                         FunctionRef<Term(Term)> formula) {
  prims::copy_into(self, arranged_like(self, prims::map(formula, samples)));
  return self;
}

/// `bits % range` with both taken as unsigned, from signed operations.
Term unsigned_remainder(Term bits, int64_t range) {
  constexpr int64_t kSign = std::numeric_limits<int64_t>::min();
  const Term half = apply(ScalarOp::kShiftRight, bits, 1) & ~kSign;
  const Term below_twice = range < 0 ? bits : bits - half / range * 2 * range;
  return select((below_twice ^ kSign) < (range ^ kSign), below_twice, below_twice - range);
}

/// The same for 32 bits. Their quotient in float64 is never rounded up to a whole number.
Term short_remainder(Term bits, int64_t range) {
  const Term number = bits.to(DType::kFloat64);
  return (number - floor(number / range) * range).to(DType::kInt64);
}

Tensor fill_parts(const Tensor& numbers, FunctionRef<void(const Tensor&)> fill) {
  const Tensor parts = prims::as_pairs(numbers);
  fill(parts);
  if (!parts.shares_storage(numbers)) prims::copy_into(numbers, prims::as_complex(parts));
  return numbers;
}

}  // namespace

Tensor fill_uniform(const Tensor& self, double low, double high) {
  if (is_complex(self.dtype())) {
    return fill_parts(self, [&](const Tensor& parts) { fill_uniform(parts, low, high); });
  }
  check_floating(self, "uniform_");
  check_fits(low, self.dtype());
  check_fits(high, self.dtype());
  RL_CHECK(low <= high && std::isfinite(high - low),
           "uniform_ needs a finite range [from, to), but got from={} and to={}", low, high);
  const DType precision = compute_dtype(self.dtype());
  return fill_from(self, draw_for(precision), [&](Term bits) {
    const Term share = unit(bits, precision);
    const Term first = share.constant(low);
    const Term end = share.constant(high);
    const Term sample = (share * (end - first) + first).to(self.dtype());
    // Rounding can reach the end, which is not part of the range.
    return select(equal(sample, end.to(self.dtype())), first, sample);
  });
}

Tensor fill_integers(const Tensor& self, int64_t low, int64_t last) {
  const uint64_t range = static_cast<uint64_t>(last) - static_cast<uint64_t>(low) + 1;
  if (range == 0) return fill_from(self, Draw::k64Bits, [](Term bits) { return bits; });
  const auto divisor = static_cast<int64_t>(range);
  const bool is_long = range >= uint64_t{1} << 28;
  return fill_from(self, is_long ? Draw::k64Bits : Draw::k32Bits, [&](Term bits) {
    return (is_long ? unsigned_remainder(bits, divisor) : short_remainder(bits, divisor)) + low;
  });
}

Tensor fill_naturals(const Tensor& self, int64_t last) {
  const auto range = static_cast<int64_t>(static_cast<uint64_t>(last) + 1);
  return fill_from(self, item_size(self.dtype()) == 8 ? Draw::k64Bits : Draw::k32Bits,
                   [&](Term bits) { return unsigned_remainder(bits, range); });
}

Tensor fill_normal(const Tensor& self, double mean, double deviation) {
  if (is_complex(self.dtype())) {
    // The parts share the variance.
    return fill_parts(self, [&](const Tensor& parts) {
      fill_normal(parts, mean, deviation / std::numbers::sqrt2);
    });
  }
  check_floating(self, "normal_");
  RL_CHECK(deviation >= 0, "a normal distribution needs std >= 0, but got {}", deviation);
  const bool by_blocks = self.numel() >= kBlock && self.is_contiguous();
  return fill_from_normals(
      self, by_blocks ? normals_by_blocks(self) : normals_by_pairs(self.numel(), self.device()),
      [&](Term z) { return z * deviation + mean; });
}

Tensor fill_log_normal(const Tensor& self, double mean, double deviation) {
  check_floating(self, "log_normal_");
  RL_CHECK(deviation > 0, "log_normal_ needs std > 0, but got {}", deviation);
  return fill_from_normals(self, normals_by_pairs(self.numel(), self.device()),
                           [&](Term z) { return exp(z * deviation + mean); });
}

Tensor fill_exponential(const Tensor& self, double rate) {
  check_floating(self, "exponential_");
  RL_CHECK(rate > 0, "exponential_ needs lambda > 0, but got {}", rate);
  return fill_from_doubles(self, [&](Term u) { return log1p(-u) * (-1 / rate); });
}

Tensor fill_cauchy(const Tensor& self, double median, double scale) {
  check_floating(self, "cauchy_");
  RL_CHECK(scale > 0, "cauchy_ needs sigma > 0, but got {}", scale);
  return fill_from_doubles(self, [&](Term u) {
    return apply(ScalarOp::kTan, (u - 0.5) * std::numbers::pi) * scale + median;
  });
}

Tensor fill_geometric(const Tensor& self, double probability) {
  RL_CHECK(probability > 0 && probability < 1, "geometric_ needs p in (0, 1), but got {}",
           probability);
  return fill_from_doubles(
      self, [&](Term u) { return apply(ScalarOp::kCeil, log(u) / std::log1p(-probability)); });
}

Tensor fill_bernoulli(const Tensor& self, double probability) {
  nn::check_probability(probability, "bernoulli");
  return fill_from_doubles(self, [&](Term u) { return u < probability; });
}

Tensor fill_bernoulli_each(const Tensor& self, const Tensor& probabilities) {
  check_floating(probabilities, "bernoulli");
  nn::check_all(prims::map([](Term p) { return (p >= 0) & (p <= 1); }, probabilities),
                "every bernoulli probability must be between 0 and 1");
  const DType precision = compute_dtype(probabilities.dtype());
  const Tensor bits = prims::random_bits(self.numel(), draw_for(precision), self.device());
  prims::copy_into(self, prims::map([&](Term drawn, Term p) { return unit(drawn, precision) < p; },
                                    arranged_like(self, bits), probabilities));
  return self;
}

}  // namespace rl::ops::sampling
