#pragma once

#include "tensor/tensor.h"

// Primitives that address elements by the values of other tensors.
namespace rl::prims {

/// How gather and scatter find the coordinate in one dimension of the indexed tensor, for a
/// position in the result or in the values.
struct Selector {
  /// The position's own coordinate along `axis`, whose size must not pass the dimension's.
  static Selector along(int64_t axis) { return {Tensor(), axis}; }
  /// The element of an int64 tensor that is broadcast over the positions.
  static Selector by(Tensor index) { return {std::move(index), 0}; }

  Tensor index;
  int64_t axis;
};

enum class NegativeIndices : uint8_t { kRefuse, kWrap };
/// How scatter meets the element that is there. Of several values that replace one, the last stays.
enum class Combine : uint8_t { kReplace, kAdd, kMultiply, kMin, kMax };

/// result[p] = source[selectors[0](p), selectors[1](p), ...], for a result with these sizes and
/// dense strides. An index out of range is an error.
Tensor gather(const Tensor& source, Span<Selector> selectors, NegativeIndices negatives, Ints sizes,
              Ints strides);
/// destination[selectors[0](p), selectors[1](p), ...] meets values[p], which has the same dtype.
void scatter_into(const Tensor& destination, Span<Selector> selectors, NegativeIndices negatives,
                  const Tensor& values, Combine combine);
/// The coordinates of the true elements of a bool tensor, in order: int64[count, rank].
Tensor nonzero(const Tensor& mask);

}  // namespace rl::prims
