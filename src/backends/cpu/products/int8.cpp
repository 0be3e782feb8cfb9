// Conversions between float32 and 8-bit codes.
#include "backends/cpu/products/int8.h"

#include "backends/cpu/kernels.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// A vector loop that converts an element, in the units of parallel_for.
constexpr int64_t kConversionWork = 8;

}  // namespace

void quantize_dense(const float* values, prims::int8::Affine affine, bool relu, uint8_t* codes,
                    int64_t count) {
  parallel_for(count, kConversionWork, [&](int64_t begin, int64_t end) {
    kernels().int8->quantize(values + begin, 1 / affine.scale, rounding_for(affine, relu),
                             codes + begin, end - begin);
  });
}

prims::int8::Range range_of(const Tensor& input) {
  const Tensor dense = is_dense(input) ? input : row_major(input);
  return kernels().int8->range(dense.data<float>(), dense.numel());
}

const Kernel& prepare(const op::Quantize& quantize, Operands inputs, const Tensor& result,
                      Region& region) {
  return make_kernel(
      region, [quantize, count = result.numel(),
               staging = Staging::in(inputs[0], result.strides(), region)](Addresses operands) {
        quantize_dense(Staged(staging, operands[0]).data(), quantize.affine, quantize.relu,
                       as<uint8_t>(operands[1]), count);
      });
}

const Kernel& prepare(const op::Dequantize& dequantize, Operands inputs, const Tensor& result,
                      Region& region) {
  return make_kernel(
      region, [affine = dequantize.affine, count = result.numel(),
               staging = Staging::in(inputs[0], result.strides(), region)](Addresses operands) {
        const Staged codes(staging, operands[0]);
        parallel_for(count, kConversionWork, [&](int64_t begin, int64_t end) {
          kernels().int8->dequantize(codes.data<uint8_t>() + begin,
                                     static_cast<float>(affine.zero_point), affine.scale,
                                     as<float>(operands[1]) + begin, end - begin);
        });
      });
}

}  // namespace rl::cpu
