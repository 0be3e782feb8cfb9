// Linear layers and convolutions over 8-bit codes: the choice of a method, and what all share.
#include <algorithm>
#include <optional>

#include "backends/cpu/products/int8.h"
#include "backends/cpu/products/int8_method.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"
#include "tensor/quantizer.h"

namespace rl::cpu {
namespace {

using prims::int8::Affine;

Convolution int8_geometry(const op::Int8Layer& layer, const Tensor& input, const Tensor& result) {
  if (layer.is_convolution)
    return geometry_of(layer.settings.window, layer.settings.groups, input, result);
  const int64_t rows = input.numel() / input.size(-1);
  return {1, input.size(-1), 1, rows, result.size(-1), 1, rows, 1, {}};
}

const Int8Method& choose_method(const Int8Problem& problem, Region& region) {
  for (const auto make :
       {interleaved_method, float_lanes_method, winograd_method, shallow_method}) {
    if (const Int8Method* const method = make(problem, region)) return *method;
  }
  return *direct_method(problem, region);
}

/// Between the pixels of a result, which a plan may have made part of a wider one.
int64_t pixel_stride(const op::Int8Layer& layer, const Tensor& result) {
  return layer.is_convolution ? pixel_step(result.sizes(), result.strides()) : result.size(-1);
}

class Int8Kernel final : public Kernel {
 public:
  Int8Kernel(const op::Int8Layer& layer, Operands inputs, const Tensor& result, Region& region)
      : settings_(layer.settings),
        bias_(Staging::row_major(inputs[2], region)),
        floats_(inputs[0]->dtype() == DType::kFloat32 ? inputs[0]->numel() : 0),
        scales_(region.array<float>(inputs[1]->size(0))),
        rows_(result.numel() / std::ssize(scales_)),
        stride_(pixel_stride(layer, result)),
        input_count_(inputs.size()) {
    const Quantizer& quantizer = quantizer_of(inputs[1]);
    for (int64_t i = 0; i < std::ssize(scales_); ++i)
      scales_[i] = static_cast<float>(quantizer.scale_of(i));
    if (layer.then != nullptr) then_ = kept_in(region, *layer.then);
    const Tensor& input = inputs[0];
    const Convolution c = int8_geometry(layer, input, result);
    Dims strides(input.strides());
    if (floats_ > 0 || !layer.is_convolution) {
      input_ = layer.is_convolution
                   ? Staging::in(input, channels_last_strides(input.sizes()), region)
                   : Staging::row_major(input, region);
      strides = channels_last_strides({c.batch, c.channels, c.height, c.width});
    }
    method_ = &choose_method({c, strides, inputs[1], settings_.output.has_value()}, region);
    if (method_->packer.kept == nullptr) return;
    held_inputs = 2;
    const Tensor& bias = inputs[2];
    if (floats_ > 0 || (bias.defined() && !bias.storage().is_constant())) return;
    terms_ = find_terms(settings_.input, method_->packer.kept->data(),
                        bias.defined() ? bias.data() : nullptr,
                        region.array<float>(3 * term_count()).data());
  }

  void run(Addresses operands) const override {
    const Staged input(input_, operands[0]);
    const Scratch<uint8_t> own_codes(floats_);
    Affine affine = settings_.input;
    if (floats_ > 0) {
      const prims::int8::Choice choice = prims::int8::choose(
          kernels().int8->range(input.data(), floats_), 0, settings_.highest_code);
      affine = {static_cast<float>(choice.scale), static_cast<int32_t>(choice.zero_point)};
      quantize_dense(input.data(), affine, false, own_codes.data(), floats_);
    }
    const PackedWeights weights(method_->packer, operands[1]);
    const Scratch<float> room(terms_ ? 0 : 3 * term_count());
    Int8Output output{
        settings_,
        terms_ ? *terms_ : find_terms(affine, weights.data(), operands[2], room.data()),
        operands[input_count_],
        stride_,
        std::ssize(scales_),
        then_ ? &*then_ : nullptr,
        as<uint8_t>(operands[3])};
    // Where the codes of a panel fill no vector, whole rows are finished afterwards.
    const prims::int8::Recoding* const later =
        kernels().panel_width < 4 * kernels().lanes ? std::exchange(output.then, nullptr) : nullptr;
    method_->run(weights.data(), floats_ > 0 ? own_codes.data() : input.data<uint8_t>(),
                 affine.zero_point, output);
    if (later == nullptr) return;
    output.then = later;
    parallel_for(rows_, kElementWork * output.columns, [&](int64_t begin, int64_t end) {
      output.finish(begin, end - begin, 0, output.columns);
    });
  }

 private:
  int64_t term_count() const { return round_up(std::ssize(scales_), kernels().lanes); }

  ColumnTerms find_terms(Affine input, const float* weights, std::byte* given_bias,
                         float* room) const {
    const int64_t outputs = std::ssize(scales_);
    float* const offsets = room;
    float* const factors = room + term_count();
    std::fill_n(room, 3 * term_count(), 0.F);
    for (int64_t i = 0; i < outputs; ++i) factors[i] = scales_[i] * input.scale;
    const Staged bias(bias_, given_bias);
    if (bias.data() != nullptr) std::copy_n(bias.data(), outputs, offsets);
    if (settings_.output) {
      const float scale = settings_.output->scale;
      for (int64_t i = 0; bias.data() != nullptr && i < outputs; ++i) offsets[i] /= factors[i];
      for (int64_t i = 0; i < outputs; ++i) factors[i] /= scale;
    }
    if (!method_->centre) return {nullptr, offsets, factors};
    auto* const corrections = reinterpret_cast<uint32_t*>(room + 2 * term_count());
    const auto* const totals =
        reinterpret_cast<const uint32_t*>(weights + method_->packer.count - outputs);
    const uint32_t shift = *method_->centre - input.zero_point;
    for (int64_t i = 0; i < outputs; ++i) corrections[i] = totals[i] * shift;
    return {corrections, offsets, factors};
  }

  prims::int8::Settings settings_;
  Staging input_;
  Staging bias_;
  /// The elements of an input that is to be quantized first.
  int64_t floats_;
  std::span<float> scales_;
  int64_t rows_;
  int64_t stride_;
  size_t input_count_;
  const Int8Method* method_;
  /// Nothing if they depend on what a run is given.
  std::optional<ColumnTerms> terms_;
  std::optional<prims::int8::Recoding> then_;
};

}  // namespace

void Int8Output::write(const Sums& sums) const {
  const Rescaling block{sums.data, sums.stride, sums.rows, sums.columns, terms.from(sums.column)};
  const int64_t at = sums.row * stride + sums.column;
  if (!settings.output)
    return kernels().int8->rescale(block, settings.relu ? 0 : -INFINITY, as<float>(data) + at,
                                   stride);
  kernels().int8->requantize(block, rounding_for(*settings.output, settings.relu),
                             as<uint8_t>(data) + at, stride);
  finish(sums.row, sums.rows, sums.column, sums.columns);
}

CodeRows Int8Output::code_rows(int64_t row, int64_t count, int64_t column, int64_t most) const {
  return {as<uint8_t>(data) + row * stride + column,
          stride,
          count,
          std::min(most, columns - column),
          terms.from(column),
          rounding_for(settings.output.value_or(Affine{}), settings.relu)};
}

void Int8Output::finish(int64_t row, int64_t rows, int64_t column, int64_t count) const {
  if (then == nullptr) return;
  const int64_t at = row * stride + column;
  uint8_t* const codes = as<uint8_t>(data) + at;
  if (count == stride) count *= std::exchange(rows, 1);
  kernels().int8->recode(*then, {codes, stride, right + at, stride, codes, stride, rows, count});
}

WeightForm Int8Problem::panels(const Multiplier& multiplier) const {
  const Convolution& c = geometry;
  const int64_t outputs = c.out_channels / c.groups;
  Dims steps(weight.strides());
  steps.resize(4, 0);
  WeightForm form = panel_form(
      multiplier, {c.groups, outputs, c.window.size[0], c.window.size[1], c.channels / c.groups},
      {outputs * steps[0], steps[0], steps[2], steps[3], steps[1]});
  form.packing = Packing::kSummedPanels;
  return form;
}

Staging Int8Problem::channels_last(Region& region) const {
  const Dims sizes{geometry.batch, geometry.channels, geometry.height, geometry.width};
  const Dims wanted = channels_last_strides(sizes);
  if (has_strides(sizes, strides, wanted)) return {};
  return {&prepare_copy(sizes, DType::kUInt8, wanted, strides, region),
          static_cast<size_t>(element_count(sizes))};
}

const Kernel& prepare(const op::Int8Layer& layer, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<Int8Kernel>(layer, inputs, result, region);
}

}  // namespace rl::cpu
