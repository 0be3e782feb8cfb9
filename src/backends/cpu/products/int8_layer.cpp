// Linear layers and convolutions over 8-bit codes. A linear layer's rows are the pixels of a line.
#include <algorithm>
#include <numeric>
#include <optional>

#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/convolution/direct_convolution.h"
#include "backends/cpu/products/int8.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"
#include "tensor/quantizer.h"

namespace rl::cpu {
namespace {

using prims::int8::Affine;

/// Sums of this many products of bytes are exact in float32.
constexpr int64_t kMostFloatTaps = (1 << 24) / (255 * 128);

const Multiplier& int8_multiplier() {
  const Multiplier* const quads = kernels().int8->quads();
  return quads != nullptr ? *quads : kernels().int8->pairs;
}

/// After the panels comes the sum of each filter, which tells what a zero point adds.
void repack_summed(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  repack_panels(form, weight, packed, packs);
  if (!packs) return;
  const int64_t grain = form.variant[0];
  const int64_t columns = form.sizes[1];
  const int64_t steps =
      4 * panel_words(form) / form.sizes[0] / round_up(columns, kernels().lanes) / grain;
  const auto* bytes = reinterpret_cast<const int8_t*>(packed);
  auto* sums = reinterpret_cast<int32_t*>(packed + panel_words(form));
  const Scratch<int32_t> parts(kernels().panel_width * grain);
  for (int64_t group = 0; group < form.sizes[0]; ++group) {
    for (int64_t column = 0; column < columns; column += kernels().panel_width) {
      const int64_t line = panel_width_at(column, columns) * grain;
      std::fill_n(parts.data(), line, 0);
      for (int64_t step = 0; step < steps; ++step, bytes += line) {
        for (int64_t i = 0; i < line; ++i) parts[i] += bytes[i];
      }
      for (int64_t i = 0; i < std::min(kernels().panel_width, columns - column); ++i)
        *sums++ = std::accumulate(&parts[i * grain], &parts[i * grain] + grain, 0);
    }
  }
}

Convolution int8_geometry(const op::Int8Layer& layer, const Tensor& input, const Tensor& result) {
  if (layer.is_convolution)
    return geometry_of(layer.settings.window, layer.settings.groups, input, result);
  const int64_t rows = input.numel() / input.size(-1);
  return {1, input.size(-1), 1, rows, result.size(-1), 1, rows, 1, {}};
}

/// With a channel to each lane there is nothing to add within one, so float32 does the work.
bool goes_by_float_lanes(const Convolution& c) {
  return suits_depthwise(c) &&
         c.window.size[0] * c.window.size[1] * (c.channels / c.groups) <= kMostFloatTaps;
}

Packer int8_packer(const Convolution& c, const Tensor& weight) {
  const int64_t outputs = c.out_channels / c.groups;
  Dims steps(weight.strides());
  steps.resize(4, 0);
  WeightForm form =
      panel_form(int8_multiplier(),
                 {c.groups, outputs, c.window.size[0], c.window.size[1], c.channels / c.groups},
                 {outputs * steps[0], steps[0], steps[2], steps[3], steps[1]});
  if (goes_by_float_lanes(c))
    return {weight, depthwise_form(form), weight.numel(), repack_depthwise};
  form.packing = Packing::kSummedPanels;
  return {weight, form, panel_words(form) + c.out_channels, repack_summed};
}

/// Turns blocks of sums into the elements of a result whose outputs are innermost.
class Rescaler {
 public:
  Rescaler(const prims::int8::Settings& layer, Span<float> scales, float input_scale,
           const float* bias, std::byte* out)
      : layer_(layer),
        out_(out),
        outputs_(std::ssize(scales)),
        factors_(outputs_),
        offsets_(outputs_) {
    for (int64_t i = 0; i < outputs_; ++i) factors_[i] = scales[i] * input_scale;
    bias != nullptr ? std::copy_n(bias, outputs_, offsets_.data())
                    : std::fill_n(offsets_.data(), outputs_, 0.F);
    if (!layer.output) return;
    const float scale = layer.output->scale;
    for (int64_t i = 0; bias != nullptr && i < outputs_; ++i) offsets_[i] /= factors_[i];
    for (int64_t i = 0; i < outputs_; ++i) factors_[i] /= scale;
  }

  /// `corrections` are for all columns, and null if the sums are floats.
  void write(const Sums& sums, const uint32_t* corrections) const {
    const Rescaling block{sums.data,
                          sums.stride,
                          sums.rows,
                          sums.columns,
                          corrections != nullptr ? corrections + sums.column : nullptr,
                          &offsets_[sums.column],
                          &factors_[sums.column]};
    const int64_t at = sums.row * outputs_ + sums.column;
    if (layer_.output) {
      kernels().int8->requantize(block, rounding_for(*layer_.output, layer_.relu),
                                 as<uint8_t>(out_) + at, outputs_);
    } else {
      kernels().int8->rescale(block, layer_.relu ? 0 : -INFINITY, as<float>(out_) + at, outputs_);
    }
  }

 private:
  const prims::int8::Settings& layer_;
  std::byte* out_;
  int64_t outputs_;
  Scratch<float> factors_;
  Scratch<float> offsets_;
};

/// A strip of rows at a time, so that their floats stay in the cache.
void convolve_codes_depthwise(const Convolution& c, const uint8_t* codes, int32_t zero_point,
                              const Rescaler& rescaler) {
  constexpr int64_t kStripFloats = 48 << 10;
  const prims::fused::Window& window = c.window;
  const int64_t line = c.width * c.channels;
  const int64_t stride = std::min(window.stride[0], c.height + 2 * window.padding[0]);
  const int64_t reach = (window.size[0] - 1) * window.dilation[0] + 1;
  const int64_t most = std::max<int64_t>(kStripFloats / line / stride, 4);
  parallel_for(c.batch * c.out_height, depthwise_row_work(c), [&](int64_t begin, int64_t end) {
    const Scratch<float> pixels(std::min(c.height, (most - 1) * stride + reach) * line);
    const Scratch<float> sums(c.out_width * c.channels);
    while (begin < end) {
      const int64_t y = begin % c.out_height;
      const int64_t count = std::min({most, end - begin, c.out_height - y});
      const int64_t top = y * stride - window.padding[0];
      const int64_t first = std::clamp<int64_t>(top, 0, c.height);
      Convolution row = c;
      row.height = std::clamp(top + (count - 1) * stride + reach, first, c.height) - first;
      row.input = pixels.data();
      row.out = sums.data();
      kernels().int8->dequantize(codes + (begin / c.out_height * c.height + first) * line,
                                 static_cast<float>(zero_point), 1, pixels.data(),
                                 row.height * line);
      for (int64_t i = 0; i < count; ++i, ++begin) {
        row.window.padding[0] = first - top - i * stride;
        convolve_depthwise_rows(row, 0, 1);
        rescaler.write({sums.data(), c.channels, begin * c.out_width, c.out_width, 0, c.channels},
                       nullptr);
      }
    }
  });
}

class Int8Kernel final : public Kernel {
 public:
  Int8Kernel(const op::Int8Layer& layer, Operands inputs, const Tensor& result, Region& region)
      : settings_(layer.settings),
        geometry_(int8_geometry(layer, inputs[0], result)),
        packer_(int8_packer(geometry_, inputs[1])),
        bias_(Staging::row_major(inputs[2], region)),
        floats_(inputs[0]->dtype() == DType::kFloat32 ? inputs[0]->numel() : 0),
        scales_(region.array<float>(geometry_.out_channels)) {
    if (packer_.kept != nullptr) held_inputs = 2;
    const Quantizer& quantizer = quantizer_of(inputs[1]);
    for (int64_t i = 0; i < std::ssize(scales_); ++i)
      scales_[i] = static_cast<float>(quantizer.scale_of(i));
    const Tensor& input = inputs[0];
    const Convolution& c = geometry_;
    const bool is_depthwise = goes_by_float_lanes(c);
    Dims strides(input.strides());
    if (is_depthwise || floats_ > 0 || !layer.is_convolution) {
      input_ = layer.is_convolution
                   ? Staging::in(input, channels_last_strides(input.sizes()), region)
                   : Staging::row_major(input, region);
      strides = channels_last_strides({c.batch, c.channels, c.height, c.width});
    }
    if (!is_depthwise)
      direct_.emplace(c, int8_multiplier(), Strided{DType::kUInt8, strides}, region);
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
    uint8_t* const codes = floats_ > 0 ? own_codes.data() : input.data<uint8_t>();
    const PackedWeights weights(packer_, operands[1]);
    const Rescaler rescaler(settings_, scales_, affine.scale, Staged(bias_, operands[2]).data(),
                            operands[3]);
    Convolution c = geometry_;
    c.weights = weights.data();
    if (!direct_) return convolve_codes_depthwise(c, codes, affine.zero_point, rescaler);

    const Multiplier& multiplier = int8_multiplier();
    const auto* const totals =
        reinterpret_cast<const uint32_t*>(c.weights + packer_.count - c.out_channels);
    const Scratch<uint32_t> corrections(c.out_channels);
    const uint32_t shift = multiplier.left_offset - affine.zero_point;
    for (int64_t i = 0; i < c.out_channels; ++i) corrections[i] = totals[i] * shift;
    const auto write = [&](const Sums& sums) { rescaler.write(sums, corrections.data()); };
    const Delivery delivery(write);
    const auto margin =
        static_cast<uint16_t>(affine.zero_point * (multiplier.left == DType::kUInt8 ? 0x101 : 1));
    direct_->run(c, reinterpret_cast<std::byte*>(codes), nullptr, margin, &delivery);
  }

 private:
  prims::int8::Settings settings_;
  Convolution geometry_;
  Packer packer_;
  Staging input_;
  Staging bias_;
  /// The elements of an input that is to be quantized first.
  int64_t floats_;
  std::span<float> scales_;
  /// Nothing if it is depthwise.
  std::optional<DirectConvolution> direct_;
};

}  // namespace

const Kernel& prepare(const op::Int8Layer& layer, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<Int8Kernel>(layer, inputs, result, region);
}

}  // namespace rl::cpu
