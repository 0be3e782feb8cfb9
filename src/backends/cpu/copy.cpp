#include "backends/cpu/copy.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "backends/cpu/backend.h"
#include "backends/cpu/complex_loops.h"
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

void copy_words(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  const bool writes_triples = columns == 3 && to.column_stride == 1 && to.row_stride == 3;
  if (to.column_stride == 1 && from.row_stride == 1 && from.column_stride > 1) {
    if (writes_triples) return interleave_triples(to.data, from.data, from.column_stride, rows);
    return transpose_words(to, from, rows, columns);
  }
  if (writes_triples && from.row_stride == 0 && from.column_stride == 1) {
    return repeat_triple(to.data, from.data, rows);
  }
  convert_rows<uint32_t, uint32_t>(to, from, rows, columns);
}

PlaneCopy same_type_copy(DType dtype) {
  switch (item_size(dtype)) {
    case 1: return convert_rows<uint8_t, uint8_t>;
    case 2: return convert_rows<uint16_t, uint16_t>;
    case 4: return copy_words;
    case 8: return convert_rows<uint64_t, uint64_t>;
    default: return convert_rows<std::array<uint64_t, 2>, std::array<uint64_t, 2>>;
  }
}

bool has_strides(const Tensor& tensor, Ints strides) {
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    if (tensor.sizes()[dim] != 1 && tensor.strides()[dim] != strides[dim]) return false;
  }
  return true;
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

void copy_strided(Ints sizes, DType dtype, std::byte* to, Ints to_strides, const std::byte* from,
                  Ints from_strides) {
  if (std::count(sizes.begin(), sizes.end(), 0) > 0) return;
  Walk walk(sizes, {to_strides, from_strides});
  walk.tile_for(1);
  const PlaneCopy copy = same_type_copy(dtype);
  const auto item = static_cast<int64_t>(item_size(dtype));
  // A transposed block keeps few enough lines in flight for L1, on both sides.
  constexpr int64_t kBlock = 16384;
  constexpr int64_t kTransposedColumns = 64;
  const bool transposes = walk.column_stride(1) > 1 && walk.rows() > 1;
  const int64_t columns = std::min(walk.columns(), transposes ? kTransposedColumns : kBlock);
  const int64_t rows = std::min(walk.rows(), kBlock / columns);
  const int64_t across = ceil_div(walk.columns(), columns);
  const int64_t blocks = across * ceil_div(walk.rows(), rows);
  parallel_for(walk.planes() * blocks, rows * columns * kElementWork / 2,
               [&](int64_t begin, int64_t end) {
                 for (int64_t index = begin; index < end; ++index) {
                   int64_t offsets[2];
                   walk.locate(index / blocks, offsets);
                   const int64_t row = index % blocks / across * rows;
                   const int64_t column = index % across * columns;
                   const auto plane = [&](const std::byte* data, size_t i) {
                     const int64_t at =
                         offsets[i] + row * walk.row_stride(i) + column * walk.column_stride(i);
                     return Plane{const_cast<std::byte*>(data) + at * item, walk.row_stride(i),
                                  walk.column_stride(i)};
                   };
                   copy(plane(to, 0), plane(from, 1), std::min(rows, walk.rows() - row),
                        std::min(columns, walk.columns() - column));
                 }
               });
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

Tensor channels_last_like(const Tensor& tensor) {
  if (is_channels_last(tensor)) return tensor;
  return scratch_tensor(tensor.sizes(), channels_last_strides(tensor.sizes()), tensor.dtype());
}

Tensor channels_last(const Tensor& tensor) {
  Tensor result = channels_last_like(tensor);
  if (!result.is(tensor)) copy_elements(result, tensor);
  return result;
}

void Backend::transfer(const Tensor& source, const Tensor& result) {
  copy_elements(result, source);
}

void Backend::iota(const Tensor& result) {
  std::iota(result.data<int64_t>(), result.data<int64_t>() + result.numel(), int64_t{0});
}

void Backend::concatenate(Operands parts, int64_t dim, const Tensor& result) {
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
