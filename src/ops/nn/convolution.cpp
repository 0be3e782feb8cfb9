#include "ops/nn/convolution.h"

#include <algorithm>
#include <numeric>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/padding.h"
#include "ops/nn/support.h"
#include "ops/nn/window.h"
#include "prims/autograd/tape.h"
#include "prims/matmul.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

namespace fused = prims::fused;

/// A convolution whose arguments have been checked.
struct Convolution {
  const Tensor& input;
  const Tensor& weight;
  const Tensor& bias;
  const Window& window;
  int64_t groups;
};

void check_convolution(const Convolution& conv, bool transposed) {
  const Tensor& input = conv.input;
  const Ints weight = conv.weight.sizes();
  RL_CHECK(conv.groups > 0, "groups must be positive, but is {}", conv.groups);
  RL_CHECK(weight[0] >= conv.groups && weight[0] % conv.groups == 0,
           "the first size of the weight {} must be a positive multiple of groups, which is {}",
           to_string(weight), conv.groups);
  const int64_t grouped = checked_mul(weight[1], conv.groups);
  const int64_t inputs = transposed ? weight[0] : grouped;
  const int64_t outputs = transposed ? grouped : weight[0];
  RL_CHECK(input.sizes()[1] == inputs,
           "with groups={}, a weight of shape {} expected the input {} to have {} channels",
           conv.groups, to_string(weight), to_string(input.sizes()), inputs);
  RL_CHECK(!conv.bias.defined() || conv.bias.sizes() == Ints({outputs}),
           "a weight of shape {} expected a bias of shape [{}], but got {}", to_string(weight),
           outputs, to_string(conv.bias.sizes()));
  check_same_dtype(input, conv.weight, "the weight");
  check_same_dtype(input, conv.bias, "the bias");
  RL_CHECK(input.numel() > 0 || input.sizes()[0] == 0 || inputs == 0,
           "only the batch or the channels of a convolution may be empty, but got {}",
           describe(input));
}

Dims convolved_sizes(const Convolution& conv) {
  Dims sizes{conv.input.size(0), conv.input.size(1) == 0 ? 0 : conv.weight.size(0)};
  for (size_t i = 0; i < conv.window.size(); ++i) {
    sizes.push_back(conv.window[i].places(conv.input.sizes()[2 + i]));
  }
  return sizes;
}

Dims transposed_sizes(const Convolution& conv, Ints output_padding) {
  Dims sizes{conv.input.size(0), conv.weight.size(1) * conv.groups};
  for (size_t i = 0; i < conv.window.size(); ++i) {
    const WindowAxis& axis = conv.window[i];
    const int64_t extra = for_axis(output_padding, i, conv.window.size(), "output_padding");
    RL_CHECK(extra >= 0 && extra < std::max(axis.stride, axis.dilation),
             "the output padding {} must be smaller than the stride or the dilation, and not "
             "negative",
             to_string(output_padding));
    const int64_t last = checked_mul(conv.input.sizes()[2 + i] - 1, axis.stride);
    const int64_t covered = checked_add(last, checked_add(axis.reach(), extra));
    sizes.push_back(checked_add(covered, checked_mul(-2, axis.padding)));
    RL_CHECK(sizes.back() >= 0, "the padding {} leaves no output of a transposed convolution of {}",
             axis.padding, describe(conv.input));
  }
  return sizes;
}

/// weight[G, M, K] times columns[N, G * K, ...], as [N, G, M, the rest].
Tensor grouped_product(const Tensor& weight, const Tensor& columns) {
  const Dims left{columns.size(0), weight.size(0), weight.size(1), weight.size(2)};
  return prims::matmul(expand(weight, left), reshape(columns, {left[0], left[1], left[3], -1}));
}

Tensor grouped_weight(const Convolution& conv) {
  return reshape(conv.weight, {conv.groups, conv.weight.size(0) / conv.groups, -1});
}

Tensor with_bias(const Tensor& result, const Tensor& bias) {
  if (!bias.defined()) return result;
  return prims::map([](Term x, Term b) { return x + b; }, result, placed_at(bias, 1, result.dim()));
}

Tensor composed_convolution(const Convolution& conv, Ints sizes) {
  const Tensor product = grouped_product(grouped_weight(conv), slide(conv.input, conv.window));
  return with_bias(view(product, sizes), conv.bias);
}

Tensor composed_transposed(const Convolution& conv, Ints sizes) {
  Dims spread(sizes.first(2));
  spread.append(conv.weight.sizes().drop_front(2));
  spread.append(conv.input.sizes().drop_front(2));
  const Tensor product = grouped_product(transpose(grouped_weight(conv), 1, 2), conv.input);
  return with_bias(overlap_add(view(product, spread), conv.window, sizes.drop_front(2)), conv.bias);
}

bool goes_only_in_depth(const Convolution& conv) {
  return std::all_of(conv.window.begin() + 1, conv.window.end(), [](const WindowAxis& axis) {
    return axis.size == 1 && axis.stride == 1 && axis.padding == 0;
  });
}

/// For such a window, each slice of the volume is one row of an image.
Tensor by_rows_of_slices(const Convolution& conv, Ints sizes) {
  return unflatten(
      fused::convolution(flatten(conv.input, 3, 4), flatten(conv.weight, 3, 4), conv.bias,
                         kernel_window({conv.window[0], WindowAxis()}), conv.groups, true),
      3, sizes.last(2));
}

/// A volume's windows in depth become a batch of images, with channels for every tap in depth.
Tensor by_image_kernel(const Convolution& conv, Ints sizes) {
  const Tensor slabs =
      movedim(slide(conv.input, {conv.window[0], WindowAxis(), WindowAxis()}), 5, 1);
  const Tensor images =
      reshape(slabs, {sizes[0] * sizes[2], -1, conv.input.size(3), conv.input.size(4)});
  const Tensor result =
      fused::convolution(images, flatten(conv.weight, 1, 2), conv.bias,
                         kernel_window({conv.window[1], conv.window[2]}), conv.groups, true);
  return transpose(unflatten(result, 0, {sizes[0], sizes[2]}), 1, 2);
}

/// The same transposed: each tap in depth has channels of its own, which are then added up.
Tensor by_transposed_image_kernel(const Convolution& conv, Ints sizes) {
  const int64_t depth = conv.input.size(2);
  const int64_t taps = conv.window[0].size;
  const Tensor slabs = fused::transposed_convolution(
      flatten(transpose(conv.input, 1, 2), 0, 1), flatten(conv.weight, 1, 2), {},
      kernel_window({conv.window[1], conv.window[2]}), conv.groups,
      {sizes[0] * depth, checked_mul(sizes[1], taps), sizes[3], sizes[4]}, false);
  const Tensor windows =
      movedim(view(slabs, {sizes[0], depth, sizes[1], taps, sizes[3] * sizes[4]}), 1, 3);
  const Tensor sums = overlap_add(unsqueeze(windows, 3), {conv.window[0], WindowAxis()},
                                  {sizes[2], sizes[3] * sizes[4]});
  return with_bias(unflatten(sums, 3, sizes.last(2)), conv.bias);
}

bool has_kernel(const Convolution& conv, bool transposed) {
  const auto has_taps_in_each_phase = [](const WindowAxis& axis) {
    return axis.stride <= axis.size && std::gcd(axis.stride, axis.dilation) == 1;
  };
  return prims::offered(
             transposed ? prims::Offer::kTransposedConvolution : prims::Offer::kConvolution,
             {conv.input, conv.weight, conv.bias}) &&
         (!transposed ||
          std::all_of(conv.window.begin(), conv.window.end(), has_taps_in_each_phase));
}

/// They would leave most lanes idle, while one product for all the taps fills them.
bool has_few_outputs(const Convolution& transposed) {
  constexpr int64_t kMostOutputs = 4;
  constexpr int64_t kFewestInputs = 16;
  return transposed.weight.size(1) <= kMostOutputs &&
         transposed.weight.size(0) >= kFewestInputs * transposed.groups;
}

Tensor convolve(const Convolution& conv, bool transposed, Ints sizes, bool channels_last);

/// Whether a transposed convolution's result has no more windows than its input has pixels.
bool fits_back(const Convolution& conv, Ints sizes) {
  for (size_t i = 0; i < conv.window.size(); ++i) {
    if (conv.window[i].places(sizes[2 + i]) != conv.input.sizes()[2 + i]) return false;
  }
  return true;
}

/// Weights seldom take a gradient, and that of the input is the convolution the other way.
Tensor with_input_gradient(const Convolution& plain, const Tensor& input, bool transposed,
                           Ints sizes, bool channels_last) {
  const auto rule = [window = plain.window, groups = plain.groups, transposed,
                     input_sizes = Dims(input.sizes())](const Tensor& gradient, size_t,
                                                        Span<Tensor> saved) {
    return convolve({gradient, saved[0], {}, window, groups}, !transposed, input_sizes, false);
  };
  return prims::with_derivative(convolve(plain, transposed, sizes, channels_last), {input},
                                {rule, {plain.weight}});
}

Tensor convolve(const Convolution& conv, bool transposed, Ints sizes, bool channels_last) {
  const DType dtype = conv.input.dtype();
  if (element_count(sizes) == 0) {
    return prims::nothing_from({conv.input, conv.weight, conv.bias}, sizes, dtype);
  }
  if (prims::needs_history({conv.input}) && (!transposed || fits_back(conv, sizes))) {
    const Tensor detached = prims::detached(conv.input);
    const Convolution plain{detached, conv.weight, conv.bias, conv.window, conv.groups};
    if (has_kernel(plain, transposed))
      return with_input_gradient(plain, conv.input, transposed, sizes, channels_last);
  }
  const bool fuses = has_kernel(conv, transposed) && !(transposed && has_few_outputs(conv));
  if (fuses && conv.window.size() <= 2) {
    const fused::Window window = kernel_window(conv.window);
    return transposed ? fused::transposed_convolution(conv.input, conv.weight, conv.bias, window,
                                                      conv.groups, sizes, channels_last)
                      : fused::convolution(conv.input, conv.weight, conv.bias, window, conv.groups,
                                           channels_last);
  }
  Tensor result;
  if (is_narrow_float(dtype) && (transposed || !fuses)) {
    result = convolve(
        {widened(conv.input), widened(conv.weight), widened(conv.bias), conv.window, conv.groups},
        transposed, sizes, channels_last);
  } else if (fuses && transposed) {
    result = by_transposed_image_kernel(conv, sizes);
  } else if (fuses) {
    result =
        goes_only_in_depth(conv) ? by_rows_of_slices(conv, sizes) : by_image_kernel(conv, sizes);
  } else {
    result = transposed ? composed_transposed(conv, sizes) : composed_convolution(conv, sizes);
  }
  return finished(result, dtype, dense_strides(sizes, channels_last));
}

/// PyTorch leaves small volumes, and other dtypes, to a kernel that knows only one layout. It
/// does not so leave bfloat16, on a processor with AVX-512.
bool keeps_volume_format(const Convolution& conv) {
  if (conv.input.dtype() == DType::kBFloat16) return true;
  return conv.input.dtype() == DType::kFloat32 &&
         (conv.groups > 1 || conv.input.size(0) > 1 ||
          (conv.window[1].size > 3 && conv.window[2].size > 3) ||
          element_count(conv.input.sizes().first(4)) > 20480);
}

Tensor batched_or_not(int64_t rank, const Tensor& input, const Tensor& weight,
                      const OptionalTensor& bias, Ints stride, Ints padding, Ints dilation,
                      bool transposed, Ints output_padding, int64_t groups) {
  const auto run = [&](const Tensor& batch) {
    return convolution(batch, weight, bias, stride, padding, dilation, transposed, output_padding,
                       groups);
  };
  if (has_batch(input, rank, transposed ? "conv_transpose" : "conv")) return run(input);
  return squeeze(run(unsqueeze(input, 0)), 0);
}

template <int64_t kRank>
Tensor conv(const Tensor& input, const Tensor& weight, const OptionalTensor& bias, Ints stride,
            Ints padding, Ints dilation, int64_t groups) {
  return batched_or_not(kRank, input, weight, bias, stride, padding, dilation, false, {}, groups);
}

template <int64_t kRank>
Tensor conv_transpose(const Tensor& input, const Tensor& weight, const OptionalTensor& bias,
                      Ints stride, Ints padding, Ints output_padding, int64_t groups,
                      Ints dilation) {
  return batched_or_not(kRank, input, weight, bias, stride, padding, dilation, true, output_padding,
                        groups);
}

void check_convolution_ranks(const Tensor& input, const Tensor& weight) {
  RL_CHECK(weight.dim() >= 3 && weight.dim() <= 5 && input.dim() == weight.dim(),
           "a convolution needs an input and a weight that both have 3, 4 or 5 dimensions, but got "
           "{} and {}",
           describe(input), describe(weight));
}

/// Where "same" needs an odd amount of padding, the extra element goes at the end.
Tensor convolution_mode(const Tensor& input, const Tensor& weight, const OptionalTensor& bias,
                        Ints stride, std::string_view mode, Ints dilation, int64_t groups) {
  if (mode == "valid") {
    return convolution(input, weight, bias, stride, {0}, dilation, false, {}, groups);
  }
  RL_CHECK(mode == "same", "unknown padding '{}': expected 'valid' or 'same'", mode);
  check_convolution_ranks(input, weight);
  Dims padding;
  Dims extra;
  for (const WindowAxis& axis :
       make_window(weight.dim() - 2, weight.sizes().drop_front(2), stride, {0}, dilation)) {
    RL_CHECK(axis.stride == 1, "padding='same' is not supported for strided convolutions");
    padding.push_back((axis.reach() - 1) / 2);
    extra.insert_at(0, (axis.reach() - 1) % 2);
    extra.insert_at(0, 0);
  }
  const bool is_even = std::count(extra.begin(), extra.end(), 1) == 0;
  return convolution(is_even ? input : constant_pad(input, extra, 0), weight, bias, stride, padding,
                     dilation, false, {}, groups);
}

template <int64_t kRank>
Tensor conv_mode(const Tensor& input, const Tensor& weight, const OptionalTensor& bias, Ints stride,
                 std::string_view mode, Ints dilation, int64_t groups) {
  const bool is_batched = has_batch(input, kRank, "conv");
  const Tensor result = convolution_mode(is_batched ? input : unsqueeze(input, 0), weight, bias,
                                         stride, mode, dilation, groups);
  return is_batched ? result : squeeze(result, 0);
}

/// The further flags choose among cuDNN's algorithms.
template <typename... Flags>
Tensor traced_convolution(const Tensor& input, const Tensor& weight, const OptionalTensor& bias,
                          Ints stride, Ints padding, Ints dilation, bool transposed,
                          Ints output_padding, int64_t groups, Flags...) {
  return convolution(input, weight, bias, stride, padding, dilation, transposed, output_padding,
                     groups);
}

template <int64_t kRank>
void add_convolutions(Registry& registry) {
  const std::string rank = std::to_string(kRank);
  registry.add(
      "aten::conv{0}d(Tensor input, Tensor weight, Tensor? bias=None, int[{0}] stride=1, "
      "int[{0}] padding=0, int[{0}] dilation=1, int groups=1) -> Tensor",
      {rank}, conv<kRank>, kKeepsRank);
  registry.add(
      "aten::conv{0}d.padding(Tensor input, Tensor weight, Tensor? bias=None, int[{0}] stride=1, "
      "str padding='valid', int[{0}] dilation=1, int groups=1) -> Tensor",
      {rank}, conv_mode<kRank>, kKeepsRank);
  registry.add(
      "aten::conv_transpose{0}d{1}(Tensor input, Tensor weight, Tensor? bias=None, "
      "int[{0}] stride=1, int[{0}] padding=0, int[{0}] output_padding=0, int groups=1, "
      "int[{0}] dilation=1) -> Tensor",
      {rank, kRank == 1 ? "" : ".input"}, conv_transpose<kRank>, kKeepsRank);
}

}  // namespace

// PyTorch takes a sequence for an image of one row, and first makes the input contiguous.
bool input_asks_channels_last(const Tensor& input) {
  return (input.dim() != 3 || input.is_contiguous()) && weight_asks_channels_last(input);
}

bool weight_asks_channels_last(const Tensor& weight) {
  if (weight.dim() != 3) return suggested_format(weight) != MemoryFormat::kContiguous;
  return weight.stride(1) <= weight.stride(2) && weight_asks_channels_last(unsqueeze(weight, 2));
}

Tensor convolution(const Tensor& input, const Tensor& weight, const OptionalTensor& bias,
                   Ints stride, Ints padding, Ints dilation, bool transposed, Ints output_padding,
                   int64_t groups) {
  check_convolution_ranks(input, weight);
  const Window window =
      make_window(weight.dim() - 2, weight.sizes().drop_front(2), stride, padding, dilation);
  const Convolution conv{input, weight, bias, window, groups};
  check_convolution(conv, transposed);
  const bool channels_last =
      (input_asks_channels_last(input) || weight_asks_channels_last(weight)) &&
      (input.dim() < 5 || keeps_volume_format(conv));
  return convolve(conv, transposed,
                  transposed ? transposed_sizes(conv, output_padding) : convolved_sizes(conv),
                  channels_last);
}

#define RL_CONVOLUTION_ARGUMENTS                                                             \
  "Tensor input, Tensor weight, Tensor? bias, int[] stride, int[] padding, int[] dilation, " \
  "bool transposed, int[] output_padding, int groups"

void declare_convolution(Registry& registry) {
  add_convolutions<1>(registry);
  add_convolutions<2>(registry);
  add_convolutions<3>(registry);
  registry.add("aten::convolution(" RL_CONVOLUTION_ARGUMENTS ") -> Tensor", convolution,
               kKeepsRank);
  registry.add(
      "aten::_convolution(" RL_CONVOLUTION_ARGUMENTS
      ", bool benchmark, bool deterministic, bool cudnn_enabled, bool allow_tf32) -> Tensor",
      traced_convolution<bool, bool, bool, bool>, kKeepsRank);
  registry.add("aten::_convolution.deprecated(" RL_CONVOLUTION_ARGUMENTS
               ", bool benchmark, bool deterministic, bool cudnn_enabled) -> Tensor",
               traced_convolution<bool, bool, bool>, kKeepsRank);
  registry.add(
      "aten::_convolution_mode(Tensor input, Tensor weight, Tensor? bias, int[] stride, "
      "str padding, int[] dilation, int groups) -> Tensor",
      convolution_mode, kKeepsRank);
}

}  // namespace rl::ops::nn
