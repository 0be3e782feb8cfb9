// 8-bit layers with short sums, which become codes in registers. A row of taps is one run of bytes,
// and only its end is filled up to a word, by weights of zero.
#include <cstring>

#include "backends/cpu/copy.h"
#include "backends/cpu/products/int8_method.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Of [1, outputs, height, width, inputs], with the last two as one, and contiguous.
WeightForm with_joined_taps(WeightForm form) {
  form.sizes = {1, form.sizes[1], form.sizes[2], form.sizes[3] * form.sizes[4]};
  form.strides = contiguous_strides(form.sizes);
  return form;
}

void repack_joined(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  const Scratch<std::byte> filters(element_count(form.sizes));
  if (!packs) repack_summed(with_joined_taps(form), filters.data(), packed, false);
  move_weight(form.sizes, {weight, form.dtype, form.strides},
              {filters.data(), form.dtype, contiguous_strides(form.sizes)}, packs);
  if (packs) repack_summed(with_joined_taps(form), filters.data(), packed, true);
}

Packer joined_packer(const Int8Problem& problem, const Multiplier& multiplier) {
  WeightForm form = problem.panels(multiplier);
  const int64_t words = panel_words(with_joined_taps(form)) + form.sizes[1];
  // Otherwise the order is that of the blocked product, which may share it.
  const bool differs = form.sizes[3] > 1 && form.sizes[4] % multiplier.grain != 0;
  form.variant[1] = differs ? 1 : 0;
  return {problem.weight, form, words, differs ? repack_joined : repack_summed};
}

class ShallowMethod final : public Int8Method {
 public:
  ShallowMethod(const Int8Problem& problem, const ByteDotLoops& loops, Region& region)
      : Int8Method(joined_packer(problem, loops.multiplier), loops.multiplier.left_offset),
        loops_(loops),
        c_(problem.geometry),
        line_((c_.width + 2 * c_.window.padding[1]) * c_.channels),
        image_(element_count({c_.height + 2 * c_.window.padding[0], line_})),
        segments_(region.array<int64_t>(c_.window.size[0])),
        segment_words_(ceil_div(c_.window.size[1] * c_.channels, 4)),
        width_(c_.window.is_pointwise() ? c_.batch * c_.height * c_.width : c_.out_width) {
    for (int64_t y = 0; y < c_.window.size[0]; ++y)
      segments_[y] = y * c_.window.dilation[0] * line_;
    const Dims sizes{c_.batch, c_.channels, c_.height, c_.width};
    const Dims padded{image_, 1, line_, c_.channels};
    const bool reads_past = c_.window.size[1] * c_.channels % 4 != 0;
    if (reads_past || has_margins() || !has_strides(sizes, problem.strides, padded))
      copy_ = &prepare_copy(sizes, DType::kUInt8, padded, problem.strides, region);
    cut_into_tasks();
  }

  void run(const float* weights, uint8_t* codes, int32_t zero_point,
           const Int8Output& output) const override {
    const Scratch<uint8_t> padded(copy_ != nullptr ? checked_mul(c_.batch, image_) + kOverreach
                                                   : 0);
    if (copy_ != nullptr) pad(std::exchange(codes, padded.data()), zero_point, padded.data());
    parallel_for(lines_ * blocks_ * bands_, work_, [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) {
        if ((task - begin) % 1024 == 1023) Deadline::check();
        multiply_block(task, weights, codes, task < begin + bands_, output);
      }
    });
  }

 private:
  /// Of the last word.
  static constexpr int64_t kOverreach = 3;

  void cut_into_tasks() {
    // Whole tiles of any width.
    constexpr int64_t kGrain = 24;
    // The rows and the codes of a block stay in L1 with a panel.
    constexpr int64_t kBlockBytes = 16 << 10;
    constexpr int64_t kRequantizingWork = 4;
    const int64_t depth = std::ssize(segments_) * segment_words_;
    const int64_t grains =
        std::clamp<int64_t>(kBlockBytes / std::max(4 * depth, c_.out_channels) / kGrain, 2, 8);
    lines_ = c_.batch * c_.out_height * c_.out_width / width_;
    blocks_ = std::max<int64_t>(width_ / (grains * kGrain), 1);
    // With few blocks, threads share the panels.
    band_ = lines_ * blocks_ < 4 ? kernels().panel_width : c_.out_channels;
    bands_ = ceil_div(c_.out_channels, band_);
    work_ = 4 * width_ / blocks_ * band_ * (depth + kRequantizingWork);
  }

  void multiply_block(int64_t task, const float* weights, const uint8_t* codes, bool fetches,
                      const Int8Output& output) const {
    const int64_t line = task / bands_ / blocks_;
    const int64_t block = task / bands_ % blocks_;
    const int64_t column = task % bands_ * band_;
    const auto start_of = [&](int64_t i) {
      return i == blocks_ ? width_ : i * width_ / blocks_ / kTileRows * kTileRows;
    };
    const int64_t x = start_of(block);
    const int64_t step = c_.window.stride[1] * c_.channels;
    const uint8_t* const left = codes + line / c_.out_height * image_ +
                                line % c_.out_height * c_.window.stride[0] * line_ + x * step;
    const int64_t row = line * width_ + x;
    const CodeRows rows = output.code_rows(row, start_of(block + 1) - x, column, band_);
    loops_.shallow({left, step, segments_, segment_words_,
                    weights + column * std::ssize(segments_) * segment_words_, fetches},
                   rows);
    output.finish(row, rows.count, column, rows.columns);
  }

  bool has_margins() const { return c_.window.padding[0] > 0 || c_.window.padding[1] > 0; }

  void pad(uint8_t* codes, int32_t zero_point, uint8_t* padded) const {
    const int64_t filled = has_margins() ? 0 : c_.batch * image_;
    std::memset(padded + filled, zero_point, c_.batch * image_ + kOverreach - filled);
    uint8_t* const first =
        padded + c_.window.padding[0] * line_ + c_.window.padding[1] * c_.channels;
    std::byte* const pair[] = {reinterpret_cast<std::byte*>(codes),
                               reinterpret_cast<std::byte*>(first)};
    copy_->run(pair);
  }

  const ByteDotLoops& loops_;
  Convolution c_;
  /// In bytes, with the margins.
  int64_t line_;
  int64_t image_;
  std::span<int64_t> segments_;
  int64_t segment_words_;
  /// So many windows lie evenly along a line.
  int64_t width_;
  /// A task is a block of one such line by a band of columns.
  int64_t lines_ = 0;
  int64_t blocks_ = 0;
  int64_t bands_ = 0;
  int64_t band_ = 0;
  int64_t work_ = 0;
  const Kernel* copy_ = nullptr;
};

}  // namespace

const Int8Method* shallow_method(const Int8Problem& problem, Region& region) {
  // Beyond this, the blocked product loses nothing to its second pass.
  constexpr int64_t kMostDepth = 1024;
  constexpr int64_t kLeastWidth = 4 * ShallowProduct::kLeastRows;
  const Convolution& c = problem.geometry;
  const prims::fused::Window& window = c.window;
  const int64_t width = window.is_pointwise() ? c.batch * c.height * c.width : c.out_width;
  const bool suits = problem.gives_codes && c.groups == 1 && window.dilation[1] == 1 &&
                     window.padding[0] <= c.height && window.padding[1] <= c.width &&
                     window.stride[0] <= c.height && width >= kLeastWidth &&
                     window.size[0] * window.size[1] * c.channels <=
                         (window.is_pointwise() ? kMostDepth : kMostDepth / 2);
  return suits ? &region.make<ShallowMethod>(problem, kernels().int8->dots(), region) : nullptr;
}

}  // namespace rl::cpu
