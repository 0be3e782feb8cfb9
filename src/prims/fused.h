#pragma once

#include <array>

#include "prims/expression/expression.h"
#include "prims/offered.h"
#include "tensor/tensor.h"

// The layers that are built on products. Each may be called only if it is `offered`. Tensors may
// have any strides, and an optional one may be undefined.
namespace rl::prims::fused {

/// What a product does to its sums while they are still in cache:
/// activation(sum * scale + bias + residual).
struct Epilogue {
  /// With the result's sizes and dtype.
  Tensor residual;
  /// Of one input, from the result's dtype to the same.
  const Expression* activation = nullptr;
  /// A dense factor for each output channel, in the compute type. It comes with a dense bias.
  Tensor scale = {};
};

/// A sliding window over height and width.
struct Window {
  using Pair = std::array<int64_t, 2>;

  /// Whether each output reads its own pixel and no other.
  bool is_pointwise() const {
    return size == Pair{1, 1} && stride == Pair{1, 1} && padding == Pair{0, 0};
  }
  /// The inputs along an axis, from the first to the last, that so many outputs span.
  int64_t reach(int axis, int64_t outputs = 1) const {
    return (outputs - 1) * stride[axis] + (size[axis] - 1) * dilation[axis] + 1;
  }

  Pair size{1, 1};
  Pair stride{1, 1};
  /// On both sides.
  Pair padding{0, 0};
  Pair dilation{1, 1};
};

/// input[..., K] times weight[N, K] transposed, plus an optional bias[N]. Contiguous.
Tensor linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const Epilogue& epilogue = {});

/// input[N, C, H, W] with weight[O, C / groups, KH, KW] and an optional bias[O]; or input[N, C, W]
/// with weight[O, C / groups, KW], under a window whose height keeps its defaults. The window's
/// size is taken from the weight. The result is contiguous unless `channels_last`.
Tensor convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                   const Window& window, int64_t groups, bool channels_last,
                   const Epilogue& epilogue = {});

/// The same transposed, for weight[C, O / groups, KH, KW], to a result of `sizes`. The caller has
/// checked them. Each stride must be at most the window's size, and share no factor with the
/// dilation.
Tensor transposed_convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                              const Window& window, int64_t groups, Ints sizes, bool channels_last);

enum class Pooling : uint8_t {
  /// Over the part of each window that lies inside the input.
  kMax,
  /// Ignores the window: output i covers [floor(i * in / out), ceil((i + 1) * in / out)).
  kAdaptiveMean,
};

/// input[N, C, H, W] to [N, C, output[0], output[1]], contiguous unless `channels_last`.
Tensor pool(Pooling pooling, const Tensor& input, const Window& window, Window::Pair output,
            bool channels_last);

struct Masking {
  /// Row i sees keys 0 to i.
  bool is_causal = false;
  /// A row that sees nothing is NaN, and not zero.
  bool spoils_empty_rows = false;
  /// Where the mask is not zero it takes the place of the score, and is not added to it.
  bool mask_replaces = false;
};

/// softmax(scale * query key^T + mask) value, for query[B, H, L, E], key[B, G, S, E] and
/// value[B, G, S, V], where G divides H. The optional mask broadcasts to [B, H, L, S]. The result
/// is [B, H, L, V] with the given dense strides.
Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 double scale, Masking masking, Ints strides);

/// The gates are in PyTorch's order: input, forget, cell, output. The biases are optional.
struct LstmWeights {
  const Tensor& input;        // [4H, I]
  const Tensor& hidden;       // [4H, H]
  const Tensor& input_bias;   // [4H]
  const Tensor& hidden_bias;  // [4H]
};

struct LstmResult {
  Tensor output;  // [T, H]
  Tensor hidden;  // [B, H]
  Tensor cell;    // [B, H]
};

/// One direction of one layer over packed steps. Step t takes the next batch_sizes[t] rows of
/// input[T, I] for the first sequences; the sizes start at B and never grow.
LstmResult lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
                const LstmWeights& weights, bool reverse);

}  // namespace rl::prims::fused
