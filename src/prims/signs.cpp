#include "prims/signs.h"

#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"

namespace rl::prims {

Tensor flipped(const Tensor& source, Signs signs) {
  if (signs == 0) return source;
  return view_by(source, [&](const Tensor& each) {
    return view_as(each, each.dtype(), each.sizes(), each.strides(), each.offset(),
                   each.signs() ^ signs);
  });
}

Tensor resolved(const Tensor& source) {
  Tensor result = as_stored(source);
  if ((source.signs() & kConjugated) != 0) result = conjugated(result);
  if ((source.signs() & kNegated) == 0) return result;
  return map([](Term x) { return (-x).to(x.dtype()); }, result);
}

void dispatch_resolved(const Primitive& primitive, Operands inputs, std::span<Tensor> results) {
  SmallVector<Tensor, 8> plain;
  for (const Operand input : inputs) plain.push_back(input->defined() ? resolved(input) : *input);
  SmallVector<Operand, 8> operands;
  for (const Tensor& tensor : plain) operands.push_back(tensor);
  dispatch(primitive, operands, results);
  const Tensor& destination = inputs[0];
  if (!primitive.writes_first_input() || destination.signs() == 0) return;
  copy_into(as_stored(destination), flipped(results[0], destination.signs()));
  results[0] = destination;
}

}  // namespace rl::prims
