#pragma once

#include "backends/cpu/kernels.h"
#include "backends/cpu/products/packed_weights.h"

// The order in which products read their right matrix. See BlockProduct.
namespace rl::cpu {

/// For weights of a float type, which are `inputs` long along the depth's last dimension.
const Multiplier& multiplier_for(DType dtype, int64_t inputs);

inline int64_t words_of(int64_t count, DType dtype) {
  return count * static_cast<int64_t>(item_size(dtype)) / 4;
}

/// The words that a matrix takes as panels, for a depth and columns in words and no weight shift.
int64_t packed_size(int64_t depth, int64_t columns);
/// Of the panel that begins at `column`.
int64_t panel_width_at(int64_t column, int64_t columns);

inline Span<float> first_panel(const float* panels, int64_t depth, int64_t columns) {
  return {panels, static_cast<size_t>(depth * panel_width_at(0, columns))};
}

/// Of a weight seen as [groups, columns, depth...], which is one matrix for each group. The last
/// dimension is filled up to whole grains with zeros. A stride may be negative.
WeightForm panel_form(const Multiplier& multiplier, Dims sizes, Dims strides);
/// The words that it takes.
int64_t panel_words(const WeightForm& form);
void repack_panels(const WeightForm& form, std::byte* weight, float* packed, bool packs);
Packer panel_packer(const Tensor& weight, WeightForm form);

/// Packs the matrix whose element (k, c) is from[k * depth_stride + c * column_stride], for a
/// grain of 1.
void pack_panels(const void* from, DType dtype, int64_t depth_stride, int64_t column_stride,
                 int64_t depth, int64_t columns, float* to);

/// One side of a copy.
struct StridedBlock {
  std::byte* data;
  DType dtype;
  Dims strides;
};
/// From the weight if `packs`, and else to it. The weight's strides may be negative.
void move_weight(Dims sizes, StridedBlock weight, StridedBlock packed, bool packs);

}  // namespace rl::cpu
