#include "base/checked.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "ops/nn/window.h"

// Max pooling whose windows are spread at random (Graham, "Fractional Max-Pooling").
namespace rl::ops::nn {
namespace {

/// Where each of `count` windows begins, from a sample in [0, 1) for each plane: [N, C, count].
Tensor window_starts(const Tensor& samples, int64_t last_start, int64_t count) {
  const DType dtype = samples.dtype();
  const auto start = [&](Term sample, Term index) {
    // Each step is rounded to the input's dtype, as that decides where a window falls.
    const auto rounded = [&](int64_t whole) { return sample.constant(whole).to(dtype); };
    const Term step = (rounded(last_start) / rounded(std::max<int64_t>(count - 1, 1))).to(dtype);
    const auto reached = [&](Term position) {
      return (position * step).to(dtype).to(DType::kInt64);
    };
    const Term spread = reached((index.to(dtype) + sample).to(dtype)) - reached(sample);
    return select(index < count - 1, minimum(maximum(spread, 0), last_start),
                  index.constant(last_start));
  };
  return prims::map(start, samples, prims::iota(count, samples.device()));
}

template <int64_t kRank>
Selection fractional_max_pool(const Tensor& input, Ints kernel, Ints output,
                              const Tensor& samples) {
  check_floating(input, "fractional_max_pool");
  check_same_dtype(input, samples, "the random samples");
  const bool is_batched = has_batch(input, kRank, "fractional_max_pool");
  const Tensor planes = flatten(is_batched ? input : unsqueeze(input, 0), 2);
  RL_CHECK(samples.dim() == 3 && samples.size(0) >= planes.size(0) &&
               samples.size(1) == planes.size(1) && samples.size(2) == kRank,
           "fractional_max_pool needs {} samples for each plane of {}, but got {}", kRank,
           describe(input), describe(samples));
  // The positions are [N, C, outputs..., taps...].
  Tensor positions = prims::full({}, 0, DType::kInt64, input.device());
  for (int64_t i = 0; i < kRank; ++i) {
    const int64_t length = input.size(i - kRank);
    const int64_t size = for_axis(kernel, i, kRank, "kernel_size");
    const int64_t count = for_axis(output, i, kRank, "output_size");
    RL_CHECK(size > 0 && count > 0 && checked_add(size, count) - 1 <= length,
             "{} windows of size {} do not fit in a dimension of size {}", count, size, length);
    // In two dimensions the first sample is the width's.
    const Tensor sample =
        narrow(narrow(samples, 0, 0, planes.size(0)), 2, kRank == 2 ? 1 - i : i, 1);
    Dims sizes(2 + 2 * kRank, 1);
    std::tie(sizes[0], sizes[1], sizes[2 + i]) = std::tuple(planes.size(0), planes.size(1), count);
    positions = prims::map(
        [length](Term outer, Term start, Term tap) { return outer * length + start + tap; },
        positions, reshape(window_starts(sample, length - size, count), sizes),
        along_dim(prims::iota(size, input.device()), 2 + kRank + i, 2 + 2 * kRank));
  }
  const Tensor windows = flatten(positions, 2 + kRank);
  const Tensor values = view(gather(planes, 2, flatten(windows, 2)), windows.sizes());
  const Tensor best = argmax(values, -1, true);
  const auto pick = [&](const Tensor& from) {
    const Tensor picked = squeeze(gather(from, -1, best), -1);
    return is_batched ? picked : squeeze(picked, 0);
  };
  return {pick(values), pick(windows)};
}

}  // namespace

void declare_fractional_pooling(Registry& registry) {
  constexpr std::string_view kPattern =
      "aten::fractional_max_pool{0}d(Tensor self, int[{0}] kernel_size, int[{0}] output_size, "
      "Tensor random_samples) -> (Tensor output, Tensor indices)";
  registry.add(kPattern, {"2"}, fractional_max_pool<2>, kKeepsRank | kOut);
  registry.add(kPattern, {"3"}, fractional_max_pool<3>, kKeepsRank | kOut);
}

}  // namespace rl::ops::nn
