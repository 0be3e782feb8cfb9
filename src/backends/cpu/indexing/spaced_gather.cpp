#include "backends/cpu/indexing/spaced_gather.h"

#include "backends/cpu/copy.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// The step between values that are evenly spaced and all in [0, size).
std::optional<int64_t> even_spacing(const int64_t* values, int64_t count, int64_t stride,
                                    int64_t size) {
  int64_t step = 0;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t value = values[i * stride];
    if (value < 0 || value >= size) return std::nullopt;
    if (i == 1) step = value - values[0];
    if (i > 1 && value - values[(i - 1) * stride] != step) return std::nullopt;
  }
  return step;
}

}  // namespace

std::optional<SpacedGather> SpacedGather::of(const op::Gather& gather, Operands inputs,
                                             const Tensor& result) {
  constexpr int64_t kFewestElements = 512;
  if (result.numel() < kFewestElements) return std::nullopt;
  const Tensor& source = inputs[0];
  SpacedGather spaced;
  spaced.dtype_ = result.dtype();
  spaced.sizes_ = Dims(result.sizes());
  spaced.result_strides_ = Dims(result.strides());
  spaced.source_strides_ = Dims(result.sizes().size(), 0);
  for (size_t dim = 0; dim < gather.rank; ++dim) {
    if (gather.axes[dim] != op::Addressing::kByIndex) {
      spaced.source_strides_[gather.axes[dim]] += source.strides()[dim];
      continue;
    }
    const Dims strides = broadcast_strides(inputs[1 + spaced.indices_.size()], result.sizes());
    Index index{0, 1, 0, source.sizes()[dim], source.strides()[dim]};
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      if (strides[axis] == 0 || result.sizes()[axis] == 1) continue;
      if (index.count > 1) return std::nullopt;
      index.axis = axis;
      index.count = result.sizes()[axis];
      index.stride = strides[axis];
    }
    spaced.indices_.push_back(index);
  }
  return spaced;
}

bool SpacedGather::try_copy(Addresses operands) const {
  Dims strides = source_strides_;
  int64_t first = 0;
  for (size_t i = 0; i < indices_.size(); ++i) {
    const Index& index = indices_[i];
    const int64_t* const values = as<int64_t>(operands[1 + i]);
    const auto step = even_spacing(values, index.count, index.stride, index.source_size);
    if (!step) return false;
    first += values[0] * index.source_stride;
    strides[index.axis] += *step * index.source_stride;
  }
  copy_strided(sizes_, dtype_, operands[1 + indices_.size()], result_strides_,
               operands[0] + first * static_cast<int64_t>(item_size(dtype_)), strides);
  return true;
}

}  // namespace rl::cpu
