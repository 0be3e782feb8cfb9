#include "ops/nn/pooling.h"

#include <algorithm>
#include <limits>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/adjoints.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

void check_poolable(const Tensor& input) {
  RL_CHECK(!is_shell(input.dtype()), "pooling is not supported on {} tensors",
           to_string(input.dtype()));
}

namespace fused = prims::fused;
using prims::Reduction;
using prims::mixing::Blend;

/// What is pooled: sliding windows, or with no window, equal shares of the input.
class Pool {
 public:
  Pool(const Tensor& input, const Window& window, bool ceil_mode)
      : input_(input),
        window_(window),
        sizes_(pooled_sizes(input, window, ceil_mode)),
        first_dim_(input.dim() - static_cast<int64_t>(window.size())) {}
  Pool(const Tensor& input, Ints output_size, size_t rank);

  Tensor max() const;
  std::tuple<Tensor, Tensor> max_with_indices() const;
  /// For a window that is all padding, PyTorch names its first tap that is not before the input.
  Tensor with_empty_windows(const Tensor& indices) const;
  Tensor mean(bool counts_padding, std::optional<int64_t> divisor) const;

 private:
  /// For each output along a dimension, a row of positions, and whether each is one of its taps.
  struct Taps {
    Tensor positions;
    Tensor is_inside;
  };

  int64_t rank() const { return input_.dim() - first_dim_; }
  bool is_batched() const { return first_dim_ == 2; }
  bool is_channels_last() const;
  bool tiles_input() const;
  prims::MixedAxis axis(int64_t dim, bool counts_padding = false) const;
  Taps taps(int64_t dim) const;
  Tensor combine(Reduction reduction, const Scalar& neutral) const;
  Tensor divisors(bool counts_padding) const;
  Tensor places_of_maxima() const;
  Tensor by_kernel(fused::Pooling pooling) const;
  prims::mixing::Axes axes(Blend blend, bool counts_padding, int64_t divisor) const;
  Tensor mean_on_tape(bool counts_padding, std::optional<int64_t> divisor) const;
  Tensor by_mixing(Blend blend, bool counts_padding = false, int64_t divisor = 0) const;
  Dims result_strides() const;
  Tensor finish(const Tensor& result, DType dtype) const;

  const Tensor& input_;
  Window window_;
  Dims sizes_;
  int64_t first_dim_;
};

Scalar lowest(DType dtype) {
  if (is_floating(dtype)) return -std::numeric_limits<double>::infinity();
  return finite_range(dtype).first;
}

Term divide_by_count(Term sum, Term count) { return sum / count.to(sum.dtype()); }

Pool::Pool(const Tensor& input, Ints output_size, size_t rank)
    : input_(input), first_dim_(input.dim() - static_cast<int64_t>(rank)) {
  check_poolable(input);
  RL_CHECK(output_size.size() == rank, "expected an output size of {} values, but got {}", rank,
           to_string(output_size));
  const bool is_global = std::count(output_size.begin(), output_size.end(), 1) == int64_t(rank);
  if (!is_global || first_dim_ < 0) has_batch(input, rank, "adaptive_pool");
  RL_CHECK(element_count(input.sizes().last(rank)) > 0,
           "the pooled dimensions of {} must have a non-zero size", describe(input));
  sizes_.append(input.sizes().drop_back(rank));
  sizes_.append(output_size);
  element_count(sizes_);
}

bool Pool::is_channels_last() const {
  if (!is_batched()) return false;
  return suggested_format(rank() == 1 ? unsqueeze(input_, 2) : input_) != MemoryFormat::kContiguous;
}

/// Whether the windows are equal shares of the input.
bool Pool::tiles_input() const {
  for (size_t i = 0; i < window_.size(); ++i) {
    const WindowAxis& each = window_[i];
    const int64_t length = input_.sizes()[first_dim_ + i];
    if (each.padding != 0 || each.stride != each.size || length % each.size != 0) return false;
  }
  return true;
}

prims::MixedAxis Pool::axis(int64_t dim, bool counts_padding) const {
  prims::MixedAxis axis{prims::rule::Shares{}, input_.sizes()[dim], sizes_[dim]};
  if (!window_.empty()) {
    const auto [size, stride, padding, dilation] = window_[dim - first_dim_];
    axis.rule = prims::rule::Windows{size, stride, padding, dilation, counts_padding};
  }
  return axis;
}

Pool::Taps Pool::taps(int64_t dim) const {
  const Device device = input_.device();
  const prims::MixedAxis along = axis(dim);
  const int64_t step = along.step();
  int64_t longest = 1;
  const Tensor first =
      tabulate(sizes_[dim], device, [&](int64_t i) { return along.taps(i).first; });
  const Tensor count = tabulate(sizes_[dim], device, [&](int64_t i) {
    const int64_t covered = along.taps(i).count;
    longest = std::max(longest, covered);
    return covered;
  });
  const Tensor tap = prims::iota(longest, device);
  Tensor is_inside = prims::map([](Term k, Term n) { return k < n; }, tap, unsqueeze(count, 1));
  return {
      prims::map([&](Term inside, Term k, Term at) { return select(inside, at + k * step, at); },
                 is_inside, tap, unsqueeze(first, 1)),
      is_inside};
}

/// Sums and maxima are separable, so the dimensions take turns.
Tensor Pool::combine(Reduction reduction, const Scalar& neutral) const {
  Tensor result = input_;
  for (int64_t dim = first_dim_; dim < input_.dim(); ++dim) {
    const Taps rows = taps(dim);
    const Tensor covered =
        prims::map([&](Term x, Term inside) { return select(inside, x, x.constant(neutral)); },
                   take_along(result, dim, transpose(rows.positions, 0, 1)),
                   placed_at(transpose(rows.is_inside, 0, 1), dim, input_.dim() + 1));
    result = squeeze(prims::reduce(reduction, covered, dim_bits(dim, dim + 1)), dim);
  }
  return result;
}

Tensor Pool::divisors(bool counts_padding) const {
  Tensor product;
  for (int64_t dim = first_dim_; dim < input_.dim(); ++dim) {
    const prims::MixedAxis along = axis(dim, counts_padding);
    const auto count = [&](int64_t output) { return along.divisor(output); };
    const Tensor counts =
        placed_at(tabulate(sizes_[dim], input_.device(), count), dim, input_.dim());
    product = product.defined() ? prims::map([](Term a, Term b) { return a * b; }, product, counts)
                                : counts;
  }
  return product;
}

/// Undefined if the backend has no kernel for this pool.
Tensor Pool::by_kernel(fused::Pooling pooling) const {
  if (rank() > 2 || first_dim_ > 2 || element_count(sizes_) == 0) return {};
  Tensor image = widened(input_);
  if (!prims::offered(prims::Offer::kPool, {image})) return {};
  if (rank() == 1) image = unsqueeze(image, -2);
  while (image.dim() < 4) image = unsqueeze(image, 0);
  const Tensor result =
      fused::pool(pooling, image, window_.empty() ? fused::Window() : kernel_window(window_),
                  {rank() == 2 ? sizes_[first_dim_] : 1, sizes_.back()}, is_channels_last());
  return finish(input_.dim() == 4 ? result : view(result, sizes_), input_.dtype());
}

/// The same. Places have no gradient, so they are found for any input.
Tensor Pool::by_mixing(Blend blend, bool counts_padding, int64_t divisor) const {
  const Tensor image = blend == Blend::kArgMax ? prims::detached(input_) : input_;
  if (element_count(sizes_) == 0 || !prims::mixing::takes(image, blend)) return {};
  return prims::mixing::mix(image, axes(blend, counts_padding, divisor), sizes_, result_strides());
}

prims::mixing::Axes Pool::axes(Blend blend, bool counts_padding, int64_t divisor) const {
  prims::mixing::Axes all{blend, static_cast<uint8_t>(rank()), {}, divisor};
  for (int64_t i = 0; i < rank(); ++i) all.rules[i] = axis(first_dim_ + i, counts_padding).rule;
  return all;
}

/// By the kernel, for an input that needs a gradient. Undefined if there is none.
Tensor Pool::mean_on_tape(bool counts_padding, std::optional<int64_t> divisor) const {
  const Tensor image = prims::detached(input_);
  if (element_count(sizes_) == 0 || !prims::mixing::takes(image, Blend::kMean)) return {};
  const prims::mixing::Axes means = axes(Blend::kMean, counts_padding, divisor.value_or(0));
  const auto rule = [means, own = Dims(input_.sizes()),
                     channels_last = rank() < 3 && is_channels_last()](const Tensor& gradient,
                                                                       size_t, Span<Tensor> saved) {
    const Tensor shares = prims::map(divide_by_count, widened(gradient), saved[0]);
    return prims::convert_element_type(spread_back(shares, means, own, channels_last),
                                       gradient.dtype());
  };
  return prims::with_derivative(
      prims::mixing::mix(image, means, sizes_, result_strides()), {input_},
      {rule, {divisor ? prims::wrap_number(*divisor) : divisors(counts_padding)}});
}

Dims Pool::result_strides() const { return dense_strides(sizes_, is_channels_last()); }

Tensor Pool::finish(const Tensor& result, DType dtype) const {
  return finished(result, dtype, result_strides());
}

Tensor Pool::max() const {
  // A gradient goes to one of several equal maxima, and is not shared among them.
  if (prims::needs_history({input_})) return std::get<0>(max_with_indices());
  if (Tensor result = by_kernel(fused::Pooling::kMax); result.defined()) return result;
  if (Tensor result = by_mixing(Blend::kMax); result.defined()) return result;
  return finish(combine(Reduction::kMax, lowest(input_.dtype())), input_.dtype());
}

/// The place of each window's last NaN, or else of its first maximum.
Tensor Pool::places_of_maxima() const {
  if (Tensor places = by_mixing(Blend::kArgMax); places.defined()) return places;
  // The windows are [outputs[0], taps[0], outputs[1], taps[1], ...].
  const int64_t spread = 2 * rank();
  Tensor positions = prims::full({}, 0, DType::kInt64, input_.device());
  uint64_t tap_dims = 0;
  for (int64_t i = 0; i < rank(); ++i) {
    const int64_t length = input_.sizes()[first_dim_ + i];
    positions = prims::map([&](Term outer, Term inner) { return outer * length + inner; },
                           positions, placed_at(taps(first_dim_ + i).positions, 2 * i, spread));
    tap_dims |= uint64_t{1} << (first_dim_ + 2 * i + 1);
  }
  const Tensor windows = take_along(flatten(input_, first_dim_), first_dim_, positions);
  const auto rank_of = [](Term x, Term largest, Term at) {
    const Term never = at.constant(std::numeric_limits<int64_t>::max());
    return select(is_nan(x), ~at, select(equal(x, largest), at, never));
  };
  const Tensor ranks =
      prims::map(rank_of, windows, prims::reduce(Reduction::kMax, windows, tap_dims), positions);
  return view(prims::map([](Term best) { return select(best < 0, ~best, best); },
                         prims::reduce(Reduction::kMin, ranks, tap_dims)),
              sizes_);
}

std::tuple<Tensor, Tensor> Pool::max_with_indices() const {
  const Tensor indices = finish(places_of_maxima(), DType::kInt64);
  // Apart, so that a plan drops the one that nothing reads.
  if (Tensor values = by_mixing(Blend::kMax); values.defined()) return {values, indices};
  const bool is_dilated = std::any_of(window_.begin(), window_.end(),
                                      [](const WindowAxis& axis) { return axis.dilation > 1; });
  if (const Tensor image = prims::detached(input_);
      !is_dilated && indices.numel() > 0 && prims::mixing::takes(image, Blend::kMax)) {
    const auto rule = [rank = rank(), own = Dims(input_.sizes()),
                       channels_last = is_channels_last() && (rank() < 3 || !window_.empty())](
                          const Tensor& gradient, size_t, Span<Tensor> saved) {
      return spread_to_places(gradient, saved[0], rank, own, channels_last);
    };
    const Tensor maxima =
        prims::mixing::mix(image, axes(Blend::kMax, false, 0), sizes_, result_strides());
    return {prims::with_derivative(maxima, {input_}, {rule, {indices}}), indices};
  }
  Tensor values =
      view(gather(flatten(input_, first_dim_), first_dim_, flatten(indices, first_dim_)), sizes_);
  if (is_dilated) {
    // A dilated window can straddle the whole input.
    const auto unless_empty = [&](Term x, Term count) {
      return select(count > 0, x, x.constant(lowest(input_.dtype())));
    };
    values = prims::map(unless_empty, values, divisors(false));
  }
  return {finish(values, input_.dtype()), indices};
}

Tensor Pool::with_empty_windows(const Tensor& indices) const {
  bool may_straddle = false;
  for (int64_t i = 0; i < rank(); ++i)
    may_straddle |= window_[i].dilation > input_.size(first_dim_ + i);
  if (!may_straddle || indices.numel() == 0) return indices;
  Tensor places = prims::full({}, 0, DType::kInt64, input_.device());
  for (int64_t dim = first_dim_; dim < input_.dim(); ++dim) {
    const WindowAxis& along = window_[dim - first_dim_];
    const auto first_tap = [&](int64_t output) {
      const int64_t start = output * along.stride - along.padding;
      return start < 0 ? along.dilation - 1 - (-start - 1) % along.dilation : start;
    };
    places =
        prims::map([&](Term outer, Term inner) { return outer * input_.size(dim) + inner; }, places,
                   placed_at(tabulate(sizes_[dim], input_.device(), first_tap), dim, input_.dim()));
  }
  const auto choose = [](Term index, Term count, Term place) {
    return select(count > 0, index, place);
  };
  return finish(prims::map(choose, indices, divisors(false), places), DType::kInt64);
}

Tensor Pool::mean(bool counts_padding, std::optional<int64_t> divisor) const {
  RL_CHECK(divisor != 0, "the divisor must not be zero");
  if (prims::needs_history({input_})) {
    if (Tensor result = mean_on_tape(counts_padding, divisor); result.defined()) return result;
  }
  if (!divisor && tiles_input()) {
    if (Tensor result = by_kernel(fused::Pooling::kAdaptiveMean); result.defined()) return result;
  }
  if (Tensor result = by_mixing(Blend::kMean, counts_padding, divisor.value_or(0));
      result.defined())
    return result;
  const Tensor counts = divisor ? prims::wrap_number(*divisor) : divisors(counts_padding);
  return finish(prims::map(divide_by_count, combine(Reduction::kSum, 0), counts), input_.dtype());
}

template <size_t kRank>
Tensor max_pool(const Tensor& input, Ints size, Ints stride, Ints padding, Ints dilation,
                bool ceil_mode) {
  const Tensor result =
      Pool(input, pooling_window(kRank, size, stride, padding, dilation), ceil_mode).max();
  return kRank == 1 ? finished(result, input.dtype()) : result;
}

template <size_t kRank>
std::tuple<Tensor, Tensor> max_pool_with_indices(const Tensor& input, Ints size, Ints stride,
                                                 Ints padding, Ints dilation, bool ceil_mode) {
  const Pool pool(input, pooling_window(kRank, size, stride, padding, dilation), ceil_mode);
  const auto [values, indices] = pool.max_with_indices();
  return {values, pool.with_empty_windows(indices)};
}

template <size_t kRank>
Tensor avg_pool(const Tensor& input, Ints size, Ints stride, Ints padding, bool ceil_mode,
                bool count_include_pad, std::optional<int64_t> divisor) {
  const Tensor result = Pool(input, pooling_window(kRank, size, stride, padding, {1}), ceil_mode)
                            .mean(count_include_pad, divisor);
  return kRank == 3 ? finished(result, input.dtype()) : result;
}

Tensor avg_pool1d(const Tensor& input, Ints size, Ints stride, Ints padding, bool ceil_mode,
                  bool count_include_pad) {
  return avg_pool<1>(input, size, stride, padding, ceil_mode, count_include_pad, {});
}

template <size_t kRank>
Tensor adaptive_avg_pool(const Tensor& input, Ints output_size) {
  if (input.numel() > 0) check_floating(input, "adaptive_avg_pool");
  const bool is_global = std::ranges::count(output_size, 1) == kRank && output_size.size() == kRank;
  if (is_global && input.dim() > int64_t{kRank} && element_count(input.sizes().last(kRank)) == 0) {
    return mean(input, Ints({-1, -2, -3}).first(kRank), true);
  }
  const Tensor result = Pool(input, output_size, kRank).mean(false, {});
  return kRank == 3 ? finished(result, input.dtype()) : result;
}

template <size_t kRank>
std::tuple<Tensor, Tensor> adaptive_max_pool(const Tensor& input, Ints output_size) {
  has_batch(input, kRank, "adaptive_max_pool");
  const auto [values, indices] = Pool(input, output_size, kRank).max_with_indices();
  if (kRank < 3) return {values, indices};
  return {finished(values, input.dtype()), finished(indices, DType::kInt64)};
}

#define RL_WINDOW "(Tensor self, int[{0}] kernel_size, int[{0}] stride=[], int[{0}] padding=0, "
#define RL_MAX_WINDOW RL_WINDOW "int[{0}] dilation=1, bool ceil_mode=False)"

constexpr Traits kOfSameFormat = kKeepsRank | kFollowsFormat;

template <size_t kRank>
void add_pools(Registry& registry) {
  const std::string rank = std::to_string(kRank);
  registry.add("aten::max_pool{0}d" RL_MAX_WINDOW " -> Tensor", {rank}, max_pool<kRank>,
               kOfSameFormat);
  registry.add("aten::max_pool{0}d_with_indices" RL_MAX_WINDOW " -> (Tensor out, Tensor indices)",
               {rank}, max_pool_with_indices<kRank>, kKeepsRank | kOut);
  registry.add("aten::adaptive_avg_pool{0}d(Tensor self, int[{0}] output_size) -> Tensor", {rank},
               adaptive_avg_pool<kRank>, kOfSameFormat | kOut);
  registry.add(
      "aten::adaptive_max_pool{0}d(Tensor self, int[{0}] output_size) -> "
      "(Tensor out, Tensor indices)",
      {rank}, adaptive_max_pool<kRank>, kKeepsRank | kOut);
}

}  // namespace

Window pooling_window(size_t rank, Ints size, Ints stride, Ints padding, Ints dilation) {
  Window window = make_window(rank, size, stride.empty() ? size : stride, padding, dilation);
  for (const WindowAxis& axis : window) {
    RL_CHECK(axis.padding <= axis.size / 2,
             "the padding {} should be at most half of the kernel size {}", axis.padding,
             axis.size);
  }
  return window;
}

Dims pooled_sizes(const Tensor& input, const Window& window, bool ceil_mode) {
  check_poolable(input);
  const bool is_batched = has_batch(input, window.size(), "pool");
  RL_CHECK(element_count(input.sizes().drop_front(is_batched)) > 0,
           "only the batch of a pooled input may be empty, but got {}", describe(input));
  Dims sizes(input.sizes().drop_back(window.size()));
  for (const WindowAxis& axis : window) {
    const int64_t length = input.sizes()[sizes.size()];
    int64_t places = axis.places(ceil_mode ? checked_add(length, axis.stride - 1) : length);
    // The last window must begin before the padding at the end does.
    if (ceil_mode && (places - 1) * axis.stride >= length + axis.padding) --places;
    sizes.push_back(places);
  }
  return sizes;
}

void declare_pooling(Registry& registry) {
  add_pools<1>(registry);
  add_pools<2>(registry);
  add_pools<3>(registry);
  constexpr std::string_view kAverage =
      "aten::avg_pool{0}d" RL_WINDOW
      "bool ceil_mode=False, bool count_include_pad=True{1}) -> Tensor";
  constexpr std::string_view kDivisor = ", int? divisor_override=None";
  registry.add(kAverage, {"1", ""}, avg_pool1d, kKeepsRank);
  registry.add(kAverage, {"2", kDivisor}, avg_pool<2>, kOfSameFormat | kOut);
  registry.add(kAverage, {"3", kDivisor}, avg_pool<3>, kKeepsRank | kOut);
}

}  // namespace rl::ops::nn
