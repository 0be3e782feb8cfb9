#include "backends/cpu/copy.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "backends/cpu/backend.h"
#include "backends/cpu/elementwise/complex_loops.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

class StridedCopy final : public Kernel {
 public:
  StridedCopy(Walk walk, DType to, DType from)
      : walk_(std::move(walk)),
        copy_(plane_copy(to, from)),
        items_{static_cast<int64_t>(item_size(to)), static_cast<int64_t>(item_size(from))} {
    // A transposed block keeps few enough lines in flight for L1, on both sides.
    const bool transposes = walk_.column_stride(1) > 1 && walk_.rows() > 1 &&
                            walk_.row_stride(1) < walk_.column_stride(1);
    columns_ = std::min(
        walk_.columns(),
        transposes ? kTransposedColumns * std::max<int64_t>(1, kTransposedColumns / walk_.rows())
                   : kBlock);
    rows_ = std::min(walk_.rows(), kBlock / columns_);
    across_ = ceil_div(walk_.columns(), columns_);
    blocks_ = across_ * ceil_div(walk_.rows(), rows_);
  }

  void run(Addresses operands) const override {
    parallel_for(walk_.planes() * blocks_, rows_ * columns_ * kElementWork / 2,
                 [&](int64_t begin, int64_t end) {
                   if (blocks_ == 1) return copy_planes(operands, begin, end);
                   for (int64_t index = begin; index < end; ++index) copy_block(operands, index);
                 });
  }

  static constexpr int64_t kBlock = 16384;
  static constexpr int64_t kTransposedColumns = 64;

 private:
  /// They may be tiny, so most are found by a step from the last.
  void copy_planes(Addresses operands, int64_t begin, int64_t end) const {
    Plane to{nullptr, walk_.row_stride(0), walk_.column_stride(0)};
    Plane from{nullptr, walk_.row_stride(1), walk_.column_stride(1)};
    while (begin < end) {
      int64_t offsets[2];
      walk_.locate(begin, offsets);
      const int64_t count = std::min(end - begin, walk_.layers() - begin % walk_.layers());
      for (int64_t i = 0; i < count; ++i) {
        to.data = operands[1] + (offsets[0] + i * walk_.layer_stride(0)) * items_[0];
        from.data = operands[0] + (offsets[1] + i * walk_.layer_stride(1)) * items_[1];
        copy_(to, from, rows_, columns_);
      }
      begin += count;
    }
  }

  void copy_block(Addresses operands, int64_t index) const {
    int64_t offsets[2];
    walk_.locate(index / blocks_, offsets);
    const int64_t row = index % blocks_ / across_ * rows_;
    const int64_t column = index % across_ * columns_;
    const auto plane = [&](std::byte* data, size_t i) {
      const int64_t at = offsets[i] + row * walk_.row_stride(i) + column * walk_.column_stride(i);
      return Plane{data + at * items_[i], walk_.row_stride(i), walk_.column_stride(i)};
    };
    copy_(plane(operands[1], 0), plane(operands[0], 1), std::min(rows_, walk_.rows() - row),
          std::min(columns_, walk_.columns() - column));
  }

  Walk walk_;
  PlaneCopy copy_;
  int64_t items_[2];
  int64_t columns_;
  int64_t rows_;
  int64_t across_;
  int64_t blocks_;
};

Staging staging_between(Ints sizes, const Strided& from, const Strided& to, DType staged,
                        Region& region) {
  const int64_t count = element_count(sizes);
  Staging staging{
      .bytes = static_cast<size_t>(checked_mul(count, static_cast<int64_t>(item_size(staged))))};
  if (count > 0) staging.copy = &prepare_conversion(sizes, to, from, region);
  return staging;
}

}  // namespace

PlaneCopy plane_copy(DType to, DType from) {
  if (to != from && (is_complex(to) || is_complex(from)) && !is_shell(to) && !is_shell(from))
    return complex_conversion(to, from);
  return kernels().maps->elements->plane_copy(to, from);
}

const Kernel& prepare_plane_copies(Ints sizes, const Strided& to, const Strided& from,
                                   Region& region) {
  Walk walk(sizes, {to.strides, from.strides});
  walk.tile_for(1);
  const int64_t rows = walk.rows();
  const int64_t columns = walk.columns();
  if (walk.planes() > 1 || rows * columns > StridedCopy::kBlock)
    return region.make<StridedCopy>(std::move(walk), to.dtype, from.dtype);
  const Plane out{nullptr, walk.row_stride(0), walk.column_stride(0)};
  const Plane in{nullptr, walk.row_stride(1), walk.column_stride(1)};
  return make_kernel(region, [=, copy = plane_copy(to.dtype, from.dtype)](Addresses operands) {
    copy({operands[1], out.row_stride, out.column_stride},
         {operands[0], in.row_stride, in.column_stride}, rows, columns);
  });
}

const Kernel& prepare_copy(Ints sizes, DType dtype, Ints to_strides, Ints from_strides,
                           Region& region) {
  return prepare_plane_copies(sizes, {dtype, to_strides}, {dtype, from_strides}, region);
}

const Kernel& prepare_conversion(Ints sizes, const Strided& to, const Strided& from,
                                 Region& region) {
  if (from.dtype == to.dtype)
    return prepare_copy(sizes, to.dtype, to.strides, from.strides, region);
  prims::Expression conversion;
  conversion.input(0, from.dtype).to(to.dtype);
  return prepare_loop(conversion.nodes(), sizes, {from, to}, region);
}

Staging Staging::in(const Tensor& tensor, Ints strides, DType dtype, Region& region) {
  if (tensor.dtype() == dtype && has_strides(tensor, strides)) return {};
  return staging_between(tensor.sizes(), {tensor.dtype(), tensor.strides()}, {dtype, strides},
                         dtype, region);
}

Staging Staging::in(const Tensor& tensor, Ints strides, Region& region) {
  return tensor.defined() ? in(tensor, strides, tensor.dtype(), region) : Staging();
}

Staging Staging::row_major(const Tensor& tensor, Region& region) {
  if (!tensor.defined() || tensor.is_contiguous()) return {};
  return in(tensor, contiguous_strides(tensor.sizes()), region);
}

Staging Staging::out(const Tensor& tensor, Ints strides, DType dtype, Region& region) {
  if (tensor.dtype() == dtype && has_strides(tensor, strides)) return {};
  Staging staging = staging_between(tensor.sizes(), {dtype, strides},
                                    {tensor.dtype(), tensor.strides()}, dtype, region);
  staging.is_result = true;
  return staging;
}

void copy_strided(Ints sizes, DType dtype, std::byte* to, Ints to_strides, const std::byte* from,
                  Ints from_strides) {
  if (std::count(sizes.begin(), sizes.end(), 0) > 0) return;
  LocalRegion region;
  std::byte* const pair[] = {const_cast<std::byte*>(from), to};
  prepare_copy(sizes, dtype, to_strides, from_strides, region).run(pair);
}

void copy_elements(const Tensor& to, const Tensor& from) {
  if (to.is_contiguous() && from.is_contiguous() && to.numel() * kElementWork < kParallelWork) {
    std::memmove(to.data(), from.data(), to.numel() * item_size(to.dtype()));
  } else {
    copy_strided(to.sizes(), to.dtype(), to.data(), to.strides(), from.data(), from.strides());
  }
}

Tensor scratch_tensor(Ints sizes, Ints strides, DType dtype) {
  const int64_t bytes = checked_mul(element_count(sizes), static_cast<int64_t>(item_size(dtype)));
  return {Storage::on_host(bytes), dtype, sizes, strides};
}

Tensor with_strides(const Tensor& tensor, Ints strides) {
  if (has_strides(tensor, strides)) return tensor;
  Tensor copy = scratch_tensor(tensor.sizes(), strides, tensor.dtype());
  copy_elements(copy, tensor);
  return copy;
}

Tensor row_major(const Tensor& tensor) {
  if (!tensor.defined() || tensor.is_contiguous()) return tensor;
  return with_strides(tensor, contiguous_strides(tensor.sizes()));
}

Tensor channels_last(const Tensor& tensor) {
  if (is_channels_last(tensor)) return tensor;
  Tensor result =
      scratch_tensor(tensor.sizes(), channels_last_strides(tensor.sizes()), tensor.dtype());
  copy_elements(result, tensor);
  return result;
}

void compute(const op::Iota&, Operands, const Tensor& result) {
  std::iota(result.data<int64_t>(), result.data<int64_t>() + result.numel(), int64_t{0});
}

void compute(const op::Concatenate& join, Operands parts, const Tensor& result) {
  const int64_t dim = join.dim;
  const auto item = static_cast<int64_t>(item_size(result.dtype()));
  const bool end_to_end = result.is_contiguous() && element_count(result.sizes().first(dim)) == 1 &&
                          result.numel() * kElementWork < kParallelWork;
  std::byte* next = result.data();
  for (const Operand part : parts) {
    if (part->numel() == 0) continue;
    if (end_to_end && part->is_contiguous()) {
      std::memcpy(next, part->data(), part->numel() * item);
    } else {
      copy_strided(part->sizes(), result.dtype(), next, result.strides(), part->data(),
                   part->strides());
    }
    next += part->sizes()[dim] * result.strides()[dim] * item;
  }
}

}  // namespace rl::cpu
