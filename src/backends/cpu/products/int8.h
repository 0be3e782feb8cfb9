#pragma once

#include "backends/cpu/copy.h"
#include "backends/cpu/products/int8_loops.h"

// The kernels of prims/int8.h.
namespace rl::cpu {

const Kernel& prepare(const op::Quantize& quantize, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Dequantize& dequantize, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Recode& recode, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Int8Layer& layer, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::CodedProduct& product, Operands inputs, const Tensor& result,
                      Region& region);
prims::int8::Range range_of(const Tensor& input);

/// With a table of its own, which `region` holds.
prims::int8::Recoding kept_in(Region& region, prims::int8::Recoding recoding);
void quantize_dense(const float* values, prims::int8::Affine affine, bool relu, uint8_t* codes,
                    int64_t count);

}  // namespace rl::cpu
