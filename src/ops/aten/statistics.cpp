#include <algorithm>
#include <cmath>

#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/normalization.h"
#include "tensor/geometry.h"

// Variances and norms.
namespace rl::ops {
namespace {

/// `root`, which is zero where `x` is, with a gradient of zero there instead of an infinite one.
Term flat_at_zero(Term x, Term root) { return select(equal(x, 0), root.constant(0), root); }

using prims::convert_element_type;
using MaybeNumber = std::optional<Scalar>;
using Pair = std::tuple<Tensor, Tensor>;

/// Two passes keep it accurate far from zero.
prims::fused::Moments composed_moments(const Tensor& self, Ints dims) {
  const Tensor values = convert_element_type(self, compute_dtype(self.dtype()));
  const Tensor centre = mean(values, dims, true);
  const auto squared_distance = [](Term x, Term middle) {
    // In float32 the squares would overflow, or vanish, long before the root of their mean does.
    const Term distance =
        (is_complex(x.dtype()) ? abs(x - middle) : x - middle).to(DType::kFloat64);
    return distance * distance;
  };
  return {centre, sum(prims::map(squared_distance, values, centre), dims, true)};
}

/// The variance, or its root, and the mean.
Pair spread_and_mean(const Tensor& self, Ints dims, double correction, bool keepdim, bool root) {
  check_inexact(self, root ? "std" : "var");
  const ReducedDims reduced(self, dims, keepdim);
  const auto [centre, total] = prims::fused::has_moments(self)
                                   ? prims::fused::moments(self, reduced.mask())
                                   : composed_moments(self, dims);
  const double divisor = std::max(static_cast<double>(reduced.count()) - correction, 0.0);
  const auto spread = [&](Term s) {
    return (root ? flat_at_zero(s / divisor, sqrt(s / divisor)) : s / divisor)
        .to(prims::real_dtype(self.dtype()));
  };
  return {prims::map(spread, reduced.finish(total)),
          convert_element_type(reduced.finish(centre), self.dtype())};
}

template <bool kRoot, bool kWithMean>
auto corrected_spread(const Tensor& self, MaybeDims dims, MaybeNumber correction, bool keepdim) {
  Pair both = spread_and_mean(self, dims.value_or(Ints()), correction.value_or(1).to_double(),
                              keepdim, kRoot);
  if constexpr (kWithMean) {
    return both;
  } else {
    return std::get<0>(both);
  }
}

/// The three overloads of var, std, var_mean or std_mean.
template <bool kRoot, bool kWithMean>
void add_spread(Registry& registry, std::string_view name) {
  static constexpr auto kSpread = corrected_spread<kRoot, kWithMean>;
  const std::string_view results = kWithMean ? "(Tensor, Tensor)" : "Tensor";
  const Traits traits = kWithMean ? kNoTraits : kOut;
  registry.add(
      "aten::{0}(Tensor self, bool unbiased=True) -> {1}", {name, results},
      [](const Tensor& self, bool unbiased) { return kSpread(self, {}, unbiased, false); });
  registry.add(
      "aten::{0}.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> {1}",
      {name, results},
      [](const Tensor& self, MaybeDims dims, bool unbiased, bool keepdim) {
        return kSpread(self, dims, unbiased, keepdim);
      },
      traits);
  registry.add(
      "aten::{0}.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, "
      "bool keepdim=False) -> {1}",
      {name, results}, kSpread, traits);
}

Tensor norm(const Tensor& self, MaybeNumber order, MaybeDims dims, bool keepdim, MaybeDType dtype) {
  return vector_norm(self, order.value_or(2).to_double(), dims.value_or(Ints()), keepdim, dtype);
}

Tensor renorm(const Tensor& self, const Scalar& order, int64_t dim, const Scalar& limit) {
  RL_CHECK(self.dim() >= 2 && order.to_double() > 0 && limit.to_double() >= 0,
           "renorm needs at least 2 dimensions, a positive p and a maxnorm that is not negative");
  Dims others;
  for (int64_t other = 0; other < self.dim(); ++other) {
    if (other != wrap_dim(dim, self.dim())) others.push_back(other);
  }
  const auto shrink = [&](Term x, Term length) {
    const Term factor = (limit / (length + 1e-7)).to(compute_dtype(x.dtype()));
    return select(length > limit, x * factor, x).to(x.dtype());
  };
  return prims::contiguous(
      prims::map(shrink, self, vector_norm(self, order.to_double(), others, true)));
}

void declare_norms(Registry& registry) {
  registry.add(
      "aten::norm.Scalar(Tensor self, Scalar p=2) -> Tensor",
      [](const Tensor& self, const Scalar& order) { return vector_norm(self, order.to_double()); },
      kOut);
  registry.add(
      "aten::norm.ScalarOpt_dim(Tensor self, Scalar? p, int[1] dim, bool keepdim=False) -> Tensor",
      [](const Tensor& self, MaybeNumber order, Ints dims, bool keepdim) {
        return norm(self, order, dims, keepdim, {});
      },
      kOut);
  registry.add(
      "aten::norm.ScalarOpt_dim_dtype(Tensor self, Scalar? p, int[1] dim, bool keepdim, *, "
      "ScalarType dtype) -> Tensor",
      norm, kOut);
  registry.add(
      "aten::norm.ScalarOpt_dtype(Tensor self, Scalar? p, *, ScalarType dtype) -> Tensor",
      [](const Tensor& self, MaybeNumber order, DType dtype) {
        return norm(self, order, {}, false, dtype);
      },
      kOut);
  registry.add(
      "aten::frobenius_norm.dim(Tensor self, int[1] dim, bool keepdim=False) -> Tensor",
      [](const Tensor& self, Ints dims, bool keepdim) {
        return vector_norm(self, 2, dims, keepdim);
      },
      kOut);
  registry.add(
      "aten::linalg_vector_norm(Tensor self, Scalar ord=2, int[1]? dim=None, "
      "bool keepdim=False, *, ScalarType? dtype=None) -> Tensor",
      norm, kOut);
  registry.add(
      "aten::dist(Tensor self, Tensor other, Scalar p=2) -> Tensor",
      [](const Tensor& self, const Tensor& other, const Scalar& order) {
        return vector_norm(sub(self, other), order.to_double());
      },
      kOut);
  registry.add("aten::renorm(Tensor self, Scalar p, int dim, Scalar maxnorm) -> Tensor", renorm,
               kKeepsRank | kInPlace | kOut);
}

}  // namespace

Pair var_mean(const Tensor& self, Ints dims, double correction, bool keepdim) {
  return spread_and_mean(self, dims, correction, keepdim, false);
}

Tensor vector_norm(const Tensor& self, double order, Ints dims, bool keepdim, MaybeDType dtype) {
  if (is_complex(self.dtype())) {
    const DType wanted = dtype.value_or(self.dtype());
    RL_CHECK(is_complex(wanted), "the norm of a complex tensor needs a complex dtype, not {}",
             to_string(wanted));
    return vector_norm(abs(convert_element_type(self, wanted)), order, dims, keepdim);
  }
  check_floating(self, "a norm");
  const DType wanted = dtype.value_or(self.dtype());
  RL_CHECK(is_floating(wanted), "a norm needs a floating point dtype, not {}", to_string(wanted));
  if (std::isinf(order)) {
    const Tensor lengths = convert_element_type(abs(self), wanted);
    return order > 0 ? amax(lengths, dims, keepdim) : amin(lengths, dims, keepdim);
  }
  const auto raise = [&](Term element) {
    const Term x = element.to(compute_dtype(wanted));
    if (order == 0) return not_equal(x, 0).to(x.dtype());
    if (order == 2) return x * x;
    if (order == 1) return abs(x);
    if (order == 3) return x * x * abs(x);
    if (order == 4) return x * x * (x * x);
    const Term power = apply(ScalarOp::kPow, abs(x), order);
    return order > 0 && order < 1 ? flat_at_zero(x, power) : power;
  };
  const auto take_root = [&](Term total) {
    if (order == 0 || order == 1) return total.to(wanted);
    const Term root = order == 2 ? sqrt(total) : apply(ScalarOp::kPow, total, 1 / order);
    return (order > 0 ? flat_at_zero(total, root) : root).to(wanted);
  };
  if ((order == 1 || order == 2) && compute_dtype(wanted) == compute_dtype(self.dtype()) &&
      prims::fused::has_moments(self)) {
    const ReducedDims reduced(self, dims, keepdim);
    return prims::map(take_root,
                      reduced.finish(prims::fused::power_sum(self, reduced.mask(), order == 2)));
  }
  return prims::map(take_root, sum(prims::map(raise, self), dims, keepdim));
}

void declare_statistics(Registry& registry) {
  add_spread<false, false>(registry, "var");
  add_spread<true, false>(registry, "std");
  add_spread<false, true>(registry, "var_mean");
  add_spread<true, true>(registry, "std_mean");
  declare_norms(registry);
}

}  // namespace rl::ops
