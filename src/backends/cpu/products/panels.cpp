#include "backends/cpu/products/panels.h"

#include <algorithm>

#include "backends/cpu/copy.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// The columns of a vector, or of a panel, that is so many words wide.
int64_t columns_in(int64_t words, DType weights) {
  return item_size(weights) == 8 ? words / 2 : words;
}

/// One that moves a grain of weights as one element.
DType unit_of(const WeightForm& form) {
  const auto bytes = static_cast<int64_t>(item_size(form.dtype)) * form.variant[0];
  if (bytes == 1) return DType::kInt8;
  return bytes == 2 ? DType::kInt16 : bytes == 4 ? DType::kInt32 : DType::kInt64;
}

/// The sizes of one filter, in whole grains.
Dims filled_sizes(const WeightForm& form) {
  Dims sizes(Ints(form.sizes).drop_front(2));
  sizes.back() = round_up(sizes.back(), form.variant[0]);
  return sizes;
}

}  // namespace

const Multiplier& multiplier_for(DType dtype, int64_t inputs) {
  if (dtype == DType::kFloat32) return kernels().floats;
  const ProductLoops& loops = *kernels().products;
  if (dtype == DType::kFloat64) return loops.doubles;
  if (dtype == DType::kFloat16) return loops.halves;
  const Multiplier* const pairs = inputs % 2 == 0 ? loops.bfloat_pairs() : nullptr;
  return pairs != nullptr ? *pairs : loops.bfloats;
}

int64_t panel_width_at(int64_t column, int64_t columns) {
  return std::min(kernels().panel_width, round_up(columns - column, kernels().lanes));
}

int64_t packed_size(int64_t depth, int64_t columns) {
  return checked_mul(depth, (columns + kernels().lanes - 1) & -kernels().lanes);
}

WeightForm panel_form(const Multiplier& multiplier, Dims sizes, Dims strides) {
  return {Packing::kPanels,
          {multiplier.grain},
          multiplier.weights,
          std::move(sizes),
          std::move(strides)};
}

int64_t panel_words(const WeightForm& form) {
  const int64_t columns = round_up(form.sizes[1], columns_in(kernels().lanes, form.dtype));
  return words_of(element_count({form.sizes[0], columns, element_count(filled_sizes(form))}),
                  form.dtype);
}

void move_weight(Dims sizes, StridedBlock weight, StridedBlock packed, bool packs) {
  const int64_t* const reversed = std::find_if(weight.strides.begin(), weight.strides.end(),
                                               [](int64_t step) { return step < 0; });
  if (reversed == weight.strides.end()) {
    const StridedBlock& from = packs ? weight : packed;
    const StridedBlock& to = packs ? packed : weight;
    LocalRegion region;
    std::byte* const pair[] = {from.data, to.data};
    return prepare_conversion(sizes, {to.dtype, to.strides}, {from.dtype, from.strides}, region)
        .run(pair);
  }
  const size_t dim = reversed - weight.strides.begin();
  const int64_t step = std::exchange(weight.strides[dim], 0) * int64_t(item_size(weight.dtype));
  const int64_t count = std::exchange(sizes[dim], 1);
  for (int64_t i = 0; i < count; ++i) {
    move_weight(sizes, {weight.data + i * step, weight.dtype, weight.strides}, packed, packs);
    packed.data += packed.strides[dim] * item_size(packed.dtype);
  }
}

void pack_panels(const void* from, DType dtype, int64_t depth_stride, int64_t column_stride,
                 int64_t depth, int64_t columns, float* to) {
  const PlaneCopy copy = plane_copy(dtype, dtype);
  const int64_t widest = columns_in(kernels().panel_width, dtype);
  auto* source = static_cast<std::byte*>(const_cast<void*>(from));
  for (int64_t column = 0; column < columns; column += widest) {
    const int64_t count = std::min(widest, columns - column);
    const int64_t width = round_up(count, columns_in(kernels().lanes, dtype));
    if (count < width) std::fill_n(to, words_of(depth * width, dtype), 0.F);
    copy({reinterpret_cast<std::byte*>(to), width, 1},
         {source + column * column_stride * int64_t(item_size(dtype)), depth_stride, column_stride},
         depth, count);
    to += words_of(depth * width, dtype);
  }
}

void repack_panels(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  const DType dtype = form.dtype;
  const DType unit = unit_of(form);
  const auto item = static_cast<int64_t>(item_size(dtype));
  const int64_t columns = form.sizes[1];
  const int64_t widest = columns_in(kernels().panel_width, dtype);
  Dims sizes(Ints(form.sizes).drop_front(1));
  const Ints strides = Ints(form.strides).drop_front(1);
  Dims filled = filled_sizes(form);
  const int64_t depth = element_count(filled) / form.variant[0];
  // Filters are first laid end to end, so that what is transposed stays in the cache.
  const bool is_direct = packs && sizes.size() == 2 && form.variant[0] == 1;
  filled.insert_at(0, std::min(columns, widest));
  const Scratch<std::byte> filters(is_direct ? 0 : element_count(filled) * item);
  if (filled.back() != sizes.back())
    std::fill_n(filters.data(), element_count(filled) * item, std::byte{0});
  for (int64_t group = 0; group < form.sizes[0]; ++group) {
    for (int64_t column = 0; column < columns; column += widest) {
      std::byte* const first = weight + (group * form.strides[0] + column * strides[0]) * item;
      sizes[0] = std::min(widest, columns - column);
      const int64_t width = round_up(sizes[0], columns_in(kernels().lanes, dtype));
      if (is_direct) {
        pack_panels(first, dtype, strides[1], strides[0], depth, sizes[0], packed);
      } else {
        if (!packs)
          copy_strided({sizes[0], depth}, unit, filters.data(), {depth, 1},
                       reinterpret_cast<std::byte*>(packed), {1, width});
        move_weight(sizes, {first, dtype, strides},
                    {filters.data(), dtype, contiguous_strides(filled)}, packs);
        if (packs) pack_panels(filters.data(), unit, 1, depth, depth, sizes[0], packed);
      }
      packed += words_of(depth * width, unit);
    }
  }
}

Packer panel_packer(const Tensor& weight, WeightForm form) {
  const int64_t words = panel_words(form);
  return {weight, std::move(form), words, repack_panels};
}

}  // namespace rl::cpu
