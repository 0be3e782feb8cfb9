#include "backends/cpu/convolution/convolver.h"

#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/convolution/winograd.h"
#include "backends/cpu/products/narrow_weights.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

bool goes_by_lanes(const Convolution& c, DType dtype) {
  return dtype != DType::kFloat64 && suits_depthwise(c);
}

}  // namespace

WeightForm filter_form(const Convolution& c, DType dtype, Dims sizes, Dims strides) {
  const Multiplier& multiplier = multiplier_for(dtype, sizes.back());
  WeightForm form = panel_form(multiplier, std::move(sizes), std::move(strides));
  if (goes_by_lanes(c, dtype)) return depthwise_form(form);
  // A matrix is packed with no copy in between.
  if (form.sizes[2] * form.sizes[3] == 1) {
    form.sizes = {form.sizes[0], form.sizes[1], form.sizes[4]};
    form.strides = {form.strides[0], form.strides[1], form.strides[4]};
  }
  return form;
}

int64_t filter_words(const WeightForm& form) {
  return form.packing == Packing::kDepthwise ? element_count(form.sizes) : panel_words(form);
}

void repack_filters(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  (form.packing == Packing::kDepthwise ? repack_depthwise : repack_panels)(form, weight, packed,
                                                                           packs);
}

Convolver::Convolver(const Convolution& geometry, const Tensor& input, const KeptWeights* filters,
                     Region& region)
    : geometry_(geometry), filters_(filters) {
  const DType dtype = input.dtype();
  const bool is_depthwise = goes_by_lanes(geometry, dtype);
  const Multiplier* const narrow = narrow_multiplier_of(filters);
  if (!is_depthwise && dtype == DType::kFloat32 && narrow == nullptr)
    tile_ = winograd_tile(geometry, filters);
  Dims strides(input.strides());
  if (is_depthwise || tile_ != 0) {
    strides = channels_last_strides(input.sizes());
    input_ = Staging::in(input, strides, DType::kFloat32, region);
  }
  if (is_depthwise) return;
  direct_.emplace(
      geometry,
      narrow != nullptr ? *narrow : multiplier_for(dtype, geometry.channels / geometry.groups),
      Strided{dtype, image_strides(strides)}, region);
}

void Convolver::run(std::byte* input, const float* weights, const Ending& ending,
                    float* out) const {
  const Staged pixels(input_, input);
  Convolution c = geometry_;
  c.weights = weights;
  c.ending = ending;
  c.input = pixels.data();
  c.out = out;
  if (!direct_) {
    parallel_for(c.batch * c.out_height, depthwise_row_work(c),
                 [&](int64_t begin, int64_t end) { convolve_depthwise_rows(c, begin, end); });
  } else if (tile_ == 0 || !convolve_winograd(c, tile_)) {
    direct_->run(c, pixels.data<std::byte>(), filters_);
  }
}

}  // namespace rl::cpu
