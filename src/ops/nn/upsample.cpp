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

template <size_t>
using Scale = std::optional<double>;

template <Filter kFilter, typename Axes>
struct Overloads;
template <Filter kFilter, size_t... kAxes>
struct Overloads<kFilter, std::index_sequence<kAxes...>> {
  static Tensor smooth(const Tensor& input, Ints size, bool align_corners, Scale<kAxes>... scales) {
    return upsample(input, kFilter, size, align_corners, {scales...});
  }
  static Tensor smooth_vec(const Tensor& input, std::optional<Ints> size, bool align_corners,
                           std::optional<Span<double>> factors) {
    return upsample_either(input, kFilter, sizeof...(kAxes), size, align_corners, factors);
  }
  static Tensor nearest(const Tensor& input, Ints size, Scale<kAxes>... scales) {
    return smooth(input, size, false, scales...);
  }
  static Tensor nearest_vec(const Tensor& input, std::optional<Ints> size,
                            std::optional<Span<double>> factors) {
    return smooth_vec(input, size, false, factors);
  }
};

}  // namespace

#define RL_SCALES_1 "float? scales=None"
#define RL_SCALES_2 "float? scales_h=None, float? scales_w=None"
#define RL_SCALES_3 "float? scales_d=None, " RL_SCALES_2
#define RL_UPSAMPLE(name, n, filter, alignment, form)                                            \
  registry.add("aten::" name "(Tensor self, int[" #n "] output_size, " alignment RL_SCALES_##n   \
               ") -> Tensor",                                                                    \
               Overloads<Filter::filter, std::make_index_sequence<n>>::form, kKeepsRank | kOut); \
  registry.add("aten::" name ".vec(Tensor input, int[]? output_size, " alignment                 \
               "float[]? scale_factors) -> Tensor",                                              \
               Overloads<Filter::filter, std::make_index_sequence<n>>::form##_vec, kKeepsRank)
#define RL_NEAREST(n)                                               \
  RL_UPSAMPLE("upsample_nearest" #n "d", n, kNearest, "", nearest); \
  RL_UPSAMPLE("_upsample_nearest_exact" #n "d", n, kNearestExact, "", nearest)
#define RL_SMOOTH(name, n, filter) RL_UPSAMPLE(name, n, filter, "bool align_corners, ", smooth)

void declare_upsample(Registry& registry) {
  RL_NEAREST(1);
  RL_NEAREST(2);
  RL_NEAREST(3);
  RL_SMOOTH("upsample_linear1d", 1, kLinear);
  RL_SMOOTH("upsample_bilinear2d", 2, kLinear);
  RL_SMOOTH("upsample_trilinear3d", 3, kLinear);
  RL_SMOOTH("upsample_bicubic2d", 2, kCubic);
  RL_SMOOTH("_upsample_bilinear2d_aa", 2, kLinearAntialiased);
  RL_SMOOTH("_upsample_bicubic2d_aa", 2, kCubicAntialiased);
  RL_SMOOTH("_upsample_lanczos2d_aa", 2, kLanczos);
}

}  // namespace rl::ops::nn
