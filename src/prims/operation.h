#pragma once

#include <array>
#include <optional>
#include <variant>

#include "base/limits.h"
#include "base/region.h"
#include "prims/decomposition.h"
#include "prims/expression/expression.h"
#include "prims/fourier.h"
#include "prims/fused.h"
#include "prims/indexing.h"
#include "prims/int8.h"
#include "prims/mixing.h"
#include "prims/normalization.h"
#include "prims/ordering.h"
#include "prims/precision.h"
#include "prims/random.h"
#include "prims/reduction.h"
#include "prims/regions.h"

// What a primitive asks of a backend, as plain data. Its tensors come beside it, in the order given
// here, and an optional one may be undefined. The functions of the same names explain each.
namespace rl::prims {
namespace op {

/// A view, or uninitialized memory.
struct Nothing {
  static constexpr std::string_view kName = "view";
};
/// The inputs of the formula. One that is just an input copies it, whatever its dtype.
struct Map {
  static constexpr std::string_view kName = "loop";
  bool may_fail() const;
  Formula formula;
};
struct Iota {
  static constexpr std::string_view kName = "iota";
};
/// The parts.
struct Concatenate {
  static constexpr std::string_view kName = "concatenate";
  int64_t dim;
};
/// The source, which is on another device.
struct Transfer {
  static constexpr std::string_view kName = "device_put";
};
struct RandomBits {
  static constexpr std::string_view kName = "random_bits";
  Draw draw;
};
/// Along the dimensions in which the sizes of the result differ.
struct Reduce {
  static constexpr std::string_view kName = "reduce";
  Reduction reduction;
};
struct ArgReduce {
  static constexpr std::string_view kName = "arg_reduce";
  Independence independence(Ints) const { return {static_cast<uint32_t>(dim)}; }
  Reduction reduction;
  int64_t dim;
};
struct Scan {
  static constexpr std::string_view kName = "scan";
  Independence independence(Ints) const { return {static_cast<uint32_t>(dim)}; }
  Reduction reduction;
  int64_t dim;
};

/// Selectors without their indices, which are the inputs after the first.
struct Addressing {
  static constexpr int8_t kByIndex = -1;

  Addressing(Span<Selector> selectors, NegativeIndices negatives);
  SmallVector<Selector, 6> selectors(Operands inputs) const;
  static bool may_fail() { return true; }

  uint8_t rank;
  NegativeIndices negatives;
  std::array<int8_t, kMaxRank> axes;
};
/// The source, and the indices.
struct Gather : Addressing {
  static constexpr std::string_view kName = "gather";
};
/// The values, and the indices. The result is the destination.
struct Scatter : Addressing {
  static constexpr std::string_view kName = "scatter";
  Combine combine;
};
/// The mask.
struct Nonzero {
  static constexpr std::string_view kName = "nonzero";
};
/// Left and right.
struct Matmul {
  static constexpr std::string_view kName = "matmul";
  Precision precision = Precision::kFloat32;
};

/// The positions of the inputs of Linear and Convolution.
enum LayerInput : size_t { kInput, kWeight, kBias, kResidual, kScale, kLayerInputs };
struct Linear {
  static constexpr std::string_view kName = "linear";
  /// Empty for none.
  Formula activation;
  Precision precision = Precision::kFloat32;
};
struct Convolution {
  static constexpr std::string_view kName = "convolution";
  Formula activation;
  fused::Window window;
  int64_t groups;
  /// Such a one takes no residual.
  bool is_transposed = false;
  Precision precision = Precision::kFloat32;
};
/// Convolutions in float32 of which each reads the one before, as only a plan for the CPU makes
/// them. Each has its kLayerInputs, and only the first an input. The others are depthwise or of one
/// tap.
struct ConvolutionChain {
  static constexpr std::string_view kName = "convolution chain";
  static constexpr size_t kMostLayers = 4;
  struct Layer {
    Convolution convolution;
    /// Of its result.
    int64_t height;
    int64_t width;
    /// Such a one has no tensors, and takes the maximum over its window.
    bool is_pool = false;
  };
  Span<Layer> layers;
};
struct Pool {
  static constexpr std::string_view kName = "pool";
  fused::Pooling pooling;
  fused::Window window;
};
/// The query, the key, the value and the mask.
struct Attention {
  static constexpr std::string_view kName = "attention";
  double scale;
  fused::Masking masking;
};
/// The input, the two states, and the four LstmWeights. The results are those of LstmResult.
struct Lstm {
  static constexpr std::string_view kName = "lstm";
  Ints batch_sizes;
  bool reverse;
  Precision precision = Precision::kFloat32;
};

struct Quantize {
  static constexpr std::string_view kName = "quantize";
  int8::Affine affine;
  bool relu;
};
struct Dequantize {
  static constexpr std::string_view kName = "dequantize";
  int8::Affine affine;
};
/// One or two tensors of codes with the result's sizes. Only plans make it.
struct Recode {
  static constexpr std::string_view kName = "recode";
  int8::Recoding recoding;
};
/// The means of channels-last codes less their zero point, as codes. Only plans make it.
struct CodeMeans {
  static constexpr std::string_view kName = "int8 means";
  /// So many codes add up exactly in float32.
  static constexpr int64_t kMostPixels = 1 << 16;
  mixing::Axes axes;
  int32_t zero_point;
  /// Its scale is 1.
  int8::Affine result;
};
/// The input, the weight and the bias; and any right codes of `then`, which lie as the result does.
struct Int8Layer {
  static constexpr std::string_view kName = "int8 layer";
  int8::Settings settings;
  bool is_convolution;
  /// What a plan has it do to its codes, or null.
  const int8::Recoding* then = nullptr;
};

/// Float32 rows, the codes of a weight, and their scales, as prims/coded.h describes them.
struct CodedProduct {
  static constexpr std::string_view kName = "coded product";
  /// Zero for codes of 8 bits.
  int64_t group;
  int64_t block;
};

}  // namespace op

/// A class, so that the headers of operators need only its name. An operation may have besides:
/// - `bool may_fail() const`, if the values of its inputs could make it throw;
/// - `Independence independence(Ints result_sizes) const`, if a plan may run it in parts.
struct Operation
    : std::variant<op::Nothing, op::Map, op::Iota, op::Concatenate, op::Transfer, op::RandomBits,
                   op::Reduce, op::ArgReduce, op::Scan, op::Argsort, op::Search, op::Suppress,
                   op::Gather, op::Scatter, op::Nonzero, op::Mix, op::Matmul, op::Linear,
                   op::Convolution, op::ConvolutionChain, op::Pool, op::Softmax, op::LayerNorm,
                   op::Moments, op::Distances, op::Attention, op::Lstm, op::Quantize,
                   op::Dequantize, op::Recode, op::CodeMeans, op::Int8Layer, op::Fourier,
                   op::Decompose, op::CodedProduct, op::AlignRegions> {
  using variant::variant;
};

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
