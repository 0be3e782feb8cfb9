#pragma once

#include <array>
#include <optional>
#include <variant>

#include "base/limits.h"
#include "base/region.h"
#include "prims/expression/expression.h"
#include "prims/fused.h"
#include "prims/indexing.h"
#include "prims/int8.h"
#include "prims/random.h"
#include "prims/reduction.h"

// What a primitive asks of a backend, as plain data. Its tensors come beside it, in the order given
// here, and an optional one may be undefined. The functions of the same names explain each.
namespace rl::prims {
namespace op {

/// A view, or uninitialized memory.
struct Nothing {};
/// The inputs of the formula. One that is just an input copies it, whatever its dtype.
struct Map {
  Formula formula;
};
struct Iota {};
/// The parts.
struct Concatenate {
  int64_t dim;
};
/// The source, which is on another device.
struct Transfer {};
struct RandomBits {
  Draw draw;
};
/// Along the dimensions in which the sizes of the result differ.
struct Reduce {
  Reduction reduction;
};
struct ArgReduce {
  Reduction reduction;
  int64_t dim;
};
struct Scan {
  Reduction reduction;
  int64_t dim;
};
struct Argsort {
  int64_t dim;
  bool descending;
};

/// Selectors without their indices, which are the inputs after the first.
struct Addressing {
  static constexpr int8_t kByIndex = -1;

  Addressing(Span<Selector> selectors, NegativeIndices negatives);
  SmallVector<Selector, 6> selectors(Operands inputs) const;

  uint8_t rank;
  NegativeIndices negatives;
  std::array<int8_t, kMaxRank> axes;
};
/// The source, and the indices.
struct Gather : Addressing {};
/// The values, and the indices. The result is the destination.
struct Scatter : Addressing {
  Combine combine;
};
/// The mask.
struct Nonzero {};
/// Left and right.
struct Matmul {};

/// The positions of the inputs of Linear and Convolution.
enum LayerInput : size_t { kInput, kWeight, kBias, kResidual, kScale, kLayerInputs };
struct Linear {
  /// Empty for none.
  Formula activation;
};
struct Convolution {
  Formula activation;
  fused::Window window;
  int64_t groups;
};
struct Pool {
  fused::Pooling pooling;
  fused::Window window;
};
struct Softmax {
  bool logarithm;
};
/// The input, the weight and the bias. Over runs of `width` elements.
struct LayerNorm {
  int64_t width;
  double epsilon;
};
/// The query, the key, the value and the mask.
struct Attention {
  double scale;
  fused::Masking masking;
};
/// The input, the two states, and the four LstmWeights. The results are those of LstmResult.
struct Lstm {
  Ints batch_sizes;
  bool reverse;
};

struct Quantize {
  int8::Affine affine;
  bool relu;
};
struct Dequantize {
  int8::Affine affine;
};
/// The input, the weight and the bias.
struct Int8Layer {
  int8::Settings settings;
  bool is_convolution;
};

}  // namespace op

using Operation = std::variant<op::Nothing, op::Map, op::Iota, op::Concatenate, op::Transfer,
                               op::RandomBits, op::Reduce, op::ArgReduce, op::Scan, op::Argsort,
                               op::Gather, op::Scatter, op::Nonzero, op::Matmul, op::Linear,
                               op::Convolution, op::Pool, op::Softmax, op::LayerNorm, op::Attention,
                               op::Lstm, op::Quantize, op::Dequantize, op::Int8Layer>;

std::string_view name_of(const Operation& operation);

/// Whether the values of its inputs could make it throw: a bad index, or a divisor of zero.
bool may_fail(const Operation& operation);

/// Makes `region` hold the arrays that it refers to.
void move_arrays(Operation& operation, Region& region);

/// For `std::visit`.
template <typename... Cases>
struct Visitor : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Visitor(Cases...) -> Visitor<Cases...>;

}  // namespace rl::prims
