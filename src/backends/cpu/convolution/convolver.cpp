#include "backends/cpu/convolution/convolver.h"

#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/convolution/line_winograd.h"
#include "backends/cpu/convolution/narrow_convolution.h"
#include "backends/cpu/products/narrow_weights.h"
#include "backends/cpu/products/nonzeros.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

bool goes_by_lanes(const Convolution& c, DType dtype) {
  return dtype != DType::kFloat64 && suits_depthwise(c);
}

/// What is left of the direct sums' time once they pass over this input's zeros.
double direct_share(const Convolution& c) {
  const int64_t stride = c.window.stride[1];
  return Nonzeros::share_of_time(
      Rows::matrix(c.input, c.batch * c.height * c.width / stride, stride * c.channels, c.channels),
      c.out_channels);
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

Packer filter_packer(const Convolution& c, const Tensor& whole, int64_t first_tap) {
  const int64_t outputs = c.out_channels / c.groups;
  const Dims steps = image_strides(whole.strides());
  const Tensor weight(
      whole.state().storage, whole.dtype(),
      {c.groups, outputs, c.window.size[0], c.window.size[1], c.channels / c.groups},
      {outputs * steps[0], steps[0], steps[2], steps[3], steps[1]}, whole.offset() + first_tap);
  WeightForm form = filter_form(c, weight.dtype(), weight.sizes(), weight.strides());
  if (std::optional<Packer> narrow = narrow_filters(c, weight, form)) return *std::move(narrow);
  const int64_t words = filter_words(form);
  return {weight, std::move(form), words, repack_filters};
}

Convolver::Convolver(const Convolution& geometry, const Tensor& input, const KeptWeights* filters,
                     Region& region)
    : geometry_(geometry), filters_(filters) {
  const DType dtype = input.dtype();
  const bool is_depthwise = goes_by_lanes(geometry, dtype);
  const Multiplier* const narrow = narrow_multiplier_of(filters);
  if (!is_depthwise && dtype == DType::kFloat32 && narrow == nullptr) {
    winograd_ = choose_winograd(geometry, filters);
    convolve_tiles_ = winograd_.size != 0 ? convolve_winograd : convolve_line_winograd;
    if (winograd_.size == 0) winograd_ = choose_line_winograd(geometry, filters);
  }
  Dims strides(input.strides());
  if (is_depthwise || winograd_.size != 0) {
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
    return;
  }
  if (winograd_.size != 0 && direct_share(c) > winograd_.share &&
      convolve_tiles_(c, winograd_.size))
    return;
  direct_->run(c, pixels.data<std::byte>(), filters_);
}

}  // namespace rl::cpu
