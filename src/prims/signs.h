#pragma once

#include <span>

#include "prims/primitive.h"

// Views that are conjugated or negated by a flag. No backend sees one: a primitive reads a copy
// with the signs applied, and writes through such a copy.
namespace rl::prims {

/// A view with these changes of sign on top of those that `source` has.
Tensor flipped(const Tensor& source, Signs signs);
/// A real tensor is its own conjugate.
inline Tensor conjugate_view(const Tensor& source) {
  return flipped(source, is_complex(source.dtype()) ? kConjugated : 0);
}
/// A view of the elements as they lie in memory.
inline Tensor as_stored(const Tensor& source) { return flipped(source, source.signs()); }
/// The same values with no flags: `source` itself, or a copy.
Tensor resolved(const Tensor& source);

inline bool has_signs(Operands tensors) {
  for (const Operand tensor : tensors) {
    if (tensor->defined() && tensor->signs() != 0) return true;
  }
  return false;
}

/// `dispatch`, for inputs of which some have signs.
void dispatch_resolved(const Primitive& primitive, Operands inputs, std::span<Tensor> results);

}  // namespace rl::prims
