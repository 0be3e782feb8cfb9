#pragma once

#include "torch/rushlight/functions.h"

// torch::nn::functional: what takes modes or windows. layers.h has the rest.
namespace rushlight::libtorch {

/// A choice that an operator takes by name.
struct Mode {
  /// For an operator that takes it by number.
  int64_t position_in(std::initializer_list<Mode> choices) const {
    for (const Mode& each : choices) {
      if (each.name == name) return &each - choices.begin();
    }
    AT_ERROR("the mode '", name, "' is not a choice here");
  }

  std::string_view name;
};
inline constexpr Mode kConstant{"constant"}, kReflect{"reflect"}, kReplicate{"replicate"},
    kCircular{"circular"}, kNearest{"nearest"}, kNearestExact{"nearest-exact"}, kLinear{"linear"},
    kBilinear{"bilinear"}, kBicubic{"bicubic"}, kTrilinear{"trilinear"}, kArea{"area"},
    kZeros{"zeros"}, kBorder{"border"}, kReflection{"reflection"}, kSame{"same"}, kValid{"valid"},
    kNone{"none"}, kMean{"mean"}, kSum{"sum"};

namespace Reduction {
enum Reduction : uint8_t { None, Mean, Sum };
}

/// One number for every dimension, or one for each.
struct Extents : std::vector<int64_t> {
  Extents() = default;
  Extents(int64_t each) : vector{each} {}
  Extents(std::initializer_list<int64_t> all) : vector(all) {}
  Extents(const std::vector<int64_t>& all) : vector(all) {}
  Extents(IntArrayRef all) : vector(all.vec()) {}

  vector of(size_t rank) const { return size() == 1 ? vector(rank, front()) : vector(*this); }
};

/// Numbers, or kSame or kValid.
struct Padding : Extents {
  using Extents::Extents;
  Padding(Mode named) : mode(named) {}

  Mode mode = {};
};

#define RUSHLIGHT_TORCH_OPTION(Options, Type, name, ...) \
  Type name##_{__VA_ARGS__};                             \
  const Type& name() const { return name##_; }           \
  Options& name(const Type& value) { return name##_ = value, *this; }

namespace nn::functional {

struct PadFuncOptions {
  PadFuncOptions(std::vector<int64_t> pad) : pad_(std::move(pad)) {}
  RUSHLIGHT_TORCH_OPTION(PadFuncOptions, std::vector<int64_t>, pad, )
  RUSHLIGHT_TORCH_OPTION(PadFuncOptions, Mode, mode, kConstant)
  RUSHLIGHT_TORCH_OPTION(PadFuncOptions, double, value, 0)
};
inline Tensor pad(const Tensor& input, const PadFuncOptions& options) {
  return libtorch::pad(input, options.pad(), options.mode().name, options.value());
}

struct SoftmaxFuncOptions {
  SoftmaxFuncOptions(int64_t dim) : dim_(dim) {}
  RUSHLIGHT_TORCH_OPTION(SoftmaxFuncOptions, int64_t, dim, 0)
  RUSHLIGHT_TORCH_OPTION(SoftmaxFuncOptions, optional<ScalarType>, dtype, )
};
using LogSoftmaxFuncOptions = SoftmaxFuncOptions;
inline Tensor softmax(const Tensor& input, const SoftmaxFuncOptions& options) {
  return input.softmax(options.dim(), options.dtype());
}
inline Tensor log_softmax(const Tensor& input, const LogSoftmaxFuncOptions& options) {
  return input.log_softmax(options.dim(), options.dtype());
}

struct NormalizeFuncOptions {
  RUSHLIGHT_TORCH_OPTION(NormalizeFuncOptions, double, p, 2)
  RUSHLIGHT_TORCH_OPTION(NormalizeFuncOptions, int64_t, dim, 1)
  RUSHLIGHT_TORCH_OPTION(NormalizeFuncOptions, double, eps, 1e-12)
};
inline Tensor normalize(const Tensor& input, const NormalizeFuncOptions& options = {}) {
  return input / input.norm(options.p(), options.dim(), true).clamp_min(options.eps());
}

struct CosineSimilarityFuncOptions {
  RUSHLIGHT_TORCH_OPTION(CosineSimilarityFuncOptions, int64_t, dim, 1)
  RUSHLIGHT_TORCH_OPTION(CosineSimilarityFuncOptions, double, eps, 1e-8)
};
inline Tensor cosine_similarity(const Tensor& x1, const Tensor& x2,
                                const CosineSimilarityFuncOptions& options = {}) {
  return libtorch::cosine_similarity(x1, x2, options.dim(), options.eps());
}

struct InterpolateFuncOptions {
  RUSHLIGHT_TORCH_OPTION(InterpolateFuncOptions, optional<std::vector<int64_t>>, size, )
  RUSHLIGHT_TORCH_OPTION(InterpolateFuncOptions, optional<std::vector<double>>, scale_factor, )
  RUSHLIGHT_TORCH_OPTION(InterpolateFuncOptions, Mode, mode, kNearest)
  RUSHLIGHT_TORCH_OPTION(InterpolateFuncOptions, optional<bool>, align_corners, )
  RUSHLIGHT_TORCH_OPTION(InterpolateFuncOptions, optional<bool>, recompute_scale_factor, )
  RUSHLIGHT_TORCH_OPTION(InterpolateFuncOptions, bool, antialias, false)
};
inline Tensor interpolate(const Tensor& input, const InterpolateFuncOptions& options = {}) {
  return run_operator("aten::__interpolate", input, optional<IntArrayRef>(options.size()),
                      optional<ArrayRef<double>>(options.scale_factor()), options.mode().name,
                      options.align_corners(), options.recompute_scale_factor(),
                      options.antialias());
}

struct ConvFuncOptions {
  RUSHLIGHT_TORCH_OPTION(ConvFuncOptions, Tensor, bias, )
  RUSHLIGHT_TORCH_OPTION(ConvFuncOptions, Extents, stride, 1)
  RUSHLIGHT_TORCH_OPTION(ConvFuncOptions, Padding, padding, 0)
  RUSHLIGHT_TORCH_OPTION(ConvFuncOptions, Extents, dilation, 1)
  RUSHLIGHT_TORCH_OPTION(ConvFuncOptions, int64_t, groups, 1)
};

struct MaxPoolFuncOptions {
  MaxPoolFuncOptions(const Extents& kernel_size)
      : kernel_size_(kernel_size), stride_(kernel_size) {}
  RUSHLIGHT_TORCH_OPTION(MaxPoolFuncOptions, Extents, kernel_size, )
  RUSHLIGHT_TORCH_OPTION(MaxPoolFuncOptions, Extents, stride, )
  RUSHLIGHT_TORCH_OPTION(MaxPoolFuncOptions, Extents, padding, 0)
  RUSHLIGHT_TORCH_OPTION(MaxPoolFuncOptions, Extents, dilation, 1)
  RUSHLIGHT_TORCH_OPTION(MaxPoolFuncOptions, bool, ceil_mode, false)
};

struct AvgPoolFuncOptions {
  AvgPoolFuncOptions(const Extents& kernel_size)
      : kernel_size_(kernel_size), stride_(kernel_size) {}
  RUSHLIGHT_TORCH_OPTION(AvgPoolFuncOptions, Extents, kernel_size, )
  RUSHLIGHT_TORCH_OPTION(AvgPoolFuncOptions, Extents, stride, )
  RUSHLIGHT_TORCH_OPTION(AvgPoolFuncOptions, Extents, padding, 0)
  RUSHLIGHT_TORCH_OPTION(AvgPoolFuncOptions, bool, ceil_mode, false)
  RUSHLIGHT_TORCH_OPTION(AvgPoolFuncOptions, bool, count_include_pad, true)
};

struct GridSampleFuncOptions {
  RUSHLIGHT_TORCH_OPTION(GridSampleFuncOptions, Mode, mode, kBilinear)
  RUSHLIGHT_TORCH_OPTION(GridSampleFuncOptions, Mode, padding_mode, kZeros)
  RUSHLIGHT_TORCH_OPTION(GridSampleFuncOptions, optional<bool>, align_corners, )
};
inline Tensor grid_sample(const Tensor& input, const Tensor& grid,
                          const GridSampleFuncOptions& how = {}) {
  return grid_sampler(input, grid, how.mode().position_in({kBilinear, kNearest, kBicubic}),
                      how.padding_mode().position_in({kZeros, kBorder, kReflection}),
                      how.align_corners().value_or(false));
}
inline Tensor affine_grid(const Tensor& theta, IntArrayRef size, bool align_corners = false) {
  return affine_grid_generator(theta, size, align_corners);
}

struct UnfoldFuncOptions {
  UnfoldFuncOptions(Extents kernel_size) : kernel_size_(std::move(kernel_size)) {}
  RUSHLIGHT_TORCH_OPTION(UnfoldFuncOptions, Extents, kernel_size, )
  RUSHLIGHT_TORCH_OPTION(UnfoldFuncOptions, Extents, dilation, 1)
  RUSHLIGHT_TORCH_OPTION(UnfoldFuncOptions, Extents, padding, 0)
  RUSHLIGHT_TORCH_OPTION(UnfoldFuncOptions, Extents, stride, 1)
};
inline Tensor unfold(const Tensor& input, const UnfoldFuncOptions& how) {
  return im2col(input, how.kernel_size().of(2), how.dilation().of(2), how.padding().of(2),
                how.stride().of(2));
}

struct ConvTransposeFuncOptions {
  RUSHLIGHT_TORCH_OPTION(ConvTransposeFuncOptions, Tensor, bias, )
  RUSHLIGHT_TORCH_OPTION(ConvTransposeFuncOptions, Extents, stride, 1)
  RUSHLIGHT_TORCH_OPTION(ConvTransposeFuncOptions, Extents, padding, 0)
  RUSHLIGHT_TORCH_OPTION(ConvTransposeFuncOptions, Extents, output_padding, 0)
  RUSHLIGHT_TORCH_OPTION(ConvTransposeFuncOptions, int64_t, groups, 1)
  RUSHLIGHT_TORCH_OPTION(ConvTransposeFuncOptions, Extents, dilation, 1)
};

struct AdaptivePoolFuncOptions {
  AdaptivePoolFuncOptions(Extents output_size) : output_size_(std::move(output_size)) {}
  RUSHLIGHT_TORCH_OPTION(AdaptivePoolFuncOptions, Extents, output_size, )
};

#define RUSHLIGHT_TORCH_WINDOWS(rank)                                                              \
  using Conv##rank##dFuncOptions = ConvFuncOptions;                                                \
  using ConvTranspose##rank##dFuncOptions = ConvTransposeFuncOptions;                              \
  using MaxPool##rank##dFuncOptions = MaxPoolFuncOptions;                                          \
  using AvgPool##rank##dFuncOptions = AvgPoolFuncOptions;                                          \
  using AdaptiveMaxPool##rank##dFuncOptions = AdaptivePoolFuncOptions;                             \
  using AdaptiveAvgPool##rank##dFuncOptions = AdaptivePoolFuncOptions;                             \
  inline Tensor conv##rank##d(const Tensor& input, const Tensor& weight,                           \
                              const ConvFuncOptions& how = {}) {                                   \
    const std::string_view named = how.padding().mode.name;                                        \
    return named.empty() ? libtorch::conv##rank##d(input, weight, how.bias(), how.stride(),        \
                                                   how.padding(), how.dilation(), how.groups())    \
                         : libtorch::conv##rank##d(input, weight, how.bias(), how.stride(), named, \
                                                   how.dilation(), how.groups());                  \
  }                                                                                                \
  inline Tensor conv_transpose##rank##d(const Tensor& input, const Tensor& weight,                 \
                                        const ConvTransposeFuncOptions& how = {}) {                \
    return libtorch::conv_transpose##rank##d(input, weight, how.bias(), how.stride(),              \
                                             how.padding(), how.output_padding(), how.groups(),    \
                                             how.dilation());                                      \
  }                                                                                                \
  inline Tensor max_pool##rank##d(const Tensor& input, const MaxPoolFuncOptions& how) {            \
    return libtorch::max_pool##rank##d(input, how.kernel_size(), how.stride(), how.padding(),      \
                                       how.dilation(), how.ceil_mode());                           \
  }                                                                                                \
  inline Tensor avg_pool##rank##d(const Tensor& input, const AvgPoolFuncOptions& how) {            \
    return libtorch::avg_pool##rank##d(input, how.kernel_size(), how.stride(), how.padding(),      \
                                       how.ceil_mode(), how.count_include_pad());                  \
  }                                                                                                \
  inline Tensor adaptive_max_pool##rank##d(const Tensor& input,                                    \
                                           const AdaptivePoolFuncOptions& how) {                   \
    return std::get<0>(libtorch::adaptive_max_pool##rank##d(input, how.output_size().of(rank)));   \
  }                                                                                                \
  inline Tensor adaptive_avg_pool##rank##d(const Tensor& input,                                    \
                                           const AdaptivePoolFuncOptions& how) {                   \
    return libtorch::adaptive_avg_pool##rank##d(input, how.output_size().of(rank));                \
  }
RUSHLIGHT_TORCH_WINDOWS(1)
RUSHLIGHT_TORCH_WINDOWS(2)
RUSHLIGHT_TORCH_WINDOWS(3)
#undef RUSHLIGHT_TORCH_WINDOWS

using libtorch::linear, libtorch::mish, libtorch::one_hot, libtorch::pixel_shuffle, libtorch::silu;

}  // namespace nn::functional

}  // namespace rushlight::libtorch
