#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/map_loops.h"
#include "backends/cpu/scalar_loops.h"
#include "backends/cpu/walk.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Combine;

/// Pairs the positions of a plain tensor with the offsets that indices give them in an indexed one,
/// as runs that lie end to end on both sides.
class IndexedRuns {
 public:
  /// `inputs` are those of the operation. With `spreads`, a run may be one element of `plain`.
  IndexedRuns(const Tensor& plain, const Tensor& indexed, const op::Addressing& addressing,
              Operands inputs, bool keep_order, bool spreads = false)
      : wraps_(addressing.negatives == prims::NegativeIndices::kWrap),
        item_(static_cast<int64_t>(item_size(plain.dtype()))),
        walk_(plain.sizes(), all_strides(plain, indexed, addressing, inputs), keep_order) {
    bool has_runs = walk_.column_stride(0) == (spreads ? 0 : 1) && walk_.column_stride(1) == 1;
    for (size_t i = 0; i < indices_.size(); ++i)
      has_runs &= walk_.column_stride(kFirstIndex + i) == 0;
    if (has_runs) width_ = walk_.take_columns();
  }

  int64_t count() const { return walk_.planes() * walk_.rows() * walk_.columns(); }
  int64_t width() const { return width_; }

  /// Calls `move(plain offset, plain step, indexed offsets, count)` for some runs at a time. All
  /// count bytes.
  template <typename Move>
  void for_each(Addresses operands, int64_t begin, int64_t end, const Move& move) const {
    SmallVector<int64_t, 8> starts(kFirstIndex + indices_.size());
    int64_t offsets[kMostRuns];
    Pacer pacer;
    int64_t column = begin == 0 ? 0 : begin % walk_.columns();
    for (int64_t line = begin == 0 ? 0 : begin / walk_.columns(); begin < end; ++line, column = 0) {
      const int64_t row = line < walk_.rows() ? line : line % walk_.rows();
      walk_.locate(line < walk_.rows() ? 0 : line / walk_.rows(), starts.data());
      while (column < walk_.columns() && begin < end) {
        const auto start = [&](size_t operand) {
          return starts[operand] + row * walk_.row_stride(operand) +
                 column * walk_.column_stride(operand);
        };
        const int64_t count = std::min({kMostRuns, walk_.columns() - column, end - begin});
        const int64_t first = start(1) * item_;
        const int64_t step = walk_.column_stride(1) * item_;
        for (int64_t j = 0; j < count; ++j) offsets[j] = first + j * step;
        for (size_t i = 0; i < indices_.size(); ++i) {
          add_offsets(indices_[i], as<int64_t>(operands[1 + i]) + start(kFirstIndex + i),
                      walk_.column_stride(kFirstIndex + i), count, offsets);
        }
        move(start(0) * item_, walk_.column_stride(0) * item_, offsets, count);
        pacer.count(count * width_);
        column += count;
        begin += count;
      }
    }
  }

 private:
  static constexpr size_t kFirstIndex = 2;
  static constexpr int64_t kMostRuns = 256;

  struct Index {
    size_t dim;
    int64_t size;
    int64_t step;
  };

  /// The strides of the plain tensor, of the indexed one, and of each index. Fills `indices_`.
  SmallVector<Dims, 4> all_strides(const Tensor& plain, const Tensor& indexed,
                                   const op::Addressing& addressing, Operands inputs) {
    SmallVector<Dims, 4> strides{Dims(plain.strides()), Dims(plain.sizes().size(), 0)};
    for (size_t dim = 0; dim < addressing.rank; ++dim) {
      if (addressing.axes[dim] == op::Addressing::kByIndex) {
        indices_.push_back({dim, indexed.sizes()[dim], indexed.strides()[dim] * item_});
        strides.push_back(broadcast_strides(inputs[indices_.size()], plain.sizes()));
      } else {
        strides[1][addressing.axes[dim]] += indexed.strides()[dim];
      }
    }
    return strides;
  }

  void add_offsets(const Index index, const int64_t* values, int64_t stride, int64_t count,
                   int64_t* offsets) const {
    for (int64_t j = 0; j < count; ++j) {
      int64_t position = values[j * stride];
      if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(index.size)) [[unlikely]] {
        RL_CHECK(wraps_ && position < 0 && position >= -index.size,
                 "index out of range: index {} is out of bounds for dimension {} with size {}",
                 position, index.dim, index.size);
        position += index.size;
      }
      offsets[j] += position * index.step;
    }
  }

  bool wraps_;
  int64_t item_;
  int64_t width_ = 1;
  SmallVector<Index, 2> indices_;
  Walk walk_;
};

template <typename T>
T combined(Combine combine, T old_value, T new_value) {
  using Number = std::conditional_t<std::is_same_v<T, Bool8>, int64_t, Compute<T>>;
  using Wrapping = std::conditional_t<std::is_integral_v<Number>, uint64_t, Number>;
  const auto a = convert_element<Number>(old_value);
  const auto b = convert_element<Number>(new_value);
  switch (combine) {
    case Combine::kAdd: return convert_element<T>(Number(Wrapping(a) + Wrapping(b)));
    case Combine::kMultiply: return convert_element<T>(Number(Wrapping(a) * Wrapping(b)));
    case Combine::kMin: return b < a || std::isnan(b) ? new_value : old_value;
    default: return b > a || std::isnan(b) ? new_value : old_value;
  }
}

/// For the dtypes that have no vector code.
template <typename T, Combine kCombine>
void combine_runs(const RowMove& move) {
  for (int64_t row = 0; row < move.rows; ++row) {
    std::byte* to =
        move.to + (move.to_offsets != nullptr ? move.to_offsets[row] : row * move.to_step);
    const std::byte* from =
        move.from + (move.from_offsets != nullptr ? move.from_offsets[row] : row * move.from_step);
    for (int64_t i = 0; i < move.width; ++i, to += sizeof(T), from += sizeof(T)) {
      if constexpr (kCombine == Combine::kReplace) {
        std::memmove(to, from, sizeof(T));
      } else {
        *as<T>(to) = combined(kCombine, *as<T>(to), *reinterpret_cast<const T*>(from));
      }
    }
  }
}

RowMover run_copier(DType dtype) {
  switch (item_size(dtype)) {
    case 1: return combine_runs<uint8_t, Combine::kReplace>;
    case 2: return combine_runs<uint16_t, Combine::kReplace>;
    case 4: return kernels().maps->float_rows.copy;
    case 8: return kernels().maps->double_rows.copy;
    default: return combine_runs<std::array<uint64_t, 2>, Combine::kReplace>;
  }
}

RowMover run_combiner(DType dtype, Combine combine) {
  if (combine == Combine::kReplace) return run_copier(dtype);
  if ((dtype == DType::kFloat32 || dtype == DType::kFloat64) && combine != Combine::kMultiply) {
    const RowMovers& movers =
        dtype == DType::kFloat32 ? kernels().maps->float_rows : kernels().maps->double_rows;
    return combine == Combine::kAdd   ? movers.add
           : combine == Combine::kMin ? movers.minimum
                                      : movers.maximum;
  }
  return visit_dtype(dtype, [combine]<typename T>(T) -> RowMover {
    switch (combine) {
      case Combine::kAdd: return combine_runs<T, Combine::kAdd>;
      case Combine::kMultiply: return combine_runs<T, Combine::kMultiply>;
      case Combine::kMin: return combine_runs<T, Combine::kMin>;
      default: return combine_runs<T, Combine::kMax>;
    }
  });
}

}  // namespace

const Kernel& prepare(const op::Gather& gather, Operands inputs, const Tensor& result,
                      Region& region) {
  const auto* runs = &region.make<IndexedRuns>(result, inputs[0], gather, inputs, false);
  return make_kernel(
      region, [runs, copy = run_copier(result.dtype()), last = inputs.size()](Addresses operands) {
        parallel_for(runs->count(), kElementWork + runs->width() * kElementWork / 4,
                     [&](int64_t begin, int64_t end) {
                       runs->for_each(
                           operands, begin, end,
                           [&](int64_t first, int64_t step, const int64_t* offsets, int64_t count) {
                             copy({operands[last] + first, step, nullptr, operands[0], 0, offsets,
                                   count, runs->width()});
                           });
                     });
      });
}

// On one thread and in order, so that equal indices give the same bits on every call.
const Kernel& prepare(const op::Scatter& scatter, Operands inputs, const Tensor& result,
                      Region& region) {
  if (inputs[0]->numel() == 0) return make_kernel(region, [](Addresses) {});
  const size_t item = item_size(result.dtype());
  const bool fills = scatter.combine == Combine::kReplace && (item == 4 || item == 8) &&
                     storage_extent(inputs[0]->sizes(), inputs[0]->strides()) == 1;
  const auto* runs = &region.make<IndexedRuns>(inputs[0], result, scatter, inputs, true, fills);
  const RowMover combine = !fills      ? run_combiner(result.dtype(), scatter.combine)
                           : item == 4 ? kernels().maps->float_rows.spread
                                       : kernels().maps->double_rows.spread;
  return make_kernel(region, [runs, combine, last = inputs.size()](Addresses operands) {
    runs->for_each(operands, 0, runs->count(),
                   [&](int64_t first, int64_t step, const int64_t* offsets, int64_t count) {
                     combine({operands[last], 0, offsets, operands[0] + first, step, nullptr, count,
                              runs->width()});
                   });
  });
}

void compute(const op::Nonzero&, Operands inputs, const Tensor& result) {
  const Tensor& mask = inputs[0];
  const Tensor dense = row_major(mask);
  const Bool8* const flags = dense.data<Bool8>();
  int64_t* out = result.data<int64_t>();
  const Ints sizes = mask.sizes();
  for (int64_t i = 0, count = mask.numel(); i < count; ++i) {
    // Most flags are clear, so they are passed over eight at a time.
    for (uint64_t eight = 0; i + 8 < count; i += 8) {
      std::memcpy(&eight, flags + i, sizeof eight);
      if (eight != 0) {
        i += std::countr_zero(eight) / 8;
        break;
      }
    }
    if (!flags[i]) continue;
    int64_t rest = i;
    for (size_t dim = sizes.size(); dim-- > 1; rest /= sizes[dim]) out[dim] = rest % sizes[dim];
    if (!sizes.empty()) out[0] = rest;
    out += sizes.size();
  }
}

}  // namespace rl::cpu
