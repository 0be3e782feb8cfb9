#include "backends/cpu/convolution/narrow_convolution.h"

#include <algorithm>

#include "backends/cpu/convolution/winograd.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/products/epilogue.h"
#include "backends/cpu/products/narrow_weights.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

// Larger Winograd tiles would magnify the rounding of bfloat16 too much. In one of 2 x 2 a pixel
// reaches only the outputs whose windows hold it, so no sum needs to be computed again.
namespace rl::cpu {
namespace {

constexpr int64_t kPairedPoints = 16;

/// The points of a 3 x 3 weight's filters, by columns of points, as the depth of one matrix.
WeightForm points_form(Ints weight_sizes) {
  const Dims sizes{1, weight_sizes[0], kPairedPoints, weight_sizes[1]};
  return panel_form(multiplier_for(DType::kBFloat16, 2), sizes, contiguous_strides(sizes));
}

std::array<float, 4> taps_to_points(float a, float b, float c) {
  return {-a, (a + b + c) / 2, (a - b + c) / 2, c};
}

void pack_points(const WeightForm& form, std::byte* weight, float* packed, bool) {
  const WeightForm rounded = points_form(form.sizes);
  const int64_t channels = form.sizes[1];
  const Ints strides = form.strides;
  const Scratch<float> filter(kPairedPoints * channels);
  const Scratch<float> pairs(element_count(rounded.sizes) / 2);
  for (int64_t output = 0; output < form.sizes[0]; ++output) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      const auto line = [&](int64_t y) {
        const float* const taps =
            as<float>(weight) + output * strides[0] + channel * strides[1] + y * strides[2];
        return taps_to_points(taps[0], taps[strides[3]], taps[2 * strides[3]]);
      };
      const std::array across{line(0), line(1), line(2)};
      for (int64_t j = 0, next = 0; j < 4; ++j) {
        for (const float point : taps_to_points(across[0][j], across[1][j], across[2][j]))
          filter.data()[next++ * channels + channel] = point;
      }
    }
    kernels().products->to_bfloat_pairs(filter.data(), kPairedPoints * channels,
                                        pairs.data() + output * kPairedPoints * channels / 2);
  }
  repack_panels(rounded, reinterpret_cast<std::byte*>(pairs.data()), packed, true);
}

/// Some consecutive tiles. Their inputs are transformed, and then go through a panel at a time.
class PairedTiles {
 public:
  PairedTiles(const Convolution& c, int64_t capacity)
      : c_(c),
        grid_(c, 2, 2),
        depth_(c.channels / 2),
        input_stride_(capacity * depth_ + kPointSkew),
        inputs_(kPairedPoints * input_stride_),
        margin_(c.channels) {
    std::fill_n(margin_.data(), c.channels, 0.F);
  }

  /// With `shared`, each step is spread over the threads.
  void run(int64_t first, int64_t count, bool shared) const {
    const int64_t width = kernels().panel_width;
    const int64_t points = shared ? kPairedPoints : 0;
    parallel_for(count, points * depth_ * kElementWork, [&](int64_t begin, int64_t end) {
      TileGrid::Corner at = grid_.corner(first + begin);
      for (int64_t i = begin; i < end; ++i, move_on(at)) transform(at, inputs_.data() + i * depth_);
    });
    parallel_for(ceil_div(c_.out_channels, width), points * count * depth_ * width,
                 [&](int64_t begin, int64_t end) {
                   for (int64_t panel = begin; panel < end; ++panel)
                     multiply_panel(first, count, panel * width);
                 });
  }

 private:
  void move_on(TileGrid::Corner& at) const {
    if ((at.x += 2) < c_.out_width) return;
    at = at.y + 2 < c_.out_height ? TileGrid::Corner{at.image, at.y + 2, 0}
                                  : TileGrid::Corner{at.image + 1, 0, 0};
  }

  void transform(const TileGrid::Corner& at, float* to) const {
    const Image image = c_.input_image(at.image);
    const float* pixels[kPairedPoints];
    for (int64_t i = 0; i < kPairedPoints; ++i) {
      const int64_t y = at.y + i / 4 - c_.window.padding[0];
      const int64_t x = at.x + i % 4 - c_.window.padding[1];
      const bool is_inside = y >= 0 && y < c_.height && x >= 0 && x < c_.width;
      pixels[i] = is_inside ? image.pixel(y, x) : margin_.data();
    }
    kernels().products->to_paired_points(pixels, c_.channels, to, input_stride_);
  }

  void multiply_panel(int64_t first, int64_t count, int64_t column) const {
    const int64_t width = panel_width_at(column, c_.out_channels);
    const int64_t stride = count * width + kPointSkew;
    const Scratch<float> sums(kPairedPoints * stride);
    const float* weights = c_.weights + kPairedPoints * depth_ * column;
    const Multiplier* const pairs = kernels().products->bfloat_pairs();
    for (int64_t point = 0; point < kPairedPoints; ++point, weights += depth_ * width) {
      multiply_alone(
          {.left = Rows::matrix(inputs_.data() + point * input_stride_, count, depth_, depth_),
           .right = {weights, depth_, width, nullptr, pairs},
           .out = sums.data() + point * stride,
           .out_stride = width,
           .upcoming = first_panel(weights + depth_ * width, depth_, width)});
    }
    const Finish finish = c_.ending.finish.from(column, column);
    TileGrid::Corner at = grid_.corner(first);
    for (int64_t i = 0; i < count; ++i, move_on(at)) {
      int64_t offsets[4];
      for (int64_t k = 0; k < 4; ++k) {
        const int64_t y = at.y + k / 2;
        const int64_t x = at.x + k % 2;
        const bool is_inside = y < c_.out_height && x < c_.out_width;
        offsets[k] = is_inside ? c_.output_image(at.image).pixel(y, x) - c_.out : -1;
      }
      kernels().products->from_paired_points(sums.data() + i * width, stride,
                                             std::min(width, c_.out_channels - column), finish,
                                             offsets, c_.out + column);
    }
  }

  const Convolution& c_;
  TileGrid grid_;
  int64_t depth_;
  int64_t input_stride_;
  Scratch<float> inputs_;
  Scratch<float> margin_;
};

int64_t paired_tile_count(const Convolution& c) {
  const TileGrid grid(c, 2, 2);
  return c.batch * grid.across * grid.down;
}

bool repays_paired_tiles(const Convolution& c) {
  // The transforms grow with the sum of the channels, and what they save with their product.
  constexpr int64_t kLeastWeightsPerChannel = 25;
  return cheapest_winograd(c).size != 0 && c.channels % 2 == 0 &&
         paired_tile_count(c) >= 2 * kTileRows &&
         c.channels * c.out_channels >= kLeastWeightsPerChannel * (c.channels + c.out_channels);
}

void convolve_paired(const Convolution& c) {
  // Each block reads all the weights, and has its inputs and a panel's sums in L2.
  constexpr int64_t kBlockTiles = 8 * kTileRows;
  const int64_t tiles = paired_tile_count(c);
  const int64_t block = std::min(
      tiles, round_up(ceil_div(tiles, std::max<int64_t>(1, tiles / kBlockTiles)), kTileRows));
  const int64_t blocks = ceil_div(tiles, block);
  const bool across_blocks = blocks >= 3 * thread_count();
  const int64_t work = block * kPairedPoints * c.channels / 2 * c.out_channels;
  parallel_for(blocks, across_blocks ? work : 0, [&](int64_t begin, int64_t end) {
    const PairedTiles some(c, block);
    for (int64_t first = begin * block; first < std::min(tiles, end * block); first += block) {
      Deadline::check();
      some.run(first, std::min(block, tiles - first), !across_blocks);
    }
  });
  activate_images(c);
}

class PairedWinogradKernel final : public Kernel {
 public:
  PairedWinogradKernel(const Convolution& geometry, prims::Formula activation, Operands inputs,
                       const Tensor& result, Region& region)
      : geometry_(geometry),
        input_(Staging::in(inputs[op::kInput], channels_last_strides(inputs[op::kInput]->sizes()),
                           region)),
        result_(
            Staging::out(result, channels_last_strides(result.sizes()), DType::kFloat32, region)),
        epilogue_(activation, inputs, channels_last_strides(result.sizes()), region) {
    held_inputs = 1U << op::kWeight;
  }

  void run(Addresses operands) const override {
    const Staged input(input_, operands[op::kInput]);
    const Staged result(result_, operands[op::kLayerInputs]);
    const Epilogue::Bound epilogue(epilogue_, operands);
    Convolution c = geometry_;
    c.ending = epilogue.ending;
    c.input = input.data();
    c.out = result.data();
    convolve_paired(c);
    result.deliver();
  }

 private:
  Convolution geometry_;
  Staging input_;
  Staging result_;
  Epilogue epilogue_;
};

const Multiplier* multiplier_in_precision(const Convolution& c, const Tensor& weight) {
  return narrow_multiplier_for(c.precision, weight.dtype(), weight.numel(),
                               c.batch * c.out_height * c.out_width);
}

}  // namespace

std::optional<Packer> narrow_filters(const Convolution& c, const Tensor& weight,
                                     const WeightForm& form) {
  const Multiplier* const narrow = multiplier_in_precision(c, weight);
  if (narrow == nullptr || form.packing != Packing::kPanels) return std::nullopt;
  // Pairs double the speed, and the transforms in float32 cost more than their count suggests.
  constexpr double kSpeedOfPairs = 3;
  // A lone channel has none to make a pair with.
  if (c.channels / c.groups < narrow->grain ||
      cheapest_winograd(c).share * (narrow->grain > 1 ? kSpeedOfPairs : 1) < 1) {
    return std::nullopt;
  }
  return narrow_packer(weight, form, *narrow);
}

const Kernel* prepare_paired_winograd(const Convolution& c, prims::Formula activation,
                                      Operands inputs, const Tensor& result, Region& region) {
  const Tensor& weight = inputs[op::kWeight];
  const Multiplier* const narrow = multiplier_in_precision(c, weight);
  if (narrow == nullptr || narrow->grain != 2 || !repays_paired_tiles(c)) return nullptr;
  const WeightForm form{
      Packing::kNarrowPanels, {}, weight.dtype(), weight.sizes(), weight.strides()};
  const KeptWeights* const points =
      KeptWeights::of(weight, form, panel_words(points_form(weight.sizes())), pack_points);
  if (points == nullptr || !points->answer(KeptWeights::Question::kIsFinite, [&] {
        return are_finite(points->words(), DType::kBFloat16);
      })) {
    return nullptr;
  }
  Convolution geometry = c;
  geometry.weights = points->data();
  return &region.make<PairedWinogradKernel>(geometry, activation, inputs, result, region);
}

}  // namespace rl::cpu
