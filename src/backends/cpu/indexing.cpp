#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/scalar_loops.h"
#include "backends/cpu/walk.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Combine;
using prims::NegativeIndices;
using prims::Selector;

/// Pairs each position of a plain tensor with the offset that the selectors give it in an indexed
/// one.
class Addresses {
 public:
  /// A row of positions. If `offsets` is null, the indexed side is evenly spaced too.
  struct Row {
    int64_t indexed_offset(int64_t i) const {
      return offsets != nullptr ? offsets[i] : indexed + i * indexed_stride;
    }

    int64_t count;
    int64_t plain;
    int64_t plain_stride;
    int64_t indexed;
    int64_t indexed_stride;
    const int64_t* offsets;
  };

  Addresses(const Tensor& plain, const Tensor& indexed, Span<Selector> selectors,
            NegativeIndices negatives, bool keep_order)
      : wraps_(negatives == NegativeIndices::kWrap),
        walk_(plain.sizes(), gather_strides(plain, indexed, selectors), keep_order) {}

  int64_t row_count() const { return walk_.planes() * walk_.rows(); }
  int64_t row_length() const { return walk_.columns(); }

  void for_each_row(int64_t begin, int64_t end, FunctionRef<void(const Row&)> body) const {
    bool varies = false;
    for (size_t i = 0; i < indices_.size(); ++i)
      varies |= walk_.column_stride(kFirstIndex + i) != 0;
    // A row that is broadcast may be of any length, so it is taken in pieces.
    const int64_t longest = std::min(row_length(), Pacer::kStepsBetweenChecks);
    const Scratch<int64_t> offsets(varies ? longest : 0);
    Dims plane(kFirstIndex + indices_.size());
    Pacer pacer;
    for (int64_t index = begin; index < end; ++index) {
      const int64_t row = index % walk_.rows();
      if (index == begin || row == 0) walk_.locate(index / walk_.rows(), plane.data());
      for (int64_t column = 0; column < row_length(); column += longest) {
        const int64_t length = std::min(longest, row_length() - column);
        pacer.count(length);
        body(row_at(plane, row, column, length, varies ? offsets.data() : nullptr));
      }
    }
  }

 private:
  static constexpr size_t kFirstIndex = 2;

  struct Index {
    const int64_t* values;
    size_t dim;
    int64_t size;
    int64_t stride;
  };

  /// The strides of the plain tensor, of the indexed one, and of each index. Fills `indices_`.
  SmallVector<Dims, 4> gather_strides(const Tensor& plain, const Tensor& indexed,
                                      Span<Selector> selectors) {
    SmallVector<Dims, 4> strides{Dims(plain.strides()), Dims(plain.sizes().size(), 0)};
    for (size_t dim = 0; dim < selectors.size(); ++dim) {
      const Tensor& index = selectors[dim].index;
      if (index.defined()) {
        indices_.push_back(
            {index.data<int64_t>(), dim, indexed.sizes()[dim], indexed.strides()[dim]});
        strides.push_back(broadcast_strides(index, plain.sizes()));
      } else {
        strides[1][selectors[dim].axis] += indexed.strides()[dim];
      }
    }
    return strides;
  }

  /// `offsets` is filled, unless it is null because no index varies along a row.
  Row row_at(Ints plane, int64_t row, int64_t column, int64_t length, int64_t* offsets) const {
    const auto start = [&](size_t operand) {
      return plane[operand] + row * walk_.row_stride(operand) +
             column * walk_.column_stride(operand);
    };
    Row found{length, start(0), walk_.column_stride(0), start(1), walk_.column_stride(1), nullptr};
    for (int64_t j = 0; offsets != nullptr && j < length; ++j) offsets[j] = found.indexed_offset(j);
    found.offsets = offsets;
    for (size_t i = 0; i < indices_.size(); ++i) {
      const Index each = indices_[i];
      const int64_t* values = each.values + start(kFirstIndex + i);
      const int64_t stride = walk_.column_stride(kFirstIndex + i);
      if (offsets == nullptr) found.indexed += offset_of(each, *values);
      for (int64_t j = 0; offsets != nullptr && j < length; ++j)
        offsets[j] += offset_of(each, values[j * stride]);
    }
    return found;
  }

  int64_t offset_of(const Index& index, int64_t value) const {
    const int64_t position = value < 0 && wraps_ ? value + index.size : value;
    RL_CHECK(position >= 0 && position < index.size,
             "index out of range: index {} is out of bounds for dimension {} with size {}", value,
             index.dim, index.size);
    return position * index.stride;
  }

  bool wraps_;
  SmallVector<Index, 4> indices_;
  Walk walk_;
};

/// Calls `visit` with the size of an element as a constant.
template <typename Visit>
void visit_item_size(DType dtype, const Visit& visit) {
  switch (item_size(dtype)) {
    case 1: return visit(std::integral_constant<int64_t, 1>());
    case 2: return visit(std::integral_constant<int64_t, 2>());
    case 4: return visit(std::integral_constant<int64_t, 4>());
    case 8: return visit(std::integral_constant<int64_t, 8>());
    default: return visit(std::integral_constant<int64_t, 16>());
  }
}

/// Copies a row from the indexed tensor to the plain one, or back.
template <bool kToPlain>
void copy_row(const Addresses::Row& row, const Tensor& plain, const Tensor& indexed) {
  std::byte* const plain_data = plain.data();
  std::byte* const indexed_data = indexed.data();
  visit_item_size(plain.dtype(), [&](auto item) {
    const auto move = [&](int64_t i, size_t bytes) {
      std::byte* a = plain_data + (row.plain + i * row.plain_stride) * item;
      std::byte* b = indexed_data + row.indexed_offset(i) * item;
      std::memmove(kToPlain ? a : b, kToPlain ? b : a, bytes);
    };
    if (row.offsets == nullptr && row.plain_stride == 1 && row.indexed_stride == 1) {
      return move(0, row.count * item);
    }
    for (int64_t i = 0; i < row.count; ++i) move(i, item);
  });
}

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

}  // namespace

void Backend::gather(const Tensor& source, Span<Selector> selectors, NegativeIndices negatives,
                     const Tensor& result) {
  const Addresses addresses(result, source, selectors, negatives, false);
  parallel_for(addresses.row_count(), addresses.row_length() * kElementWork,
               [&](int64_t begin, int64_t end) {
                 addresses.for_each_row(begin, end, [&](const Addresses::Row& row) {
                   copy_row<true>(row, result, source);
                 });
               });
}

// On one thread and in order, so that equal indices give the same bits on every call.
void Backend::scatter(const Tensor& destination, Span<Selector> selectors,
                      NegativeIndices negatives, const Tensor& values, Combine combine) {
  if (values.numel() == 0) return;
  const Addresses addresses(values, destination, selectors, negatives, true);
  const MapKernel add_run = is_floating(values.dtype())
                                ? scalar_loop(prims::ScalarOp::kAdd, compute_dtype(values.dtype()))
                                : nullptr;
  addresses.for_each_row(0, addresses.row_count(), [&](const Addresses::Row& row) {
    if (combine == Combine::kReplace) return copy_row<false>(row, values, destination);
    visit_dtype(values.dtype(), [&]<typename T>(T) {
      T* const to = destination.data<T>();
      const T* const from = values.data<T>() + row.plain;
      if constexpr (std::is_floating_point_v<T>) {
        if (combine == Combine::kAdd && row.offsets == nullptr && row.plain_stride == 1 &&
            row.indexed_stride == 1) {
          return add_run(to + row.indexed, to + row.indexed, from, nullptr, row.count);
        }
      }
      for (int64_t i = 0; i < row.count; ++i) {
        T& element = to[row.indexed_offset(i)];
        element = combined(combine, element, from[i * row.plain_stride]);
      }
    });
  });
}

void Backend::nonzero(const Tensor& mask, const Tensor& result) {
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
    for (size_t dim = sizes.size(); dim-- > 0; rest /= sizes[dim]) out[dim] = rest % sizes[dim];
    out += sizes.size();
  }
}

}  // namespace rl::cpu
