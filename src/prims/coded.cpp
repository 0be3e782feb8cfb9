#include "prims/coded.h"

#include "prims/operation.h"

namespace rl::prims::coded {
namespace {

Tensor coded_product(const op::CodedProduct& product, Operands inputs) {
  const int64_t outputs = inputs[1]->size(0);
  return dispatch_offered(product, inputs,
                          {{inputs[0]->size(0), outputs}, {outputs, 1}, DType::kFloat32});
}

}  // namespace

Tensor byte_product(const Tensor& rows, const Tensor& codes, const Tensor& scales) {
  constexpr int64_t kBlock = 32;
  return coded_product({0, kBlock}, {rows, codes, scales});
}

Tensor nibble_product(const Tensor& rows, const Tensor& codes, const Tensor& pairs, int64_t block) {
  return coded_product({rows.size(1) / pairs.size(0), block}, {rows, codes, pairs});
}

}  // namespace rl::prims::coded
