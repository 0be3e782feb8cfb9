#include "ops/nn/softmax.h"

#include <limits>

#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/fused.h"
#include "prims/memory.h"
#include "prims/normalization.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

namespace fused = prims::fused;
using prims::Reduction;

Tensor composed_softmax(const Tensor& input, int64_t dim, bool logarithm) {
  if (input.numel() == 0) return prims::clone(input);
  const uint64_t dims = dim_bits(dim, dim + 1);
  const Tensor largest = prims::reduce(Reduction::kMax, input, dims);
  const Tensor powers = prims::map([](Term x, Term top) { return exp(x - top); }, input, largest);
  const Tensor total = prims::reduce(Reduction::kSum, powers, dims);
  if (!logarithm)
    return prims::map([](Term power, Term sum) { return power / sum; }, powers, total);
  return prims::map([](Term x, Term top, Term log_sum) { return x - top - log_sum; }, input,
                    largest, prims::map([](Term sum) { return log(sum); }, total));
}

Tensor softmax_gradient(const Tensor& gradient, const Tensor& result, int64_t dim, bool logarithm) {
  dim = wrap_dim(dim, result.dim());
  const uint64_t dims = result.dim() > 0 ? dim_bits(dim, dim + 1) : 0;
  const Tensor terms =
      logarithm ? gradient : prims::map([](Term g, Term y) { return g * y; }, gradient, result);
  const auto formula = [&](Term g, Term y, Term total) {
    return (logarithm ? g - exp(y) * total : y * (g - total)).to(g.dtype());
  };
  return prims::map(formula, gradient, result, prims::reduce(Reduction::kSum, terms, dims));
}

/// As in PyTorch it reads the result alone, so a program may write to the input.
prims::Derivative softmax_derivative(const Tensor& result, int64_t dim, bool logarithm) {
  const auto rule = [=](const Tensor& gradient, size_t, Span<Tensor> saved) {
    return softmax_gradient(gradient, saved[0], dim, logarithm);
  };
  return {rule, {result}, true};
}

/// Whether the kernel can give each line a lane, and that is better than turning lines into rows.
bool suits_columns(const Tensor& input, int64_t dim) {
  if (!prims::offered(prims::Offer::kMoments, {input})) return false;
  const int64_t inner = element_count(input.sizes().drop_front(dim + 1));
  return input.strides()[dim] != 1 && (inner >= 8 || input.size(dim) < 8 * inner);
}

Tensor softmax_or_log(const Tensor& given, int64_t dim, std::optional<DType> dtype,
                      bool logarithm) {
  const Tensor input = dtype ? prims::convert_element_type(given, *dtype) : given;
  if (input.numel() > 0) check_floating(input, logarithm ? "log_softmax" : "softmax");
  dim = wrap_dim(dim, input.dim());
  if (prims::needs_history({input})) {
    const Tensor result = softmax_or_log(prims::detached(input), dim, {}, logarithm);
    return prims::with_derivative(result, {input}, softmax_derivative(result, dim, logarithm));
  }
  const Tensor wide = widened(input);
  if (input.dim() == 0 || !prims::offered(prims::Offer::kSoftmax, {wide})) {
    return finished(composed_softmax(wide, dim, logarithm), input.dtype());
  }
  if (dim == input.dim() - 1 || suits_columns(wide, dim))
    return finished(fused::softmax(wide, logarithm, dim), input.dtype());
  const Tensor result = fused::softmax(transpose(wide, dim, -1), logarithm);
  return finished(transpose(result, dim, -1), input.dtype());
}

template <bool kLogarithm>
Tensor softmax_to_float(const Tensor& input, int64_t dim, bool half_to_float) {
  return softmax_or_log(half_to_float ? widened(input) : input, dim, {}, kLogarithm);
}

}  // namespace

Tensor softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return softmax_or_log(input, dim, dtype, false);
}

Tensor log_softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  return softmax_or_log(input, dim, dtype, true);
}

Tensor safe_softmax(const Tensor& input, int64_t dim, std::optional<DType> dtype) {
  Tensor result = softmax(input, dim, dtype);
  if (input.numel() == 0 || !is_floating(input.dtype())) return result;
  dim = wrap_dim(dim, input.dim());
  const auto unless_masked = [](Term share, Term top) {
    const Term is_masked = equal(top, -std::numeric_limits<double>::infinity());
    return select(is_masked, share.constant(0), share).to(share.dtype());
  };
  return prims::map(unless_masked, result,
                    prims::reduce(Reduction::kMax, input, dim_bits(dim, dim + 1)));
}

void declare_softmax(Registry& registry) {
  registry.add("aten::softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor", softmax,
               kKeepsRank | kOut);
  registry.add("aten::log_softmax.int(Tensor self, int dim, ScalarType? dtype=None) -> Tensor",
               log_softmax, kKeepsRank | kOut);
  registry.add("aten::special_softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor",
               softmax, kKeepsRank);
  registry.add(
      "aten::special_log_softmax(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor",
      log_softmax, kKeepsRank);
  registry.add("aten::_safe_softmax(Tensor self, int dim, ScalarType? dtype=None) -> Tensor",
               safe_softmax, kKeepsRank);
  registry.add("aten::_softmax(Tensor self, int dim, bool half_to_float) -> Tensor",
               softmax_to_float<false>, kKeepsRank | kOut);
  registry.add("aten::_log_softmax(Tensor self, int dim, bool half_to_float) -> Tensor",
               softmax_to_float<true>, kKeepsRank | kOut);
}

}  // namespace rl::ops::nn
