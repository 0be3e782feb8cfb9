#include "backends/cpu/copy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "backends/cpu/backend.h"
#include "backends/cpu/complex_loops.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/map_loops.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Elements of any dtype are moved as unsigned words of their size, and so through memcpy.
template <typename To, typename From>
void move_element(To* to, const From* from) {
  From value;
  std::memcpy(&value, from, sizeof value);
  const To converted = convert_element<To>(value);
  std::memcpy(to, &converted, sizeof converted);
}

template <typename To, typename From>
void convert_rows(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  // Very short rows, such as coordinates, go along the long side.
  if (columns < 4 && rows > 4 * columns) {
    return convert_rows<To, From>({to.data, to.column_stride, to.row_stride},
                                  {from.data, from.column_stride, from.row_stride}, columns, rows);
  }
  const int64_t to_step = to.column_stride;
  const int64_t from_step = from.column_stride;
  for (int64_t row = 0; row < rows; ++row) {
    To* out = reinterpret_cast<To*>(to.data) + row * to.row_stride;
    const From* in = reinterpret_cast<const From*>(from.data) + row * from.row_stride;
    if (to_step == 1 && from_step == 1) {
      if (std::is_same_v<To, From> && columns > 32) {
        std::memmove(static_cast<void*>(out), in, columns * sizeof(To));
      } else {
        for (int64_t i = 0; i < columns; ++i) move_element(out + i, in + i);
      }
    } else if (to_step == 1 && from_step == 0) {
      To value;
      move_element(&value, in);
      for (int64_t i = 0; i < columns; ++i) move_element(out + i, &value);
    } else {
      for (int64_t i = 0; i < columns; ++i) move_element(out + i * to_step, in + i * from_step);
    }
  }
}

/// For `from` dense along its rows and `to` along its columns, four by four through registers.
void transpose_words(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  using Quad [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = uint32_t;
  const int64_t to_step = 4 * to.row_stride;
  const int64_t from_step = 4 * from.column_stride;
  const int64_t whole_rows = rows & ~3;
  const int64_t whole_columns = columns & ~3;
  for (int64_t row = 0; row < whole_rows; row += 4) {
    for (int64_t column = 0; column < whole_columns; column += 4) {
      const std::byte* in = from.data + column * from_step + 4 * row;
      std::byte* out = to.data + row * to_step + 4 * column;
      const auto line = [&](int i) { return *reinterpret_cast<const Quad*>(in + i * from_step); };
      const Quad low01 = __builtin_shufflevector(line(0), line(1), 0, 4, 1, 5);
      const Quad high01 = __builtin_shufflevector(line(0), line(1), 2, 6, 3, 7);
      const Quad low23 = __builtin_shufflevector(line(2), line(3), 0, 4, 1, 5);
      const Quad high23 = __builtin_shufflevector(line(2), line(3), 2, 6, 3, 7);
      *reinterpret_cast<Quad*>(out) = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
      *reinterpret_cast<Quad*>(out + to_step) = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
      *reinterpret_cast<Quad*>(out + 2 * to_step) =
          __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
      *reinterpret_cast<Quad*>(out + 3 * to_step) =
          __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
    }
  }
  // The edges go along their long sides.
  const auto edge = convert_rows<uint32_t, uint32_t>;
  edge({to.data + 4 * whole_columns, 1, to.row_stride},
       {from.data + whole_columns * from_step, from.column_stride, 1}, columns - whole_columns,
       whole_rows);
  edge({to.data + whole_rows * to_step, to.row_stride, 1},
       {from.data + 4 * whole_rows, 1, from.column_stride}, rows - whole_rows, columns);
}

/// A point or a colour that is broadcast. Four of them fill three vectors.
void repeat_triple(std::byte* to, const std::byte* from, int64_t count) {
  using Quad [[gnu::vector_size(16)]] = uint32_t;
  uint32_t triple[3];
  std::memcpy(triple, from, sizeof triple);
  const auto [a, b, c] = triple;
  const Quad four[] = {{a, b, c, a}, {b, c, a, b}, {c, a, b, c}};
  for (; count >= 4; count -= 4, to += sizeof four) std::memcpy(to, four, sizeof four);
  for (; count > 0; --count, to += sizeof triple) std::memcpy(to, triple, sizeof triple);
}

/// Three planes, as of colours, into pixels. Knowing the three, the compiler shuffles vectors.
void interleave_triples(std::byte* to, const std::byte* from, int64_t plane, int64_t count) {
  auto* const out = reinterpret_cast<uint32_t*>(to);
  const auto* const in = reinterpret_cast<const uint32_t*>(from);
  for (int64_t i = 0; i < count; ++i) {
    for (int k = 0; k < 3; ++k) move_element(out + 3 * i + k, in + k * plane + i);
  }
}

/// For elements of the size of a float type.
template <typename Word>
void copy_rows(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  if (to.column_stride != 1 || from.column_stride > 1)
    return convert_rows<Word, Word>(to, from, rows, columns);
  const RowMovers& movers =
      sizeof(Word) == 4 ? kernels().maps->float_rows : kernels().maps->double_rows;
  constexpr auto kBytes = int64_t{sizeof(Word)};
  (from.column_stride == 1 ? movers.copy
                           : movers.spread)({to.data, to.row_stride * kBytes, nullptr, from.data,
                                             from.row_stride * kBytes, nullptr, rows, columns});
}

void copy_words(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  const bool writes_triples = columns == 3 && to.column_stride == 1 && to.row_stride == 3;
  if (to.column_stride == 1 && from.row_stride == 1 && from.column_stride > 1) {
    if (writes_triples) return interleave_triples(to.data, from.data, from.column_stride, rows);
    return transpose_words(to, from, rows, columns);
  }
  if (writes_triples && from.row_stride == 0 && from.column_stride == 1) {
    return repeat_triple(to.data, from.data, rows);
  }
  copy_rows<uint32_t>(to, from, rows, columns);
}

PlaneCopy same_type_copy(DType dtype) {
  switch (item_size(dtype)) {
    case 1: return convert_rows<uint8_t, uint8_t>;
    case 2: return convert_rows<uint16_t, uint16_t>;
    case 4: return copy_words;
    case 8: return copy_rows<uint64_t>;
    default: return convert_rows<std::array<uint64_t, 2>, std::array<uint64_t, 2>>;
  }
}

bool has_strides(const Tensor& tensor, Ints strides) {
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    if (tensor.sizes()[dim] != 1 && tensor.strides()[dim] != strides[dim]) return false;
  }
  return true;
}

class StridedCopy final : public Kernel {
 public:
  StridedCopy(Walk walk, DType dtype)
      : walk_(std::move(walk)),
        copy_(same_type_copy(dtype)),
        item_(static_cast<int64_t>(item_size(dtype))) {
    // A transposed block keeps few enough lines in flight for L1, on both sides.
    const bool transposes = walk_.column_stride(1) > 1 && walk_.rows() > 1;
    columns_ = std::min(walk_.columns(), transposes ? kTransposedColumns : kBlock);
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
        to.data = operands[1] + (offsets[0] + i * walk_.layer_stride(0)) * item_;
        from.data = operands[0] + (offsets[1] + i * walk_.layer_stride(1)) * item_;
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
      return Plane{data + at * item_, walk_.row_stride(i), walk_.column_stride(i)};
    };
    copy_(plane(operands[1], 0), plane(operands[0], 1), std::min(rows_, walk_.rows() - row),
          std::min(columns_, walk_.columns() - column));
  }

  Walk walk_;
  PlaneCopy copy_;
  int64_t item_;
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
  if (count == 0) return staging;
  if (from.dtype == to.dtype) {
    staging.copy = &prepare_copy(sizes, to.dtype, to.strides, from.strides, region);
  } else {
    prims::Expression conversion;
    conversion.input(0, from.dtype).to(to.dtype);
    staging.copy = &prepare_loop(conversion.nodes(), sizes, {from, to}, region);
  }
  return staging;
}

}  // namespace

PlaneCopy plane_copy(DType to, DType from) {
  if (to == from) return same_type_copy(to);
  if (is_complex(to) || is_complex(from)) return complex_conversion(to, from);
  return visit_dtype(from, [to]<typename From>(From) -> PlaneCopy {
    if constexpr (std::is_same_v<From, Compute<From>>) {
      return visit_dtype(to, []<typename To>(To) -> PlaneCopy { return convert_rows<To, From>; });
    } else {
      return convert_rows<Compute<From>, From>;
    }
  });
}

const Kernel& prepare_copy(Ints sizes, DType dtype, Ints to_strides, Ints from_strides,
                           Region& region) {
  Walk walk(sizes, {to_strides, from_strides});
  walk.tile_for(1);
  const int64_t rows = walk.rows();
  const int64_t columns = walk.columns();
  if (walk.planes() > 1 || rows * columns > StridedCopy::kBlock)
    return region.make<StridedCopy>(std::move(walk), dtype);
  const Plane to{nullptr, walk.row_stride(0), walk.column_stride(0)};
  const Plane from{nullptr, walk.row_stride(1), walk.column_stride(1)};
  return make_kernel(region, [=, copy = same_type_copy(dtype)](Addresses operands) {
    copy({operands[1], to.row_stride, to.column_stride},
         {operands[0], from.row_stride, from.column_stride}, rows, columns);
  });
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
