// 8-bit convolutions with a channel in each lane.
#include <algorithm>
#include <cstring>

#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/products/int8_method.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

/// A strip of rows at a time, so that their floats stay in the cache.
void convolve_codes_depthwise(const Convolution& c, const uint8_t* codes, int32_t zero_point,
                              const Int8Output& output) {
  constexpr int64_t kStripFloats = 48 << 10;
  const prims::fused::Window& window = c.window;
  const int64_t line = c.width * c.channels;
  const int64_t stride = std::min(window.stride[0], c.height + 2 * window.padding[0]);
  const int64_t reach = window.reach(0);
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
        output.write({sums.data(), c.channels, begin * c.out_width, c.out_width, 0, c.channels});
      }
    }
  });
}

/// With nothing to add within a lane, float32 does the work.
class FloatLanesMethod final : public Int8Method {
 public:
  FloatLanesMethod(const Int8Problem& problem, Region& region)
      : Int8Method(
            {problem.weight, depthwise_form(problem.panels(kernels().int8->dots().multiplier)),
             problem.weight.numel(), repack_depthwise},
            std::nullopt),
        geometry_(problem.geometry),
        input_(problem.channels_last(region)) {}

  void run(const float* weights, uint8_t* codes, int32_t zero_point,
           const Int8Output& output) const override {
    const Staged input(input_, reinterpret_cast<std::byte*>(codes));
    Convolution c = geometry_;
    c.weights = weights;
    convolve_codes_depthwise(c, input.data<uint8_t>(), zero_point, output);
  }

 private:
  Convolution geometry_;
  Staging input_;
};

/// Lines are interleaved in fours, so that a dot product takes a column of taps. Where the window
/// leaves lines over, further rows of the result read the same words, by weights that lie lower.
struct LineQuads {
  /// The weights of each row lie `shift` lines lower. With 0, there is one row.
  LineQuads(int64_t height, int64_t shift)
      : count(ceil_div(height, 4)), rows(shift == 0 ? 1 : 1 + (4 * count - height) / shift) {}

  int64_t count;
  int64_t rows;
};

/// From [channels, height, width] to [rows, quads, width, channels, 4] and the totals.
void repack_interleaved(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  const int64_t channels = form.sizes[0];
  const int64_t width = form.sizes[2];
  const LineQuads quads(form.sizes[1], form.variant[1]);
  const int64_t words = quads.rows * quads.count * width * channels;
  auto* const bytes = reinterpret_cast<std::byte*>(packed);
  auto* const totals = reinterpret_cast<int32_t*>(packed + words);
  if (packs) std::memset(packed, 0, 4 * (words + channels));
  for (int64_t row = 0; row < (packs ? quads.rows : 1); ++row) {
    for (int64_t tap = 0; tap < form.sizes[1] * width; ++tap) {
      const int64_t line = tap / width + row * form.variant[1];
      std::byte* const plain =
          weight + tap / width * form.strides[1] + tap % width * form.strides[2];
      std::byte* const placed =
          bytes + 4 * ((row * quads.count + line / 4) * width + tap % width) * channels + line % 4;
      for (int64_t i = 0; i < channels; ++i) {
        std::byte& own = plain[i * form.strides[0]];
        packs ? placed[4 * i] = own : own = placed[4 * i];
        if (packs && row == 0) totals[i] += static_cast<int8_t>(own);
      }
    }
  }
}

Packer interleaved_packer(const Tensor& weight, const prims::fused::Window& window) {
  const int64_t shift = window.dilation[0] == 1 ? window.stride[0] : 0;
  const LineQuads quads(window.size[0], shift);
  return {weight,
          {Packing::kDepthwise,
           {4, shift},
           DType::kInt8,
           {weight.size(0), weight.size(2), weight.size(3)},
           {weight.stride(0), weight.stride(2), weight.stride(3)}},
          (quads.rows * quads.count * window.size[1] + 1) * weight.size(0),
          repack_interleaved};
}

class InterleavedMethod final : public Int8Method {
 public:
  InterleavedMethod(const Int8Problem& problem, const ByteDotLoops& loops, Region& region)
      : Int8Method(interleaved_packer(problem.weight, problem.geometry.window),
                   loops.multiplier.left_offset),
        loops_(loops),
        c_(problem.geometry),
        input_(problem.channels_last(region)),
        quads_(c_.window.size[0], packer.form.variant[1]),
        taps_(region.array<int64_t>(quads_.count * c_.window.size[1])) {
    constexpr int64_t kStripWords = 5 << 10;
    constexpr int64_t kTile = InterleavedTaps::kTilePixels;
    const int64_t most = std::max<int64_t>(
        kStripWords / (quads_.count * c_.channels * c_.window.stride[1] * kTile), 1);
    strip_ = round_up(ceil_div(c_.out_width, ceil_div(c_.out_width, most * kTile)), kTile);
    line_ =
        round_up(c_.window.reach(1, strip_) * c_.channels, kernels().lanes) + 4 * kernels().lanes;
    for (int64_t tap = 0; tap < std::ssize(taps_); ++tap) {
      taps_[tap] = tap / c_.window.size[1] * line_ +
                   tap % c_.window.size[1] * c_.window.dilation[1] * c_.channels;
    }
  }

  void run(const float* weights, uint8_t* codes, int32_t zero_point,
           const Int8Output& output) const override {
    const Staged input(input_, reinterpret_cast<std::byte*>(codes));
    const int64_t strips = ceil_div(c_.out_width, strip_);
    const int64_t bands = ceil_div(c_.out_height, quads_.rows);
    const int64_t work = 8 * quads_.rows * strip_ * c_.channels * (std::ssize(taps_) + 4);
    parallel_for(c_.batch * bands * strips, work, [&](int64_t begin, int64_t end) {
      const Scratch<float> words(quads_.count * line_);
      const Scratch<uint8_t> margin(line_);
      std::memset(margin.data(), zero_point, line_);
      for (int64_t task = begin; task < end; ++task) {
        if ((task - begin) % 1024 == 1023) Deadline::check();
        const int64_t image = task / strips / bands;
        const int64_t y = task / strips % bands * quads_.rows;
        const int64_t x = task % strips * strip_;
        const int64_t count = std::min(strip_, c_.out_width - x);
        const bool are_small =
            interleave(input.data<uint8_t>() + image * c_.height * c_.width * c_.channels,
                       margin.data(), y, x, count, words.data());
        for (int64_t i = 0; i < std::min(quads_.rows, c_.out_height - y); ++i) {
          const int64_t row = (image * c_.out_height + y + i) * c_.out_width + x;
          loops_.depthwise({words.data(), c_.window.stride[1] * c_.channels, taps_,
                            weights + i * std::ssize(taps_) * c_.channels, are_small},
                           output.code_rows(row, count, 0, c_.channels));
          output.finish(row, count, 0, c_.channels);
        }
      }
    });
  }

 private:
  /// What `count` outputs from (y, x) on read. `margin` is a line of zero points. Returns
  /// whether all is small.
  bool interleave(const uint8_t* image, const uint8_t* margin, int64_t y, int64_t x, int64_t count,
                  float* words) const {
    const prims::fused::Window& window = c_.window;
    const int64_t left = x * window.stride[1] - window.padding[1];
    const int64_t reach = c_.window.reach(1, count);
    const int64_t begin = std::clamp<int64_t>(-left, 0, reach);
    const int64_t end = std::clamp(c_.width - left, begin, reach);
    const int64_t used = (quads_.rows - 1) * window.stride[0] + window.size[0];
    bool are_small = 2 * *margin <= kMostSmallPair;
    for (int64_t quad = 0; quad < quads_.count; ++quad, words += line_) {
      const uint8_t* lines[4];
      for (int64_t i = 0; i < 4; ++i) {
        const int64_t line =
            y * window.stride[0] - window.padding[0] + (4 * quad + i) * window.dilation[0];
        const bool is_read = 4 * quad + i < used && line >= 0 && line < c_.height && begin < end;
        lines[i] = is_read ? image + (line * c_.width + left + begin) * c_.channels : margin;
      }
      std::memset(words, *margin, 4 * begin * c_.channels);
      are_small &=
          loops_.interleave(lines, (end - begin) * c_.channels, words + begin * c_.channels);
      std::memset(words + end * c_.channels, *margin, 4 * (reach - end) * c_.channels);
    }
    return are_small;
  }

  const ByteDotLoops& loops_;
  Convolution c_;
  Staging input_;
  LineQuads quads_;
  std::span<int64_t> taps_;
  /// The outputs of a row whose words stay in L1, and the room for those of one quad.
  int64_t strip_;
  int64_t line_;
};

}  // namespace

const Int8Method* interleaved_method(const Int8Problem& problem, Region& region) {
  // Further apart, few of the words would be read.
  constexpr int64_t kMostStep = 8;
  const ByteDotLoops& loops = kernels().int8->dots();
  const Convolution& c = problem.geometry;
  const prims::fused::Window& window = c.window;
  const bool suits = loops.depthwise != nullptr && problem.gives_codes && c.groups == c.channels &&
                     c.out_channels == c.channels && c.channels >= kernels().lanes &&
                     std::max({window.stride[0], window.stride[1], window.dilation[0],
                               window.dilation[1]}) <= kMostStep;
  return suits ? &region.make<InterleavedMethod>(problem, loops, region) : nullptr;
}

const Int8Method* float_lanes_method(const Int8Problem& problem, Region& region) {
  // Sums of this many products of bytes are exact in float32.
  constexpr int64_t kMostTaps = (1 << 24) / (255 * 128);
  const Convolution& c = problem.geometry;
  const bool suits = suits_depthwise(c) &&
                     c.window.size[0] * c.window.size[1] * (c.channels / c.groups) <= kMostTaps;
  return suits ? &region.make<FloatLanesMethod>(problem, region) : nullptr;
}

}  // namespace rl::cpu
