// 8-bit 3x3 convolutions with a quarter of the products, each of 16 bits. The sums are the same.
#include <algorithm>
#include <cstring>

#include "backends/cpu/convolution/winograd.h"
#include "backends/cpu/products/int8_method.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

/// Three taps to six points, 24 times over. The last has half of that.
void taps_to_points(int* x, int64_t step) {
  const int a = x[0];
  const int b = x[step];
  const int c = x[2 * step];
  const int points[] = {
      6 * a, -4 * (a + b + c), -4 * (a - b + c), a + 2 * b + 4 * c, a - 2 * b + 4 * c, 12 * c};
  for (int64_t i = 0; i < 6; ++i) x[i * step] = points[i];
}

void points_to_taps(int* x, int64_t step) {
  x[0] /= 6;
  x[step] = (x[2 * step] - x[step]) / 8;
  x[2 * step] = x[5 * step] / 12;
}

/// Returns the total of the taps.
int32_t pack_filter(const int8_t* taps, Ints strides, int16_t* points, int64_t step) {
  int x[patches::kPoints];
  int32_t total = 0;
  for (int64_t i = 0; i < 3; ++i) {
    for (int64_t k = 0; k < 3; ++k) total += x[6 * i + k] = +taps[i * strides[2] + k * strides[3]];
    taps_to_points(x + 6 * i, 1);
  }
  for (int64_t i = 0; i < 6; ++i) taps_to_points(x + i, 6);
  for (int64_t i = 0; i < patches::kPoints; ++i) points[i * step] = static_cast<int16_t>(x[i]);
  return total;
}

void unpack_filter(int8_t* taps, Ints strides, const int16_t* points, int64_t step) {
  int x[patches::kPoints];
  for (int64_t i = 0; i < patches::kPoints; ++i) x[i] = points[i * step];
  for (int64_t i = 0; i < 6; ++i) points_to_taps(x + i, 6);
  for (int64_t i = 0; i < 3; ++i) {
    points_to_taps(x + 6 * i, 1);
    for (int64_t k = 0; k < 3; ++k)
      taps[i * strides[2] + k * strides[3]] = static_cast<int8_t>(x[6 * i + k]);
  }
}

int64_t point_words(int64_t outputs, int64_t channels) {
  return packed_size(patches::kPoints * channels / 2, outputs);
}

/// Each panel is [point, pair of channels, column, 2]. The totals follow the last.
void repack_points(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  const int64_t outputs = form.sizes[0];
  const int64_t channels = form.sizes[1];
  const int64_t words = point_words(outputs, channels);
  auto* const totals = reinterpret_cast<int32_t*>(packed + words);
  if (packs) std::memset(packed, 0, 4 * (words + outputs));
  for (int64_t column = 0; column < outputs; column += kernels().panel_width) {
    const int64_t width = panel_width_at(column, outputs);
    auto* const panel = reinterpret_cast<int16_t*>(packed + point_words(column, channels));
    for (int64_t channel = 0; channel < channels; ++channel) {
      for (int64_t i = 0; i < std::min(width, outputs - column); ++i) {
        int8_t* const taps =
            as<int8_t>(weight) + (column + i) * form.strides[0] + channel * form.strides[1];
        int16_t* const points = panel + (channel / 2 * width + i) * 2 + channel % 2;
        if (packs) {
          totals[column + i] += pack_filter(taps, form.strides, points, channels * width);
        } else {
          unpack_filter(taps, form.strides, points, channels * width);
        }
      }
    }
  }
}

Packer point_packer(const Tensor& weight) {
  return {weight,
          {Packing::kSummedPanels,
           {2, patches::kPoints},
           DType::kInt8,
           Dims(weight.sizes()),
           Dims(weight.strides())},
          point_words(weight.size(0), weight.size(1)) + weight.size(0),
          repack_points};
}

using MultiplyPatches = void (*)(const patches::Product&);

class WinogradMethod final : public Int8Method {
 public:
  WinogradMethod(const Int8Problem& problem, MultiplyPatches multiply, Region& region)
      : Int8Method(point_packer(problem.weight), patches::kCentre),
        multiply_(multiply),
        c_(problem.geometry),
        input_(problem.channels_last(region)),
        grid_(c_, 4, 4),
        count_(c_.batch * grid_.down * grid_.across),
        block_(round_up(ceil_div(count_, ceil_div(count_, kMostPatches)), kTileRows)) {}

  void run(const float* weights, uint8_t* codes, int32_t zero_point,
           const Int8Output& output) const override {
    const Staged input(input_, reinterpret_cast<std::byte*>(codes));
    uint8_t margin[patches::kMostChannels];
    std::memset(margin, zero_point, sizeof margin);
    const int64_t width = kernels().panel_width;
    const int64_t panels = ceil_div(c_.out_channels, width);
    const int64_t depth = c_.channels / 2;
    const int64_t rows = block_ * patches::kPoints;
    const int64_t tasks = ceil_div(count_, block_) * panels;
    parallel_for(tasks, 2 * rows * depth * width, [&](int64_t begin, int64_t end) {
      const Scratch<float> points(rows * depth);
      const Scratch<float> products(rows * width);
      for (int64_t task = begin; task < end; ++task) {
        if ((task - begin) % 64 == 63) Deadline::check();
        const int64_t first = task / panels * block_;
        const int64_t count = std::min(block_, count_ - first);
        const int64_t column = task % panels * width;
        for (int64_t i = 0; (task == begin || column == 0) && i < count; ++i)
          transform(input.data<uint8_t>(), margin, first + i,
                    &points[i * patches::kPoints * depth]);
        const int64_t columns = panel_width_at(column, c_.out_channels);
        multiply_({points.data(), weights + point_words(column, c_.channels), products.data(),
                   count, depth, columns});
        for (int64_t i = 0; i < count; ++i)
          finish(&products[i * patches::kPoints * columns], first + i, column, output);
      }
    });
  }

 private:
  /// Their points, and their products with a panel, stay in L2.
  static constexpr int64_t kMostPatches = 6 * kTileRows;

  void transform(const uint8_t* codes, const uint8_t* margin, int64_t patch, float* points) const {
    const TileGrid::Corner corner = grid_.corner(patch);
    const int64_t left = corner.x - c_.window.padding[1];
    const uint8_t* pixels[patches::kPoints];
    for (int64_t i = 0; i < 6; ++i) {
      const int64_t y = corner.y - c_.window.padding[0] + i;
      const int64_t line = (corner.image * c_.height + y) * c_.width;
      const int64_t width = y >= 0 && y < c_.height ? c_.width : 0;
      for (int64_t x = left; x < left + 6; ++x)
        pixels[6 * i + x - left] = x >= 0 && x < width ? codes + (line + x) * c_.channels : margin;
    }
    kernels().int8->transform_patch(pixels, c_.channels, reinterpret_cast<int16_t*>(points));
  }

  void finish(const float* products, int64_t patch, int64_t column,
              const Int8Output& output) const {
    const TileGrid::Corner corner = grid_.corner(patch);
    const int64_t row = (corner.image * c_.out_height + corner.y) * c_.out_width + corner.x;
    const int64_t lines = std::min<int64_t>(c_.out_height - corner.y, 4);
    const CodeRows rows = output.code_rows(row, std::min<int64_t>(c_.out_width - corner.x, 4),
                                           column, kernels().panel_width);
    kernels().int8->finish_patch(products, rows, lines, c_.out_width * rows.stride);
    for (int64_t line = 0; line < lines; ++line)
      output.finish(row + line * c_.out_width, rows.count, column, rows.columns);
  }

  MultiplyPatches multiply_;
  Convolution c_;
  Staging input_;
  /// In patches.
  TileGrid grid_;
  int64_t count_;
  int64_t block_;
};

bool suits_patches(const Convolution& c) {
  // Fewer would wait for their weights, which take eight times the bytes.
  constexpr int64_t kLeastPatches = 16;
  constexpr int64_t kMostFilters = 48 << 10;
  using Pair = prims::fused::Window::Pair;
  const prims::fused::Window& window = c.window;
  const int64_t patches = ceil_div(c.out_height, 4) * ceil_div(c.out_width, 4);
  return c.groups == 1 && window.size == Pair{3, 3} && window.stride == Pair{1, 1} &&
         window.dilation == Pair{1, 1} && c.channels % 2 == 0 && c.channels >= 32 &&
         c.channels <= patches::kMostChannels && c.out_channels >= 16 &&
         c.channels * c.out_channels <= kMostFilters && c.batch * patches >= kLeastPatches &&
         11 * patches <= c.out_height * c.out_width;
}

}  // namespace

const Int8Method* winograd_method(const Int8Problem& problem, Region& region) {
  const MultiplyPatches multiply = kernels().int8->dots().multiply_patches;
  if (multiply == nullptr || !problem.gives_codes || !suits_patches(problem.geometry) ||
      point_packer(problem.weight).kept == nullptr)
    return nullptr;
  return &region.make<WinogradMethod>(problem, multiply, region);
}

}  // namespace rl::cpu
