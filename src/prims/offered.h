#pragma once

#include <span>

#include "tensor/tensor.h"

// Kernels that a backend may offer in place of an operator's composed form.
namespace rl::prims {

struct Operation;

enum class Offer : uint8_t {
  kLinear,
  kConvolution,
  kPool,
  kSoftmax,
  kLayerNorm,
  kAttention,
  kLstm,
  kTransposedConvolution,
  kMoments,
  kDistances,
  kMix,
  kSelection,
  kSearch,
  kFourier,
  kDecomposition,
  /// Of matrices for which linalg::is_modest is false.
  kLargeDecomposition,
  kRegions,
};

/// Whether these tensors, the first of which must be defined, can go to the kernel: they have one
/// dtype and one device, none is empty, has signs or needs a gradient, and the backend has it for
/// that dtype.
bool offered(Offer offer, Operands tensors);

/// Throws unless `tensor` is undefined or has these sizes.
void check_sizes(const Tensor& tensor, Ints sizes, std::string_view what);

struct ResultForm {
  Ints sizes;
  Ints strides;
  DType dtype;
};

/// Dispatches an operation that has no derivative, and whose caller has applied the shape rule.
void dispatch_offered(const Operation& operation, Operands inputs, Span<ResultForm> forms,
                      std::span<Tensor> results);

inline Tensor dispatch_offered(const Operation& operation, Operands inputs,
                               const ResultForm& form) {
  Tensor result;
  dispatch_offered(operation, inputs, {&form, 1}, {&result, 1});
  return result;
}

/// How an operation falls into parts that a plan may run one after another.
struct Independence {
  /// The result's first so many dimensions, which all its other tensors have too.
  uint32_t dims = 0;
  /// But for those with a bit here, counting inputs and then results. Each part needs all of them.
  uint64_t whole_tensors = 0;
};

}  // namespace rl::prims
