#include "prims/fused.h"

#include <algorithm>

#include "base/checked.h"
#include "base/function_ref.h"
#include "base/text.h"
#include "prims/backend.h"
#include "prims/call_state.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"

namespace rl::prims::fused {
namespace {

void check_channel_terms(const Tensor& weight, const Tensor& bias, const Tensor& scale) {
  check_sizes(bias, {weight.size(0)}, "a bias");
  check_sizes(scale, {weight.size(0)}, "a scale");
  RL_CHECK(!scale.defined() || (scale.is_contiguous() && bias.defined() && bias.is_contiguous()),
           "a scale must be dense, and come with a dense bias");
}

void check_window(const Window& window) {
  for (int axis = 0; axis < 2; ++axis) {
    RL_CHECK(window.size[axis] > 0 && window.stride[axis] > 0 && window.dilation[axis] > 0 &&
                 window.padding[axis] >= 0,
             "a window's size, stride and dilation must be positive, and its padding not negative");
  }
}

int64_t convolved_size(int64_t size, const Window& window, int axis) {
  const int64_t padded = checked_add(size, checked_mul(2, window.padding[axis]));
  const int64_t reach = checked_add(checked_mul(window.size[axis] - 1, window.dilation[axis]), 1);
  RL_CHECK(reach <= padded, "the kernel size {} is greater than the padded input size {}", reach,
           padded);
  return (padded - reach) / window.stride[axis] + 1;
}

Formula formula_of(const Epilogue& epilogue) {
  return epilogue.activation != nullptr ? epilogue.activation->nodes() : Formula();
}

Dims image_strides(Ints sizes, bool channels_last) {
  return channels_last ? channels_last_strides(sizes) : contiguous_strides(sizes);
}

}  // namespace

Tensor linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const Epilogue& epilogue) {
  RL_CHECK(input.dim() >= 1 && weight.dim() == 2 && input.size(-1) == weight.size(1),
           "shapes cannot be multiplied: the input is {}, and the weight is {}",
           to_string(input.sizes()), to_string(weight.sizes()));
  check_channel_terms(weight, bias, epilogue.scale);
  Dims sizes(input.sizes());
  sizes.back() = weight.size(0);
  check_sizes(epilogue.residual, sizes, "a residual");
  return dispatch_offered(op::Linear{formula_of(epilogue), call_state().precision},
                          {input, weight, bias, epilogue.residual, epilogue.scale},
                          {sizes, contiguous_strides(sizes), input.dtype()});
}

Tensor convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                   const Window& window, int64_t groups, bool channels_last,
                   const Epilogue& epilogue) {
  RL_CHECK((input.dim() == 3 || input.dim() == 4) && weight.dim() == input.dim() && groups > 0 &&
               weight.size(0) % groups == 0 && checked_mul(weight.size(1), groups) == input.size(1),
           "with {} group(s), a weight of shape {} does not suit an input of shape {}", groups,
           to_string(weight.sizes()), to_string(input.sizes()));
  check_channel_terms(weight, bias, epilogue.scale);
  Window sized = window;
  sized.size = {input.dim() == 4 ? weight.size(2) : 1, weight.size(-1)};
  check_window(sized);
  Dims sizes{input.size(0), weight.size(0)};
  if (input.dim() == 4) sizes.push_back(convolved_size(input.size(2), sized, 0));
  sizes.push_back(convolved_size(input.size(-1), sized, 1));
  check_sizes(epilogue.residual, sizes, "a residual");
  return dispatch_offered(
      op::Convolution{formula_of(epilogue), sized, groups, false, call_state().precision},
      {input, weight, bias, epilogue.residual, epilogue.scale},
      {sizes, image_strides(sizes, channels_last), input.dtype()});
}

Tensor transposed_convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                              const Window& window, int64_t groups, Ints sizes,
                              bool channels_last) {
  const Tensor none;
  return dispatch_offered(op::Convolution{{}, window, groups, true, call_state().precision},
                          {input, weight, bias, none, none},
                          {sizes, image_strides(sizes, channels_last), input.dtype()});
}

Tensor pool(Pooling pooling, const Tensor& input, const Window& window, Window::Pair output,
            bool channels_last) {
  RL_CHECK(input.dim() == 4, "expected an input of rank 4, but got {}", describe(input));
  check_window(window);
  const Dims sizes{input.size(0), input.size(1), output[0], output[1]};
  return dispatch_offered(op::Pool{pooling, window}, {input},
                          {sizes, image_strides(sizes, channels_last), input.dtype()});
}

Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 double scale, Masking masking, Ints strides) {
  RL_CHECK(query.dim() == 4 && key.dim() == 4 && value.dim() == 4 && query.size(0) == key.size(0) &&
               query.size(1) % key.size(1) == 0 && query.size(3) == key.size(3) &&
               key.sizes().first(3) == value.sizes().first(3),
           "the shapes of query {}, key {} and value {} do not match", to_string(query.sizes()),
           to_string(key.sizes()), to_string(value.sizes()));
  Dims sizes(query.sizes());
  sizes.back() = key.size(2);
  RL_CHECK(!mask.defined() || is_broadcastable_to(mask.sizes(), sizes),
           "a mask of shape {} does not broadcast to the scores' shape {}", to_string(mask.sizes()),
           to_string(sizes));
  sizes.back() = value.size(3);
  return dispatch_offered(op::Attention{scale, masking}, {query, key, value, mask},
                          {sizes, strides, query.dtype()});
}

LstmResult lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
                const LstmWeights& weights, bool reverse) {
  RL_CHECK(input.dim() == 2 && weights.hidden.dim() == 2 && !batch_sizes.empty(),
           "an LSTM needs a matrix of inputs, matrices of weights and at least one step");
  int64_t rows = 0;
  for (const int64_t batch : batch_sizes) rows = checked_add(rows, batch);
  RL_CHECK(rows == input.size(0) && batch_sizes.back() > 0 &&
               std::is_sorted(batch_sizes.begin(), batch_sizes.end(), std::greater()),
           "batch sizes must be positive, must not grow, and must add up to the {} rows of data",
           input.size(0));
  const int64_t width = weights.hidden.size(1);
  const int64_t gates = checked_mul(4, width);
  const Dims state{batch_sizes[0], width};
  check_sizes(weights.input, {gates, input.size(1)}, "input weights");
  check_sizes(weights.hidden, {gates, width}, "hidden weights");
  check_sizes(weights.input_bias, {gates}, "a bias");
  check_sizes(weights.hidden_bias, {gates}, "a bias");
  check_sizes(hidden, state, "a hidden state");
  check_sizes(cell, state, "a cell state");
  const Dims strides{width, 1};
  Tensor results[3];
  const DType dtype = input.dtype();
  dispatch_offered(
      op::Lstm{batch_sizes, reverse, call_state().precision},
      {input, hidden, cell, weights.input, weights.hidden, weights.input_bias, weights.hidden_bias},
      {{{rows, width}, strides, dtype}, {state, strides, dtype}, {state, strides, dtype}}, results);
  return {std::move(results[0]), std::move(results[1]), std::move(results[2])};
}

}  // namespace rl::prims::fused
