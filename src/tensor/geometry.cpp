#include "tensor/geometry.h"

#include <algorithm>

#include "base/checked.h"
#include "base/text.h"

namespace rl {
namespace {

/// Dense strides with the dimensions in `order`, innermost first.
Dims strides_in_order(Ints sizes, Ints order) {
  Dims strides(sizes.size());
  int64_t step = 1;
  for (const int64_t dim : order) {
    strides[dim] = step;
    step = checked_mul(step, std::max<int64_t>(sizes[dim], 1));
  }
  return strides;
}

Dims channels_last_order(size_t rank) {
  Dims order{1};
  for (size_t dim = rank - 1; dim >= 2; --dim) order.push_back(static_cast<int64_t>(dim));
  order.push_back(0);
  return order;
}

/// Positive if dimension `a` belongs outside `b`, negative if inside, zero if no operand says.
int compare_dims(Ints sizes, Span<Dims> operand_strides, int64_t a, int64_t b) {
  for (const Dims& strides : operand_strides) {
    if (strides[a] == 0 || strides[b] == 0) continue;
    if (strides[a] != strides[b]) return strides[a] > strides[b] ? 1 : -1;
    if (sizes[a] > sizes[b]) return 1;
  }
  return 0;
}

/// The dimensions from innermost to outermost. The comparison is not a total order, so the result
/// depends on this being an insertion sort that looks past undecided pairs.
Dims memory_order(Ints sizes, Span<Dims> operand_strides) {
  Dims order;
  for (size_t dim = sizes.size(); dim-- > 0;) order.push_back(static_cast<int64_t>(dim));
  for (size_t next = 1; next < order.size(); ++next) {
    size_t moving = next;
    for (size_t inner = next; inner-- > 0;) {
      const int verdict = compare_dims(sizes, operand_strides, order[inner], order[moving]);
      if (verdict < 0) break;
      if (verdict > 0) {
        std::swap(order[inner], order[moving]);
        moving = inner;
      }
    }
  }
  return order;
}

/// Whether the strides grow in channels-last order. Where that is ambiguous, they do not.
bool resembles_channels_last(Ints sizes, Ints strides) {
  if (strides[1] == 0) return false;
  int64_t least = 0;
  for (const int64_t dim : channels_last_order(sizes.size())) {
    if (sizes[dim] == 0 || strides[dim] < least) return false;
    if (dim == 0 && least == strides[1]) return false;
    least = checked_mul(strides[dim], sizes[dim]);
  }
  return true;
}

}  // namespace

void fail_dim_range(int64_t dim, int64_t rank) {
  fail("dimension out of range: expected one from {} to {}, but got {}", -rank, rank - 1, dim);
}

int64_t element_count(Ints sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    RL_CHECK(size >= 0, "a tensor cannot have a negative dimension: {}", to_string(sizes));
    count = checked_mul(count, size);
  }
  return count;
}

int64_t storage_extent(Ints sizes, Ints strides) {
  RL_CHECK(sizes.size() == strides.size(), "sizes {} and strides {} differ in length",
           to_string(sizes), to_string(strides));
  if (element_count(sizes) == 0) return 0;
  int64_t extent = 1;
  for (size_t i = 0; i < sizes.size(); ++i) {
    RL_CHECK(strides[i] >= 0, "a tensor cannot have negative strides: {}", to_string(strides));
    extent = checked_add(extent, checked_mul(sizes[i] - 1, strides[i]));
  }
  return extent;
}

Dims contiguous_strides(Ints sizes) {
  Dims strides(sizes.size(), 1);
  for (size_t i = sizes.size(); i-- > 1;) {
    strides[i - 1] = checked_mul(strides[i], std::max<int64_t>(sizes[i], 1));
  }
  return strides;
}

Dims channels_last_strides(Ints sizes) {
  return strides_in_order(sizes, channels_last_order(sizes.size()));
}

int64_t pixel_step(Ints sizes, Ints strides) {
  if (sizes[1] > 1 && strides[1] != 1) return 0;
  int64_t step = 0;
  int64_t next = 0;
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (dim == 1 || sizes[dim] == 1) continue;
    if (step == 0) step = next = strides[dim];
    if (strides[dim] != next || step < sizes[1]) return 0;
    next *= sizes[dim];
  }
  return step != 0 ? step : sizes[1];
}

int64_t gap_between_pixels(Ints sizes, Ints strides) {
  return std::max<int64_t>(pixel_step(sizes, strides) - sizes[1], 0);
}

Dims strides_for(Ints sizes, MemoryFormat format) {
  if (format == MemoryFormat::kContiguous) return contiguous_strides(sizes);
  RL_CHECK(format != MemoryFormat::kPreserve, "preserve_format needs a tensor to take it from");
  const size_t rank = format == MemoryFormat::kChannelsLast ? 4 : 5;
  RL_CHECK(sizes.size() == rank, "the channels_last{} format needs a tensor of rank {}, not {}",
           rank == 4 ? "" : "_3d", rank, sizes.size());
  return channels_last_strides(sizes);
}

Dims strides_like(const Tensor& tensor, MemoryFormat format) {
  if (format != MemoryFormat::kPreserve) return strides_for(tensor.sizes(), format);
  if (is_dense(tensor)) return tensor.strides();
  return strides_in_order(tensor.sizes(), memory_order(tensor.sizes(), {Dims(tensor.strides())}));
}

MemoryFormat suggested_format(const Tensor& tensor) {
  if ((tensor.dim() != 4 && tensor.dim() != 5) ||
      !resembles_channels_last(tensor.sizes(), tensor.strides())) {
    return MemoryFormat::kContiguous;
  }
  return tensor.dim() == 4 ? MemoryFormat::kChannelsLast : MemoryFormat::kChannelsLast3d;
}

bool has_strides(Ints sizes, Ints strides, Ints wanted) {
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] != 1 && strides[dim] != wanted[dim]) return false;
  }
  return true;
}

bool is_dense(const Tensor& tensor) {
  if (tensor.is_contiguous()) return true;
  const Ints sizes = tensor.sizes();
  const Ints strides = tensor.strides();
  for (int64_t covered = 1; covered < tensor.numel();) {
    size_t dim = 0;
    while (dim < sizes.size() && (sizes[dim] == 1 || strides[dim] != covered)) ++dim;
    if (dim == sizes.size()) return false;
    covered *= sizes[dim];
  }
  return true;
}

bool is_channels_last(const Tensor& tensor) {
  if (tensor.dim() < 3) return false;
  int64_t expected = 1;
  for (const int64_t dim : channels_last_order(tensor.dim())) {
    if (tensor.sizes()[dim] != 1 && tensor.strides()[dim] != expected) return false;
    expected *= tensor.sizes()[dim];
  }
  return true;
}

uint64_t expanded_dims(Ints sizes, Ints strides) {
  uint64_t dims = 0;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] > 1 && strides[dim] == 0) dims |= uint64_t{1} << dim;
  }
  return dims;
}

bool is_expanded(const Tensor& tensor) {
  return !tensor.is_contiguous() && expanded_dims(tensor.sizes(), tensor.strides()) != 0;
}

bool may_overlap(Ints sizes, Ints strides) {
  SmallVector<std::pair<int64_t, int64_t>, 6> steps;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] > 1) steps.push_back({strides[dim], sizes[dim]});
  }
  std::sort(steps.begin(), steps.end());
  int64_t reach = 0;
  for (const auto& [stride, size] : steps) {
    if (stride <= reach) return true;
    reach += stride * (size - 1);
  }
  return false;
}

bool overlap_partially(const Tensor& a, const Tensor& b) {
  if (!a.shares_storage(b) || a.is(b) || a.numel() == 0 || b.numel() == 0) return false;
  if (!is_dense(a) || !is_dense(b)) return false;
  const auto begin = [](const Tensor& t) { return t.offset() * item_size(t.dtype()); };
  const auto end = [](const Tensor& t) { return (t.offset() + t.numel()) * item_size(t.dtype()); };
  if (begin(a) == begin(b) && end(a) == end(b)) {
    return a.strides() != b.strides() && !(a.is_contiguous() && b.is_contiguous());
  }
  return begin(a) < end(b) && begin(b) < end(a);
}

Dims broadcast_sizes(Ints a, Ints b) {
  Dims result(a.size() >= b.size() ? a : b);
  for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const int64_t left = a[a.size() - back];
    const int64_t right = b[b.size() - back];
    RL_CHECK(left == right || left == 1 || right == 1,
             "cannot broadcast shapes {} and {}: size {} must match size {} at dimension {}",
             to_string(a), to_string(b), left, right, result.size() - back);
    result[result.size() - back] = left == 1 ? right : left;
  }
  return result;
}

bool is_broadcastable_to(Ints sizes, Ints target) {
  return sizes.size() <= target.size() &&
         std::equal(sizes.begin(), sizes.end(), target.last(sizes.size()).begin(),
                    [](int64_t size, int64_t wanted) { return size == wanted || size == 1; });
}

Dims broadcast_strides(const Tensor& tensor, Ints sizes) {
  Dims strides(sizes.size(), 0);
  const size_t added = sizes.size() - tensor.dim();
  for (size_t dim = added; dim < sizes.size(); ++dim) {
    if (tensor.sizes()[dim - added] == sizes[dim]) strides[dim] = tensor.strides()[dim - added];
  }
  return strides;
}

Dims elementwise_strides(Ints sizes, Operands operands) {
  const auto all = [&](auto holds) {
    return std::all_of(operands.begin(), operands.end(), [&](Operand t) { return holds(*t); });
  };
  if (all([&](const Tensor& t) { return t.sizes() == sizes; })) {
    if (all([](const Tensor& t) { return t.is_contiguous(); })) return contiguous_strides(sizes);
    if (all([](const Tensor& t) { return t.is_contiguous(MemoryFormat::kChannelsLast); })) {
      return channels_last_strides(sizes);
    }
    const Ints first = operands[0]->strides();
    if (all([&](const Tensor& t) { return t.strides() == first && is_dense(t); })) return first;
  }
  SmallVector<Dims, 3> operand_strides;
  for (const Operand operand : operands) {
    if (operand->dim() > 0) operand_strides.push_back(broadcast_strides(operand, sizes));
  }
  return strides_in_order(sizes, memory_order(sizes, operand_strides));
}

}  // namespace rl
