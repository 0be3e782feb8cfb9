// Convolutions that hand each other a few lines at a time, so that no image between them leaves the
// cache.
#include <algorithm>
#include <optional>

#include "backends/cpu/convolution/convolver.h"
#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/products/epilogue.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

constexpr size_t kMostLayers = op::ConvolutionChain::kMostLayers;

struct ChainLayer {
  ChainLayer(const Convolution& c, prims::Formula activation, Operands inputs, Region& region)
      : geometry(c),
        packer(filter_packer(c, inputs[op::kWeight])),
        epilogue(activation, inputs,
                 channels_last_strides({c.batch, c.out_channels, c.out_height, c.out_width}),
                 region) {}

  Convolution geometry;
  Packer packer;
  Epilogue epilogue;
};

/// One thread's way down an image. Each layer keeps the lines that the next still needs, in a ring.
class ChainWalk {
 public:
  /// `first` is null if the first layer is depthwise. The last layer makes `strip` lines at a time.
  ChainWalk(Span<Convolution> layers, Span<const KeptWeights*> weights,
            const DirectConvolution* first, int64_t strip)
      : layers_(layers), weights_(weights), first_(first), strip_(strip) {
    for (size_t i = layers_.size() - 1; i > 0; --i) {
      Convolution& c = layers_[i];
      strip = std::min(c.window.reach(0, strip), c.height);
      rings_[i].emplace(strip * c.width * c.channels);
      c.input = layers_[i - 1].out = rings_[i]->data();
      c.input_ring = layers_[i - 1].output_ring = strip;
    }
  }

  /// Output lines, counted through all images.
  void run(int64_t begin, int64_t end) {
    const int64_t height = layers_.back().out_height;
    while (begin < end) {
      Deadline::check();
      const int64_t image = begin / height;
      const int64_t next = std::min({begin + strip_, end, (image + 1) * height});
      make(layers_.size() - 1, image, begin - image * height, next - image * height);
      begin = next;
    }
  }

 private:
  void make(size_t layer, int64_t image, int64_t begin, int64_t end) {
    const Convolution& c = layers_[layer];
    const int64_t base = image * c.out_height;
    begin = std::max(begin, made_[layer] - base);
    if (begin >= end) return;
    made_[layer] = base + end;
    if (layer > 0) {
      const int64_t top = begin * c.window.stride[0] - c.window.padding[0];
      make(layer - 1, image, std::max<int64_t>(top, 0),
           std::min(top + c.window.reach(0, end - begin), c.height));
    }
    if (c.groups > 1) {
      return parallel_for(end - begin, depthwise_row_work(c), [&](int64_t from, int64_t to) {
        (c.weights != nullptr ? convolve_depthwise_rows : max_pool_rows)(c, base + begin + from,
                                                                         base + begin + to);
      });
    }
    for (int64_t line = base + begin, count = 0; line < base + end; line += count) {
      count = std::min({base + end - line, c.input_ring - line % c.input_ring,
                        c.output_ring - line % c.output_ring});
      if (layer == 0) {
        first_->run_lines(c, c.input, weights_[0], line, count);
        continue;
      }
      Ending ending = c.ending;
      ending.finish = ending.finish.from(0, line * c.out_width * c.out_channels);
      multiply({.left = Rows::matrix(c.input_line(line), count * c.width, c.channels, c.channels),
                .right = {c.weights, c.channels, c.out_channels, weights_[layer]},
                .out = c.output_line(line),
                .out_stride = c.out_channels,
                .ending = ending});
    }
  }

  SmallVector<Convolution, kMostLayers> layers_;
  Span<const KeptWeights*> weights_;
  const DirectConvolution* first_;
  int64_t strip_;
  std::optional<Scratch<float>> rings_[kMostLayers];
  /// For each layer, the end of the lines that it has made.
  int64_t made_[kMostLayers] = {};
};

class ConvolutionChainKernel final : public Kernel {
 public:
  ConvolutionChainKernel(const op::ConvolutionChain& chain, Operands inputs, const Tensor& result,
                         Region& region)
      : result_(
            Staging::out(result, channels_last_strides(result.sizes()), DType::kFloat32, region)) {
    const Tensor& input = inputs[op::kInput];
    Dims sizes(input.sizes());
    for (const auto& [convolution, height, width, is_pool] : chain.layers) {
      if (is_pool) {
        pool_ = {sizes[0], sizes[1], sizes[2], sizes[3],          sizes[1],
                 height,   width,    sizes[1], convolution.window};
        break;
      }
      const size_t first = layers_.size() * op::kLayerInputs;
      const int64_t outputs = inputs[first + op::kWeight]->size(0);
      const Convolution c{sizes[0], sizes[1], sizes[2],           sizes[3],          outputs,
                          height,   width,    convolution.groups, convolution.window};
      layers_.push_back(
          &region.make<ChainLayer>(c, convolution.activation, inputs.drop_front(first), region));
      if (layers_.back()->packer.kept != nullptr)
        held_inputs |= uint64_t{1} << (first + op::kWeight);
      sizes = {sizes[0], outputs, height, width};
      work_ += checked_mul(sizes[0] * height * width,
                           inputs[first + op::kWeight]->numel() + outputs * kElementWork);
    }
    const Convolution& c = layers_[0]->geometry;
    if (c.groups > 1) {
      input_ = Staging::in(input, channels_last_strides(input.sizes()), region);
    } else {
      first_.emplace(c, kernels().floats, Strided{DType::kFloat32, Dims(input.strides())}, region);
    }
  }

  void run(Addresses operands) const override {
    const Staged input(input_, operands[op::kInput]);
    const Staged result(result_, operands[(layers_.size() + (pool_ ? 1 : 0)) * op::kLayerInputs]);
    std::optional<PaddedImages::Bound> padded;
    if (first_) padded.emplace(first_->images(), operands[op::kInput]);
    std::optional<PackedWeights> weights[kMostLayers];
    std::optional<Epilogue::Bound> epilogues[kMostLayers];
    SmallVector<Convolution, kMostLayers> layers;
    SmallVector<const KeptWeights*, kMostLayers> kept;
    for (size_t i = 0; i < layers_.size(); ++i, operands += op::kLayerInputs) {
      layers.push_back(layers_[i]->geometry);
      layers[i].weights = weights[i].emplace(layers_[i]->packer, operands[op::kWeight]).data();
      layers[i].ending = epilogues[i].emplace(layers_[i]->epilogue, operands).ending;
      kept.push_back(layers_[i]->packer.kept);
    }
    if (pool_) layers.push_back(*pool_);
    layers[0].input = padded ? as<float>(padded->data()) : input.data();
    layers.back().out = result.data();
    walk(layers, kept);
    result.deliver();
  }

 private:
  void walk(Span<Convolution> layers, Span<const KeptWeights*> kept) const {
    // Each thread makes again the lines that it shares with the one before it. If that would be too
    // many, the layers take whole images, and each shares out its own work.
    constexpr int64_t kFewestLines = 6;
    constexpr int64_t kFewestPixels = 8 * kTileRows;
    const DirectConvolution* const first = first_ ? &*first_ : nullptr;
    const Convolution& last = layers.back();
    const int64_t lines = last.batch * last.out_height;
    const int threads = threads_for(work_);
    if (threads > 1 && lines < threads * kFewestLines)
      return ChainWalk(layers, kept, first, last.out_height).run(0, lines);
    int64_t strip = 2;
    for (const Convolution& c : layers) strip = std::max(strip, 2 * c.window.dilation[0]);
    strip = std::min(round_up(ceil_div(kFewestPixels, last.out_width), strip), last.out_height);
    run_in_parallel(threads, threads, [&](int64_t begin, int64_t end) {
      ChainWalk(layers, kept, first, strip).run(lines * begin / threads, lines * end / threads);
    });
  }

  SmallVector<const ChainLayer*, kMostLayers> layers_;
  /// It comes after them.
  std::optional<Convolution> pool_;
  int64_t work_ = 0;
  Staging input_;
  Staging result_;
  std::optional<DirectConvolution> first_;
};

}  // namespace

const Kernel& prepare(const op::ConvolutionChain& chain, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<ConvolutionChainKernel>(chain, inputs, result, region);
}

}  // namespace rl::cpu
