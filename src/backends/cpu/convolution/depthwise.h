#pragma once

#include "backends/cpu/convolution/convolution.h"

// Convolution in float32 with a channel in each lane.
namespace rl::cpu {

/// Groups narrower than a vector suit it too, since they would leave a product's lanes idle.
bool suits_depthwise(const Convolution& convolution);

/// `panels` has the sizes and strides of [groups, outputs, height, width, inputs], and may be of
/// any dtype that float32 can hold.
WeightForm depthwise_form(const WeightForm& panels);
void repack_depthwise(const WeightForm& form, std::byte* weight, float* packed, bool packs);

/// Rows `begin` to `end` of the output, counted through all images.
void convolve_depthwise_rows(const Convolution& convolution, int64_t begin, int64_t end);
/// The same rows of a max pooling with that geometry.
void max_pool_rows(const Convolution& geometry, int64_t begin, int64_t end);
/// Of one such row, in the units of parallel_for.
int64_t depthwise_row_work(const Convolution& convolution);

}  // namespace rl::cpu
