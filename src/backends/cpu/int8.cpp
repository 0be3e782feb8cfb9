// The kernels of prims/int8.h.

#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/packed_weights.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"
#include "tensor/quantizer.h"

namespace rl::cpu {
namespace {

using prims::int8::Affine;
using prims::int8::Layer;

/// The sums of this many rows and columns stay in L1 until they are scaled.
constexpr int64_t kInt8BlockRows = 8 * kTileRows;
constexpr int64_t kInt8BandColumns = 64;
/// A vector loop that converts an element, in the units of parallel_for.
constexpr int64_t kConversionWork = 8;
/// Sums of this many products of bytes are exact in float32.
constexpr int64_t kMostFloatTaps = (1 << 24) / (255 * 128);

Rounding rounding_for(Affine affine, bool relu) {
  const auto zero_point = static_cast<float>(affine.zero_point);
  return {zero_point, relu ? zero_point : 0, affine.rounds_first};
}

/// Turns sums of products into the elements of a result whose outputs are innermost.
class Rescaler {
 public:
  Rescaler(const Layer& layer, const Tensor& result)
      : layer_(layer),
        out_(result.data()),
        outputs_(layer.weight.size(0)),
        factors_(outputs_),
        offsets_(outputs_) {
    const Quantizer& quantizer = quantizer_of(layer.weight);
    const Tensor bias = row_major(layer.bias);
    std::fill_n(offsets_.data(), outputs_, 0.F);
    if (bias.defined()) std::copy_n(bias.data<float>(), outputs_, offsets_.data());
    for (int64_t i = 0; i < outputs_; ++i) {
      factors_[i] = static_cast<float>(quantizer.scale_of(i)) * layer.input.scale;
    }
    for (int64_t i = 0; layer.output && i < outputs_; ++i) {
      if (bias.defined()) offsets_[i] /= factors_[i];
      factors_[i] /= layer.output->scale;
    }
  }

  void write(const float* sums, int64_t row, int64_t first, int64_t count) const {
    const int64_t at = row * outputs_ + first;
    if (layer_.output) {
      loops_.requantize(sums, &offsets_[first], &factors_[first],
                        rounding_for(*layer_.output, layer_.relu),
                        reinterpret_cast<uint8_t*>(out_) + at, count);
    } else {
      loops_.rescale(sums, &offsets_[first], &factors_[first], layer_.relu ? 0 : -INFINITY,
                     reinterpret_cast<float*>(out_) + at, count);
    }
  }

 private:
  const Int8Loops& loops_ = kernels().int8;
  const Layer& layer_;
  std::byte* out_;
  int64_t outputs_;
  Scratch<float> factors_;
  Scratch<float> offsets_;
};

/// Channels-last images. The rows of a linear layer's input are the pixels of one line.
struct Extent {
  int64_t pixels() const { return batch * height * width; }

  int64_t batch;
  int64_t height;
  int64_t width;
  int64_t channels;
};

/// The codes of dense channels-last images less their zero point, in a margin of zeros.
class CenteredImages {
 public:
  CenteredImages(const Tensor& input, const Extent& own, const Layer& layer)
      : extent{own.batch, own.height + 2 * layer.window.padding[0],
               own.width + 2 * layer.window.padding[1], own.channels},
        count_(element_count({extent.batch, extent.height, extent.width, extent.channels})),
        numbers_(count_ + 1) {
    const int64_t top = layer.window.padding[0];
    const int64_t left = layer.window.padding[1];
    // A segment of odd length reads one number more, which meets a weight of zero.
    numbers_[count_] = 0;
    if (top == 0 && left == 0) {
      parallel_for(count_, kConversionWork, [&](int64_t begin, int64_t end) {
        center(input, begin, layer.input, &numbers_[begin], end - begin);
      });
      return;
    }
    std::fill_n(numbers_.data(), count_, 0);
    const int64_t line = own.width * own.channels;
    parallel_for(own.batch * own.height, line * kConversionWork, [&](int64_t begin, int64_t end) {
      for (int64_t y = begin; y < end; ++y) {
        center(input, y * line, layer.input, pixel(y / own.height, top + y % own.height, left),
               line);
      }
    });
  }

  int16_t* pixel(int64_t image, int64_t y, int64_t x) const {
    return &numbers_[((image * extent.height + y) * extent.width + x) * extent.channels];
  }

  const Extent extent;

 private:
  static void center(const Tensor& input, int64_t start, Affine affine, int16_t* out,
                     int64_t count) {
    if (input.dtype() == DType::kFloat32) {
      return kernels().int8.quantize_centered(input.data<float>() + start, 1 / affine.scale,
                                              static_cast<float>(affine.zero_point), out, count);
    }
    const uint8_t* codes = input.data<uint8_t>() + start;
    for (int64_t i = 0; i < count; ++i) out[i] = static_cast<int16_t>(codes[i] - affine.zero_point);
  }

  int64_t count_;
  Scratch<int16_t> numbers_;
};

/// A product whose left rows are the windows of the images, read in place.
class WindowProduct {
 public:
  WindowProduct(const Tensor& input, const Extent& from, const Extent& to, const Layer& layer)
      : layer_(layer),
        images_(input, from, layer),
        to_(to),
        inputs_(from.channels / layer.groups),
        outputs_(to.channels / layer.groups),
        joined_(layer.groups == 1 && layer.window.dilation[1] == 1 ? layer.window.size[1] : 1),
        segment_length_(round_up(joined_ * inputs_, 2)) {
    const prims::fused::Window& window = layer.window;
    for (int64_t y = 0; y < window.size[0]; ++y) {
      for (int64_t x = 0; x < window.size[1]; x += joined_) {
        segments_.push_back(images_.pixel(0, y * window.dilation[0], x * window.dilation[1]) -
                            images_.pixel(0, 0, 0));
      }
    }
    depth_ = static_cast<int64_t>(segments_.size()) * segment_length_;
    group_size_ = checked_mul(depth_, round_up(outputs_, loops_.panel_width));
  }

  void run(const Rescaler& rescaler) const {
    const int64_t bytes = checked_mul(layer_.groups, group_size_);
    const PackedWeights weights(layer_.weight, Packing::kInt8, 2 * layer_.groups + (joined_ > 1),
                                ceil_div(bytes, sizeof(float)),
                                [&](float* to) { pack(reinterpret_cast<int8_t*>(to), bytes); });
    const auto* panels = reinterpret_cast<const int8_t*>(weights.data());
    const int64_t bands = ceil_div(outputs_, kInt8BandColumns);
    const int64_t parts = layer_.groups * bands;
    const int64_t work = std::clamp(to_.pixels(), kTileRows / 2, kInt8BlockRows) * depth_ *
                         std::min(outputs_, kInt8BandColumns) / 2;
    const int64_t tasks = ceil_div(to_.pixels(), kInt8BlockRows) * parts;
    parallel_for(tasks, work, [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) {
        if (task > begin && task % parts == 0) Deadline::check();
        multiply_block(panels, task / parts * kInt8BlockRows, task % parts / bands,
                       task % bands * kInt8BandColumns, rescaler);
      }
    });
  }

 private:
  void pack(int8_t* to, int64_t bytes) const {
    const Tensor codes = codes_of(layer_.weight);
    const Tensor weight = codes.dim() == 4 ? channels_last(codes) : row_major(codes);
    const int8_t* from = weight.data<int8_t>();
    const int64_t width = loops_.panel_width;
    const int64_t length = joined_ * inputs_;
    std::fill_n(to, bytes, 0);
    for (int64_t output = 0; output < to_.channels; ++output) {
      const int64_t column = output % outputs_;
      int8_t* pair = to + output / outputs_ * group_size_ + column / width * width * depth_ +
                     column % width * 2;
      for (size_t segment = 0; segment < segments_.size(); ++segment, from += length) {
        for (int64_t k = 0; k < length; k += 2, pair += 2 * width) {
          pair[0] = from[k];
          if (k + 1 < length) pair[1] = from[k + 1];
        }
      }
    }
  }

  void multiply_block(const int8_t* panels, int64_t row, int64_t group, int64_t column,
                      const Rescaler& rescaler) const {
    const int64_t count = std::min(kInt8BlockRows, to_.pixels() - row);
    const int64_t columns = std::min(kInt8BandColumns, outputs_ - column);
    const int16_t* rows[kInt8BlockRows];
    for (int64_t i = 0; i < count;) {
      const int64_t line = (row + i) / to_.width;
      const int64_t y = line % to_.height * layer_.window.stride[0];
      const int16_t* start = images_.pixel(line / to_.height, y, 0) + group * inputs_;
      for (int64_t x = (row + i) % to_.width; x < to_.width && i < count; ++x) {
        rows[i++] = start + x * layer_.window.stride[1] * images_.extent.channels;
      }
    }
    alignas(kAlignment) float sums[kInt8BlockRows * kInt8BandColumns];
    loops_.multiply({.rows = rows,
                     .row_count = count,
                     .segments = segments_.data(),
                     .segment_count = static_cast<int64_t>(segments_.size()),
                     .segment_length = segment_length_,
                     .panels = panels + group * group_size_ + column * depth_,
                     .panel_count = ceil_div(columns, loops_.panel_width),
                     .out = sums,
                     .out_stride = kInt8BandColumns});
    for (int64_t i = 0; i < count; ++i) {
      rescaler.write(sums + i * kInt8BandColumns, row + i, group * outputs_ + column, columns);
    }
  }

  const Int8Loops& loops_ = kernels().int8;
  const Layer& layer_;
  const CenteredImages images_;
  const Extent to_;
  /// The channels of one group.
  const int64_t inputs_;
  const int64_t outputs_;
  /// How many taps lie side by side in memory, and so make one segment.
  const int64_t joined_;
  const int64_t segment_length_;
  SmallVector<int64_t, 16> segments_;
  int64_t depth_;
  int64_t group_size_;
};

void dequantize_dense(const uint8_t* codes, Affine affine, float* out, int64_t count) {
  parallel_for(count, kConversionWork, [&](int64_t begin, int64_t end) {
    kernels().int8.dequantize(codes + begin, static_cast<float>(affine.zero_point), affine.scale,
                              out + begin, end - begin);
  });
}

/// With a channel to each lane there are no pairs to multiply, so the float32 loop does the work.
void convolve_codes_depthwise(const Tensor& codes, const Extent& from, const Extent& to,
                              const Layer& layer, const Rescaler& rescaler) {
  const prims::fused::Window& window = layer.window;
  const int64_t taps = window.size[0] * window.size[1];
  const int64_t channels = from.channels;
  const PackedWeights weights(layer.weight, Packing::kDepthwise, 0, taps * channels, [&](float* w) {
    const Tensor weight = row_major(codes_of(layer.weight));
    for (int64_t i = 0; i < taps * channels; ++i) {
      w[i % taps * channels + i / taps] = weight.data<int8_t>()[i];
    }
  });
  const Scratch<float> images(codes.numel());
  dequantize_dense(codes.data<uint8_t>(), {1, layer.input.zero_point}, images.data(),
                   codes.numel());
  const int64_t line = to.width * channels;
  parallel_for(to.batch * to.height, line * (2 * taps + kConversionWork),
               [&](int64_t begin, int64_t end) {
                 const Scratch<float> sums(line);
                 for (int64_t y = begin; y < end; ++y) {
                   float* image = &images[y / to.height * from.height * from.width * channels];
                   kernels().depthwise({.input = {image, from.height, from.width, channels},
                                        .weights = weights.data(),
                                        .kernel_height = window.size[0],
                                        .kernel_width = window.size[1],
                                        .top = y % to.height * window.stride[0] - window.padding[0],
                                        .left = -window.padding[1],
                                        .stride = to.width > 1 ? window.stride[1] : 1,
                                        .dilation_y = window.dilation[0],
                                        .dilation_x = window.dilation[1],
                                        .out = sums.data(),
                                        .out_width = to.width});
                   for (int64_t x = 0; x < to.width; ++x) {
                     rescaler.write(&sums[x * channels], y * to.width + x, 0, channels);
                   }
                 }
               });
}

Extent extent_of(const Tensor& images) {
  return {images.size(0), images.size(2), images.size(3), images.size(1)};
}

}  // namespace

prims::int8::Range range_of(const Tensor& input) {
  const Tensor dense = is_dense(input) ? input : row_major(input);
  return kernels().int8.range(dense.data<float>(), dense.numel());
}

void compute(const op::Quantize& quantize, Operands inputs, const Tensor& result) {
  const Tensor dense = with_strides(inputs[0], result.strides());
  parallel_for(dense.numel(), kConversionWork, [&](int64_t begin, int64_t end) {
    kernels().int8.quantize(dense.data<float>() + begin, 1 / quantize.affine.scale,
                            rounding_for(quantize.affine, quantize.relu),
                            result.data<uint8_t>() + begin, end - begin);
  });
}

void compute(const op::Dequantize& dequantize, Operands inputs, const Tensor& result) {
  dequantize_dense(with_strides(inputs[0], result.strides()).data<uint8_t>(), dequantize.affine,
                   result.data<float>(), result.numel());
}

void compute(const op::Int8Layer& given, Operands inputs, const Tensor& result) {
  const Tensor& input = inputs[0];
  const Layer layer{given.settings, inputs[1], inputs[2]};
  const Rescaler rescaler(layer, result);
  if (!given.is_convolution) {
    const int64_t rows = input.numel() / input.size(-1);
    return WindowProduct(row_major(input), {1, 1, rows, input.size(-1)},
                         {1, 1, rows, result.size(-1)}, layer)
        .run(rescaler);
  }
  const Tensor images = channels_last(input);
  const Extent from = extent_of(input);
  const Extent to = extent_of(result);
  if (layer.groups == from.channels && layer.groups == to.channels &&
      from.channels >= kernels().lanes &&
      layer.window.size[0] * layer.window.size[1] <= kMostFloatTaps) {
    return convolve_codes_depthwise(images, from, to, layer, rescaler);
  }
  WindowProduct(images, from, to, layer).run(rescaler);
}

}  // namespace rl::cpu
