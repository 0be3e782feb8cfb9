#pragma once

#include "torch/rushlight/functions.h"

// torch::nn::functional and torch::nn::utils::rnn.
namespace rushlight::libtorch {

/// A choice that an operator takes by name.
struct Mode {
  std::string_view name;
};
inline constexpr Mode kConstant{"constant"}, kReflect{"reflect"}, kReplicate{"replicate"},
    kCircular{"circular"}, kNearest{"nearest"}, kNearestExact{"nearest-exact"}, kLinear{"linear"},
    kBilinear{"bilinear"}, kBicubic{"bicubic"}, kTrilinear{"trilinear"}, kArea{"area"};

/// One number for every dimension, or one for each.
struct Extents : std::vector<int64_t> {
  Extents() = default;
  Extents(int64_t each) : vector{each} {}
  Extents(std::initializer_list<int64_t> all) : vector(all) {}
  Extents(const std::vector<int64_t>& all) : vector(all) {}
  Extents(IntArrayRef all) : vector(all.vec()) {}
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
  RUSHLIGHT_TORCH_OPTION(ConvFuncOptions, Extents, padding, 0)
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

#define RUSHLIGHT_TORCH_WINDOWS(rank)                                                      \
  using Conv##rank##FuncOptions = ConvFuncOptions;                                         \
  using MaxPool##rank##FuncOptions = MaxPoolFuncOptions;                                   \
  using AvgPool##rank##FuncOptions = AvgPoolFuncOptions;                                   \
  inline Tensor conv##rank(const Tensor& input, const Tensor& weight,                      \
                           const ConvFuncOptions& how = {}) {                              \
    return libtorch::conv##rank(input, weight, how.bias(), how.stride(), how.padding(),    \
                                how.dilation(), how.groups());                             \
  }                                                                                        \
  inline Tensor max_pool##rank(const Tensor& input, const MaxPoolFuncOptions& how) {       \
    return libtorch::max_pool##rank(input, how.kernel_size(), how.stride(), how.padding(), \
                                    how.dilation(), how.ceil_mode());                      \
  }                                                                                        \
  inline Tensor avg_pool##rank(const Tensor& input, const AvgPoolFuncOptions& how) {       \
    return libtorch::avg_pool##rank(input, how.kernel_size(), how.stride(), how.padding(), \
                                    how.ceil_mode(), how.count_include_pad());             \
  }
RUSHLIGHT_TORCH_WINDOWS(1d)
RUSHLIGHT_TORCH_WINDOWS(2d)
RUSHLIGHT_TORCH_WINDOWS(3d)
#undef RUSHLIGHT_TORCH_WINDOWS

// With their default options, these are the operators themselves.
using libtorch::elu;
using libtorch::gelu;
using libtorch::leaky_relu;
using libtorch::linear;
using libtorch::mish;
using libtorch::one_hot;
using libtorch::relu;
using libtorch::relu6;
using libtorch::selu;
using libtorch::silu;
using libtorch::softplus;

}  // namespace nn::functional
#undef RUSHLIGHT_TORCH_OPTION

namespace nn::utils::rnn {

using libtorch::pad_sequence;

class PackedSequence {
 public:
  explicit PackedSequence(Tensor data, Tensor batch_sizes, Tensor sorted_indices = {},
                          Tensor unsorted_indices = {})
      : data_(std::move(data)),
        batch_sizes_(std::move(batch_sizes)),
        sorted_(std::move(sorted_indices)),
        unsorted_(unsorted_indices.defined() || !sorted_.defined() ? std::move(unsorted_indices)
                                                                   : sorted_.argsort()) {}

  const Tensor& data() const { return data_; }
  const Tensor& batch_sizes() const { return batch_sizes_; }
  const Tensor& sorted_indices() const { return sorted_; }
  const Tensor& unsorted_indices() const { return unsorted_; }

 private:
  Tensor data_;
  Tensor batch_sizes_;
  Tensor sorted_;
  Tensor unsorted_;
};

inline PackedSequence pack_padded_sequence(Tensor input, Tensor lengths, bool batch_first = false,
                                           bool enforce_sorted = true) {
  lengths = lengths.to(kLong);
  Tensor order;
  if (!enforce_sorted) {
    std::tie(lengths, order) = lengths.sort(-1, true);
    order = order.to(input.device());
    input = input.index_select(batch_first ? 0 : 1, order);
  }
  auto [data, batch_sizes] = _pack_padded_sequence(input, lengths, batch_first);
  return PackedSequence(std::move(data), std::move(batch_sizes), std::move(order));
}

inline std::tuple<Tensor, Tensor> pad_packed_sequence(const PackedSequence& sequence,
                                                      bool batch_first = false,
                                                      double padding_value = 0,
                                                      optional<int64_t> total_length = {}) {
  const int64_t longest = sequence.batch_sizes().size(0);
  TORCH_CHECK(total_length.value_or(longest) >= longest, "the longest sequence has ", longest,
              " steps, which is more than total_length");
  const auto [padded, lengths] =
      _pad_packed_sequence(sequence.data(), sequence.batch_sizes(), batch_first, padding_value,
                           total_length.value_or(longest));
  const Tensor& order = sequence.unsorted_indices();
  if (!order.defined()) return {padded, lengths};
  return {padded.index_select(batch_first ? 0 : 1, order), lengths.index_select(0, order.cpu())};
}

}  // namespace nn::utils::rnn

}  // namespace rushlight::libtorch
