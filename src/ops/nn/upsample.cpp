#include "base/text.h"
#include "ops/nn/families.h"
#include "ops/nn/resampling.h"
#include "ops/nn/support.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

using Scales = Span<std::optional<double>>;

/// PyTorch has a second nearest kernel, which disregards the scale where a size stays or doubles.
bool has_nearest_shortcuts(const Tensor& input, Ints output_size) {
  if (output_size.size() == 1) return false;
  if (is_channels_last(input) && input.size(1) > 3) return true;
  return output_size.size() == 2 && output_size[0] <= 128 - output_size[1];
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
  const bool is_nearest = filter == Filter::kNearest || filter == Filter::kNearestExact;
  if (input.dtype() != DType::kUInt8 || (!is_nearest && rank != 2))
    check_floating(input, "upsampling");
  const bool has_shortcuts =
      filter == Filter::kNearest && has_nearest_shortcuts(input, output_size);
  Tensor result = input;
  for (size_t i = rank; i-- > 0;) {
    Resampling axis{input.sizes()[2 + i], output_size[i], scales[i], align_corners};
    if (has_shortcuts && (axis.to == axis.from || axis.to - axis.from == axis.from))
      axis.scale = {};
    result = resample(result, 2 + i, filter, axis);
  }
  const MemoryFormat format = suggested_format(input);
  return result.is(input) ? prims::clone(input, format) : finished(result, input.dtype(), format);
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
