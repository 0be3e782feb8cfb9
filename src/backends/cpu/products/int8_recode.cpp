// Codes from codes, element by element, for operands with any strides.
#include <algorithm>

#include "backends/cpu/kernels.h"
#include "backends/cpu/products/int8.h"
#include "base/checked.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

class RecodeKernel final : public Kernel {
 public:
  RecodeKernel(const op::Recode& recode, Operands inputs, const Tensor& result, Region& region)
      : recoding_(kept_in(region, recode.recoding)), input_count_(inputs.size()) {
    Dims order;
    for (int64_t dim = 0; dim < result.dim(); ++dim) {
      if (result.size(dim) > 1) order.push_back(dim);
    }
    std::sort(order.begin(), order.end(),
              [&](int64_t a, int64_t b) { return result.stride(a) < result.stride(b); });
    Dims dense(result.dim(), 1);
    for (size_t i = 1; i < order.size(); ++i)
      dense[order[i]] = dense[order[i - 1]] * result.size(order[i - 1]);
    Ints strides[] = {{}, {}, result.strides()};
    for (size_t i = 0; i < input_count_; ++i) {
      const bool lies_across = !order.empty() && inputs[i]->stride(order[0]) != 1;
      if (lies_across) stagings_[i] = Staging::in(inputs[i], dense, region);
      strides[i] = strides[1] = lies_across ? Ints(dense) : inputs[i]->strides();
    }
    for (const int64_t dim : order)
      add_axis({result.size(dim), {strides[0][dim], strides[1][dim], strides[2][dim]}});
    if (axes_.size() == 1) axes_.push_back({1, {}});
  }

  void run(Addresses operands) const override {
    constexpr int64_t kPiece = 4096;
    constexpr int64_t kCodeWork = 8;
    const Staged left(stagings_[0], operands[0]);
    const Staged right(stagings_[1], operands[1]);
    uint8_t* const starts[] = {left.data<uint8_t>(),
                               (input_count_ == 2 ? right : left).data<uint8_t>(),
                               as<uint8_t>(operands[input_count_])};
    const int64_t columns = std::min(axes_[0].size, kPiece);
    const int64_t rows = std::min(axes_[1].size, kPiece / columns);
    int64_t pieces = ceil_div(axes_[0].size, columns) * ceil_div(axes_[1].size, rows);
    for (size_t i = 2; i < axes_.size(); ++i) pieces *= axes_[i].size;
    parallel_for(pieces, rows * columns * kCodeWork, [&](int64_t begin, int64_t end) {
      for (int64_t piece = begin; piece < end; ++piece) recode_piece(piece, rows, columns, starts);
    });
  }

 private:
  struct Axis {
    int64_t size;
    /// Of the left codes, the right ones and the result.
    std::array<int64_t, 3> strides;
  };

  void add_axis(const Axis& axis) {
    Axis& last = axes_.back();
    const auto continues = [&](int64_t outer, int64_t inner) { return outer == inner * last.size; };
    if (std::equal(axis.strides.begin(), axis.strides.end(), last.strides.begin(), continues)) {
      last.size *= axis.size;
    } else {
      axes_.push_back(axis);
    }
  }

  void recode_piece(int64_t piece, int64_t rows, int64_t columns, uint8_t* const* starts) const {
    uint8_t* at[] = {starts[0], starts[1], starts[2]};
    int64_t counts[] = {columns, rows};
    for (size_t i = 0; i < axes_.size(); ++i) {
      const int64_t grain = i < 2 ? counts[i] : 1;
      const int64_t parts = ceil_div(axes_[i].size, grain);
      const int64_t position = piece % parts * grain;
      piece /= parts;
      for (size_t k = 0; k < 3; ++k) at[k] += position * axes_[i].strides[k];
      if (i < 2) counts[i] = std::min(grain, axes_[i].size - position);
    }
    const std::array<int64_t, 3>& steps = axes_[1].strides;
    kernels().int8->recode(
        recoding_, {at[0], steps[0], at[1], steps[1], at[2], steps[2], counts[1], counts[0]});
  }

  prims::int8::Recoding recoding_;
  size_t input_count_;
  Staging stagings_[2];
  /// The innermost first, which is dense.
  SmallVector<Axis, 4> axes_ = {Axis{1, {1, 1, 1}}};
};

}  // namespace

prims::int8::Recoding kept_in(Region& region, prims::int8::Recoding recoding) {
  if (recoding.table != nullptr)
    recoding.table = &region.make<std::array<uint8_t, 256>>(*recoding.table);
  return recoding;
}

const Kernel& prepare(const op::Recode& recode, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<RecodeKernel>(recode, inputs, result, region);
}

}  // namespace rl::cpu
