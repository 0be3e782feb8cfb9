#include "ops/nn/adjoints.h"

#include <algorithm>
#include <numeric>

#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/indexing.h"
#include "prims/signs.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

/// For each input along an axis, the outputs that read it: a sparse matrix on the host.
class Readers {
 public:
  explicit Readers(const prims::MixedAxis& axis) : axis_(axis), starts_(axis.from + 1, 0) {
    for_each_tap([&](int64_t input, int64_t, double) { ++starts_[input + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    outputs_.resize(starts_.back());
    weights_.resize(starts_.back());
    PooledVector<int64_t> next = starts_;
    for_each_tap([&](int64_t input, int64_t output, double weight) {
      outputs_[next[input]] = output;
      weights_[next[input]++] = weight;
    });
  }

  /// A rule whose taps are just these readers, if a plain sum will do.
  std::optional<prims::AxisRule> as_rule() const {
    if (std::any_of(weights_.begin(), weights_.end(), [](double w) { return w != 1; })) return {};
    prims::AxisRule rule = prims::rule::Shares{};
    const auto* windows = std::get_if<prims::rule::Windows>(&axis_.rule);
    if (windows != nullptr && windows->stride == 1)
      rule = prims::rule::Windows{windows->size, 1, windows->size - 1 - windows->padding, 1};
    const prims::MixedAxis back{rule, axis_.to, axis_.from};
    for (int64_t i = 0; i < axis_.from; ++i) {
      const auto [first, count] = back.taps(i);
      if (count == 0 || count != starts_[i + 1] - starts_[i] || first != outputs_[starts_[i]] ||
          first + count - 1 != outputs_[starts_[i + 1] - 1])
        return {};
    }
    return rule;
  }

  /// From [blocks, outputs, width] to [blocks, inputs, width].
  Tensor sum_rows(const Tensor& rows) const {
    const int64_t blocks = rows.size(0);
    const int64_t width = rows.size(2);
    // Short rows would leave vectors empty.
    if (blocks > 1 && width < 16) {
      const Tensor sums = sum_rows(reshape(transpose(rows, 0, 1), {1, axis_.to, blocks * width}));
      return transpose(view(sums, {axis_.from, blocks, width}), 0, 1);
    }
    const auto in_each_block = [&](Ints places, int64_t step) {
      return flatten(prims::map([&](Term block, Term at) { return block * step + at; },
                                unsqueeze(prims::iota(blocks, kCpu), 1), prims::from_ints(places)));
    };
    const int64_t taps = starts_.back();
    const Tensor weights = prims::empty({taps}, DType::kFloat64, kCpu);
    std::copy(weights_.begin(), weights_.end(), weights.data<double>());
    using prims::mixing::Bags;
    const Tensor sums = prims::mixing::bag(
        view(prims::contiguous(rows), {blocks * axis_.to, width}),
        in_each_block(outputs_, axis_.to), in_each_block(Ints(starts_).drop_back(1), taps),
        flatten(finished(expand(weights, {blocks, taps}), rows.dtype())),
        {Bags::kSum, Bags::kValues, blocks * axis_.from, -1});
    return view(sums, {blocks, axis_.from, width});
  }

 private:
  void for_each_tap(FunctionRef<void(int64_t input, int64_t output, double weight)> visit) const {
    prims::TapWeights weights;
    for (int64_t output = 0; output < axis_.to; ++output) {
      const auto [first, count] = axis_.taps(output, weights);
      for (int64_t k = 0; k < count; ++k)
        visit(first + k * axis_.step(), output, weights.empty() ? 1 : weights[k]);
    }
  }

  prims::MixedAxis axis_;
  PooledVector<int64_t> starts_;
  PooledVector<int64_t> outputs_;
  PooledVector<double> weights_;
};

/// The first axis has the longest rows, so it takes its turn while the tensor is largest.
Tensor spread_by_turns(const Tensor& gradient, Span<Readers> readers, Ints sizes,
                       bool channels_last) {
  const int64_t rank = std::ssize(readers);
  const int64_t first = gradient.dim() - rank;
  const bool grows = element_count(sizes) > gradient.numel();
  Tensor result = channels_last ? movedim(gradient, 1, -1) : gradient;
  for (int64_t turn = 0; turn < rank; ++turn) {
    const int64_t axis = grows ? rank - 1 - turn : turn;
    const int64_t dim = first + axis - (channels_last ? 1 : 0);
    Dims next(result.sizes());
    next[dim] = sizes[first + axis];
    const int64_t blocks = element_count(result.sizes().first(dim));
    result = reshape(readers[axis].sum_rows(reshape(result, {blocks, result.size(dim), -1})), next);
  }
  return channels_last ? movedim(result, -1, 1) : result;
}

Tensor spread_plainly(const Tensor& gradient, const prims::mixing::Axes& axes, Ints sizes,
                      bool channels_last) {
  const Dims strides = dense_strides(sizes, channels_last);
  prims::mixing::Axes sums{prims::mixing::Blend::kMean, axes.rank, {}, 1};
  if (!gradient.has_data()) return prims::mixing::mix(gradient, sums, sizes, strides);
  PooledVector<Readers> readers;
  bool has_rules = true;
  for (int64_t i = 0; i < axes.rank; ++i) {
    const int64_t dim = gradient.dim() - axes.rank + i;
    readers.emplace_back(prims::MixedAxis{axes.rules[i], sizes[dim], gradient.size(dim)});
    const std::optional<prims::AxisRule> rule = readers.back().as_rule();
    has_rules &= rule.has_value();
    if (rule) sums.rules[i] = *rule;
  }
  if (has_rules) return prims::mixing::mix(gradient, sums, sizes, strides);
  return finished(spread_by_turns(widened(gradient), readers, sizes, channels_last),
                  gradient.dtype(), strides);
}

Tensor plain_values(const Tensor& tensor) {
  const Tensor values = prims::detached(tensor);
  return values.signs() == 0 ? values : prims::resolved(values);
}

/// The adjoint of `spread_back`, for derivatives of higher order.
Tensor mix_again(const Tensor& image, prims::mixing::Axes axes, Ints sizes) {
  if (axes.blend == prims::mixing::Blend::kMean) axes.divisor = 1;
  const auto rule = [axes, own = Dims(image.sizes())](const Tensor& gradient, size_t,
                                                      Span<Tensor>) {
    return spread_back(gradient, axes, own, false);
  };
  return prims::with_derivative(
      prims::mixing::mix(plain_values(image), axes, sizes, contiguous_strides(sizes)), {image},
      {rule});
}

}  // namespace

Tensor spread_back(const Tensor& gradient, const prims::mixing::Axes& axes, Ints sizes,
                   bool channels_last) {
  const auto rule = [axes, own = Dims(gradient.sizes())](const Tensor& image, size_t,
                                                         Span<Tensor>) {
    return mix_again(image, axes, own);
  };
  return prims::with_derivative(spread_plainly(plain_values(gradient), axes, sizes, channels_last),
                                {gradient}, {rule});
}

Tensor spread_to_places(const Tensor& gradient, const Tensor& places, int64_t rank, Ints sizes,
                        bool channels_last) {
  const Tensor shares = widened(gradient);
  const Tensor totals = prims::empty_strided(sizes, dense_strides(sizes, channels_last),
                                             shares.dtype(), shares.device());
  prims::fill(totals, 0);
  const int64_t first = totals.dim() - rank;
  SmallVector<prims::Selector, 3> selectors;
  for (int64_t dim = 0; dim < first; ++dim) selectors.push_back(prims::Selector::along(dim));
  selectors.push_back(prims::Selector::by(flatten(places, first)));
  prims::scatter_into(flatten(totals, first), selectors, prims::NegativeIndices::kRefuse,
                      flatten(shares, first), prims::Combine::kAdd);
  return prims::convert_element_type(totals, gradient.dtype());
}

}  // namespace rl::ops::nn
