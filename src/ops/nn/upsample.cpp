#include "base/text.h"
#include "ops/nn/adjoints.h"
#include "ops/nn/families.h"
#include "ops/nn/resampling.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

using prims::Filter;
using Scales = Span<std::optional<double>>;

/// PyTorch has a second nearest kernel, which disregards the scale where a size stays or doubles.
bool has_nearest_shortcuts(const Tensor& input, Ints output_size) {
  if (output_size.size() == 1) return false;
  if (is_channels_last(input) && input.size(1) > 3) return true;
  return output_size.size() == 2 && output_size[0] <= 128 - output_size[1];
}

/// Nothing for a dimension that stays as it is.
std::optional<prims::rule::Resampling> resampling_of(const Tensor& input, Filter filter,
                                                     Ints output_size, bool align_corners,
                                                     size_t axis, std::optional<double> scale) {
  const int64_t from = input.sizes()[2 + axis];
  const int64_t to = output_size[axis];
  if (filter == Filter::kNearest && has_nearest_shortcuts(input, output_size) &&
      (to == from || to - from == from))
    scale = {};
  const bool is_bytes = input.dtype() == DType::kUInt8;
  // The zero weights of a cubic filter spread what is not finite to its neighbours.
  const bool always_acts =
      is_nearest(filter) ? scale.has_value() : filter == Filter::kCubic && !is_bytes;
  if (from == to && !always_acts) return {};
  const bool is_precise = input.dtype() == DType::kFloat64 || (is_bytes && !is_nearest(filter));
  return {{filter, align_corners, is_precise, scale.value_or(0)}};
}

/// Whether the input's gradient has the format of the result's, and is not always contiguous.
bool passes_format_back(Filter filter, size_t rank) {
  if (rank == 3) return filter == Filter::kLinear;
  return rank == 2 &&
         (is_nearest(filter) || filter == Filter::kLinear || filter == Filter::kLinearAntialiased);
}

/// The last dimensions by their rules, of which one at least is a Resampling.
Tensor resize(const Tensor& input, Filter filter, const prims::mixing::Axes& axes, Ints output_size,
              MemoryFormat format) {
  Dims sizes(input.sizes().first(2));
  sizes.append(output_size);
  const Dims strides = strides_for(sizes, format);
  if (prims::mixing::takes(input, axes.blend))
    return prims::mixing::mix(input, axes, sizes, strides);
  if (const Tensor image = prims::detached(input); prims::mixing::takes(image, axes.blend)) {
    const auto rule = [=, own = Dims(input.sizes())](const Tensor& gradient, size_t, Span<Tensor>) {
      return spread_back(gradient, axes, own,
                         passes_format_back(filter, axes.rank) &&
                             suggested_format(gradient) != MemoryFormat::kContiguous);
    };
    return prims::with_derivative(prims::mixing::mix(image, axes, sizes, strides), {input}, {rule});
  }
  Tensor result = input;
  for (int64_t i = axes.rank; i-- > 0;) {
    if (std::holds_alternative<prims::rule::Resampling>(axes.rules[i]))
      result = resample(result, 2 + i, {axes.rules[i], input.size(2 + i), output_size[i]});
  }
  return finished(result, input.dtype(), strides);
}

/// Where a size stays, PyTorch's second tap is the same element with a weight of zero.
Tensor with_infinities_as_nan(const Tensor& input, MemoryFormat format) {
  return finished(prims::map([](Term x) { return (x + x * 0).to(x.dtype()); }, input),
                  input.dtype(), format);
}

Tensor upsample(const Tensor& input, Filter filter, Ints output_size, bool align_corners,
                Scales scales) {
  const size_t rank = scales.size();
  RL_CHECK(
      output_size.size() == rank && input.sizes().size() == rank + 2,
      "upsampling in {} dimension(s) needs a {}D input and {} output size(s), but got {} and {}",
      rank, rank + 2, rank, describe(input), to_string(output_size));
  RL_CHECK(element_count(input.sizes().drop_front(1)) > 0 && element_count(output_size) > 0,
           "input and output sizes must be greater than 0, but are {} and {}",
           to_string(input.sizes()), to_string(output_size));
  if (input.dtype() != DType::kUInt8 || (!is_nearest(filter) && rank != 2))
    check_floating(input, "upsampling");
  using prims::mixing::Blend;
  prims::mixing::Axes axes{is_nearest(filter) ? Blend::kCopy : Blend::kWeighted,
                           static_cast<uint8_t>(rank)};
  size_t changes = 0;
  for (size_t i = 0; i < rank; ++i) {
    if (const auto rule = resampling_of(input, filter, output_size, align_corners, i, scales[i])) {
      axes.rules[i] = *rule;
      ++changes;
    }
  }
  const MemoryFormat format = suggested_format(input);
  if (filter == Filter::kLinear && changes < rank && is_floating(input.dtype())) {
    const Tensor kept = with_infinities_as_nan(input, format);
    return changes > 0 ? resize(kept, filter, axes, output_size, format) : kept;
  }
  return changes > 0 ? resize(input, filter, axes, output_size, format)
                     : prims::clone(input, format);
}

/// The `.vec` overloads, which take either sizes or scale factors.
Tensor upsample_either(const Tensor& input, Filter filter, size_t rank,
                       std::optional<Ints> output_size, bool align_corners,
                       std::optional<Span<double>> factors) {
  RL_CHECK(output_size.has_value() != factors.has_value(),
           "give exactly one of output_size and scale_factors");
  SmallVector<std::optional<double>, 3> scales(rank);
  if (output_size) return upsample(input, filter, *output_size, align_corners, scales);
  RL_CHECK(factors->size() == rank && input.sizes().size() == rank + 2,
           "upsampling in {} dimension(s) needs a {}D input and {} scale factor(s)", rank, rank + 2,
           rank);
  Dims sizes;
  for (size_t i = 0; i < rank; ++i) {
    scales[i] = (*factors)[i];
    sizes.push_back(Scalar(static_cast<double>(input.sizes()[2 + i]) * (*factors)[i]).to_int());
  }
  return upsample(input, filter, sizes, align_corners, scales);
}

using Scale = std::optional<double>;
using Factors = std::optional<Span<double>>;

/// `Scales` has a `Scale` for each spatial dimension.
template <Filter kFilter, typename... Scales>
void add_upsample(Registry& registry, std::string_view name) {
  constexpr size_t kRank = sizeof...(Scales);
  constexpr std::string_view kScales[] = {
      "float? scales=None", "float? scales_h=None, float? scales_w=None",
      "float? scales_d=None, float? scales_h=None, float? scales_w=None"};
  const auto add_both = [&](std::string_view alignment, auto of_scales, auto of_factors) {
    registry.add("aten::{0}(Tensor self, int[{1}] output_size, {2}{3}) -> Tensor",
                 {name, std::to_string(kRank), alignment, kScales[kRank - 1]}, of_scales,
                 kKeepsRank | kOut);
    registry.add(
        "aten::{0}.vec(Tensor input, int[]? output_size, {1}float[]? scale_factors) -> Tensor",
        {name, alignment}, of_factors, kKeepsRank);
  };
  if constexpr (kFilter == Filter::kNearest || kFilter == Filter::kNearestExact) {
    add_both(
        "",
        [](const Tensor& input, Ints size, Scales... scales) {
          return upsample(input, kFilter, size, false, {scales...});
        },
        [](const Tensor& input, std::optional<Ints> size, Factors factors) {
          return upsample_either(input, kFilter, kRank, size, false, factors);
        });
  } else {
    add_both(
        "bool align_corners, ",
        [](const Tensor& input, Ints size, bool align_corners, Scales... scales) {
          return upsample(input, kFilter, size, align_corners, {scales...});
        },
        [](const Tensor& input, std::optional<Ints> size, bool align_corners, Factors factors) {
          return upsample_either(input, kFilter, kRank, size, align_corners, factors);
        });
  }
}

}  // namespace

void declare_upsample(Registry& registry) {
  add_upsample<Filter::kNearest, Scale>(registry, "upsample_nearest1d");
  add_upsample<Filter::kNearest, Scale, Scale>(registry, "upsample_nearest2d");
  add_upsample<Filter::kNearest, Scale, Scale, Scale>(registry, "upsample_nearest3d");
  add_upsample<Filter::kNearestExact, Scale>(registry, "_upsample_nearest_exact1d");
  add_upsample<Filter::kNearestExact, Scale, Scale>(registry, "_upsample_nearest_exact2d");
  add_upsample<Filter::kNearestExact, Scale, Scale, Scale>(registry, "_upsample_nearest_exact3d");
  add_upsample<Filter::kLinear, Scale>(registry, "upsample_linear1d");
  add_upsample<Filter::kLinear, Scale, Scale>(registry, "upsample_bilinear2d");
  add_upsample<Filter::kLinear, Scale, Scale, Scale>(registry, "upsample_trilinear3d");
  add_upsample<Filter::kCubic, Scale, Scale>(registry, "upsample_bicubic2d");
  add_upsample<Filter::kLinearAntialiased, Scale, Scale>(registry, "_upsample_bilinear2d_aa");
  add_upsample<Filter::kCubicAntialiased, Scale, Scale>(registry, "_upsample_bicubic2d_aa");
  add_upsample<Filter::kLanczos, Scale, Scale>(registry, "_upsample_lanczos2d_aa");
}

}  // namespace rl::ops::nn
