// Float32 rows times weights that are stored as codes of 8 or 4 bits.
#include <cmath>
#include <numeric>

#include "backends/cpu/kernels.h"
#include "backends/cpu/products/int8.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/element.h"

namespace rl::cpu {
namespace {

/// Weight by weight, so that an infinity in a row gives what it does in a plain product.
void multiply_nibbles_plainly(const CodedBlock& block, int64_t row) {
  const int64_t half = block.columns / 2;
  const auto number = [&](int64_t at) -> float {
    if (block.has_bfloat_scales) return static_cast<const BFloat16*>(block.scales)[at];
    return static_cast<const float*>(block.scales)[at];
  };
  for (int64_t column = 0; column < block.columns; ++column) {
    float sum = 0;
    for (int64_t k = 0; k < block.depth; ++k) {
      const int code = block.codes[k * half + column % half] >> (column / half * 4) & 15;
      const int64_t at = 2 * (k / block.group * block.out_stride + column);
      sum += block.left[row * block.depth + k] *
             (static_cast<float>(code - 8) * number(at) + number(at + 1));
    }
    block.out[row * block.out_stride + column] = sum;
  }
}

class CodedKernel final : public Kernel {
 public:
  CodedKernel(const op::CodedProduct& product, Operands inputs, const Tensor& result,
              Region& region)
      : product_(product),
        rows_(result.size(0)),
        depth_(inputs[0]->size(1)),
        columns_(result.size(1)),
        scale_dtype_(inputs[2]->dtype()),
        left_(Staging::row_major(inputs[0], region)),
        codes_(Staging::row_major(inputs[1], region)),
        scales_(Staging::row_major(inputs[2], region)),
        result_(Staging::out(result, {columns_, 1}, DType::kFloat32, region)) {}

  void run(Addresses operands) const override {
    const Staged left(left_, operands[0]);
    const Staged codes(codes_, operands[1]);
    const Staged scales(scales_, operands[2]);
    const Staged result(result_, operands[3]);
    const CodedBlock all{left.data(),
                         rows_,
                         depth_,
                         codes.data<uint8_t>(),
                         columns_,
                         scales.data(),
                         result.data(),
                         columns_,
                         product_.group,
                         nullptr,
                         scale_dtype_ == DType::kBFloat16};
    product_.group == 0 ? multiply_bytes(all) : multiply_nibbles(all);
    result.deliver();
  }

 private:
  /// Calls `multiply` with each block of outputs.
  void for_each_block(const CodedBlock& all, FunctionRef<void(const CodedBlock&)> multiply) const {
    const int64_t width = product_.block;
    const int64_t packing = product_.group == 0 ? 1 : 2;
    parallel_for(ceil_div(columns_, width), (rows_ + 2) * depth_ * width,
                 [&](int64_t begin, int64_t end) {
                   for (int64_t first = begin * width; first < end * width; first += width) {
                     CodedBlock block = all;
                     block.codes += first * depth_ / packing;
                     block.columns = std::min(width, columns_ - first);
                     block.scales = static_cast<const std::byte*>(all.scales) +
                                    first * packing * item_size(scale_dtype_);
                     block.out += first;
                     multiply(block);
                   }
                 });
  }

  void multiply_bytes(const CodedBlock& all) const {
    for_each_block(all, [](const CodedBlock& block) { kernels().int8->multiply_by_bytes(block); });
  }

  void multiply_nibbles(CodedBlock all) const {
    const int64_t groups = depth_ / all.group;
    const Scratch<float> sums(rows_ * groups);
    SmallVector<int64_t, 8> unbounded_rows;
    for (int64_t i = 0; i < rows_ * groups; ++i) {
      sums.data()[i] = std::reduce(all.left + i * all.group, all.left + (i + 1) * all.group);
      if (!std::isfinite(sums.data()[i]) &&
          (unbounded_rows.empty() || unbounded_rows.back() != i / groups))
        unbounded_rows.push_back(i / groups);
    }
    all.group_sums = sums.data();
    for_each_block(all, [&](const CodedBlock& block) {
      kernels().int8->multiply_by_nibbles(block);
      for (const int64_t row : unbounded_rows) multiply_nibbles_plainly(block, row);
    });
  }

  op::CodedProduct product_;
  int64_t rows_;
  int64_t depth_;
  int64_t columns_;
  DType scale_dtype_;
  Staging left_;
  Staging codes_;
  Staging scales_;
  Staging result_;
};

}  // namespace

const Kernel& prepare(const op::CodedProduct& product, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<CodedKernel>(product, inputs, result, region);
}

}  // namespace rl::cpu
