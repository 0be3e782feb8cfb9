// The outputs of a transposed convolution that lie a stride apart all meet the same taps. So each
// such phase is an ordinary convolution, over those taps in reverse, and no zero is multiplied.
#include "backends/cpu/convolution/transposed_convolution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backends/cpu/convolution/convolver.h"
#include "backends/cpu/products/epilogue.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Calls `visit(first taps, their form, the offset of the form's first element)` for each phase.
/// `whole` is [groups, outputs, height, width, inputs], and its variant begins with the strides.
template <typename Visit>
void for_each_phase(const WeightForm& whole, const Visit& visit) {
  const int64_t groups = whole.sizes[0];
  for (int64_t phase = 0; phase < whole.variant[0] * whole.variant[1]; ++phase) {
    const prims::fused::Window::Pair first{phase / whole.variant[1], phase % whole.variant[1]};
    Dims sizes = whole.sizes;
    Dims strides = whole.strides;
    int64_t offset = 0;
    for (const int axis : {0, 1}) {
      const int64_t step = whole.variant[axis];
      const int64_t taps = sizes[2 + axis] = ceil_div(sizes[2 + axis] - first[axis], step);
      offset += (first[axis] + (taps - 1) * step) * strides[2 + axis];
      strides[2 + axis] *= taps > 1 ? -step : 0;
    }
    const Convolution shape{.channels = groups * sizes[4],
                            .out_channels = groups * sizes[1],
                            .groups = groups,
                            .window = {.size = {sizes[2], sizes[3]}}};
    visit(first, filter_form(shape, whole.dtype, sizes, strides), offset);
  }
}

void repack_phases(const WeightForm& whole, std::byte* weight, float* packed, bool packs) {
  for_each_phase(whole, [&](auto, const WeightForm& form, int64_t offset) {
    repack_filters(form, weight + offset * item_size(form.dtype), packed, packs);
    packed += filter_words(form);
  });
}

Packer phase_packer(const Convolution& c, const Tensor& weight) {
  const int64_t inputs = c.channels / c.groups;
  const Dims steps = image_strides(weight.strides());
  WeightForm whole{
      Packing::kPhases,
      {c.window.stride[0], c.window.stride[1]},
      weight.dtype(),
      {c.groups, c.out_channels / c.groups, c.window.size[0], c.window.size[1], inputs},
      {inputs * steps[0], steps[1], steps[2], steps[3], steps[0]}};
  int64_t words = 0;
  for_each_phase(whole, [&](auto, const WeightForm& form, int64_t) {
    words = checked_add(words, filter_words(form));
  });
  return {weight, std::move(whole), words, repack_phases};
}

/// The outputs along one axis that the taps from `first` on reach.
struct PhaseAxis {
  PhaseAxis(const prims::fused::Window& window, int axis, int64_t first, int64_t length) {
    const int64_t stride = window.stride[axis];
    const int64_t shift = first * window.dilation[axis] - window.padding[axis];
    taps = ceil_div(window.size[axis] - first, stride);
    start = (shift % stride + stride) % stride;
    count = start < length ? ceil_div(length - start, stride) : 0;
    padding = (taps - 1) * window.dilation[axis] - (start - shift) / stride;
  }

  int64_t taps;
  int64_t start;
  int64_t count;
  int64_t padding;
};

/// One of single taps, whose windows reach the pixels that those of all phases do.
Convolution reach_of_phases(const Convolution& c) {
  Convolution reach = c;
  reach.window = {};
  for (const int axis : {0, 1}) {
    int64_t end = 0;
    for (int64_t first = 0; first < c.window.stride[axis]; ++first) {
      const PhaseAxis phase(c.window, axis, first, axis == 0 ? c.out_height : c.out_width);
      reach.window.padding[axis] = std::max(reach.window.padding[axis], phase.padding);
      end = std::max(end, phase.count + (phase.taps - 1) * c.window.dilation[axis] - phase.padding);
    }
    (axis == 0 ? reach.out_height : reach.out_width) = reach.window.padding[axis] + end;
  }
  return reach;
}

/// The filters in float64, as [groups, outputs, height, width, inputs].
class PlainFilters {
 public:
  PlainFilters(const Packer& packer, const float* packed)
      : count_(element_count(packer.form.sizes)), taps_(count_) {
    WeightForm form = packer.form;
    form.strides = contiguous_strides(form.sizes);
    const Scratch<std::byte> own(count_ * item_size(form.dtype));
    repack_phases(form, own.data(), const_cast<float*>(packed), false);
    move_weight({count_}, {own.data(), form.dtype, {1}},
                {reinterpret_cast<std::byte*>(taps_.data()), DType::kFloat64, {1}}, true);
  }

  bool are_finite() const {
    return std::all_of(taps_.data(), taps_.data() + count_,
                       [](double tap) { return std::isfinite(tap); });
  }

  /// With no margins, whose zeros a tap that is not finite would make NaN. `pixels` are
  /// channels-last.
  double sum_at(const Convolution& c, const double* pixels, int64_t y, int64_t x,
                int64_t channel) const {
    const prims::fused::Window& window = c.window;
    const int64_t inputs = c.channels / c.groups;
    const auto source = [&](int axis, int64_t position, int64_t tap, int64_t length) {
      const int64_t spread = position + window.padding[axis] - tap * window.dilation[axis];
      return spread >= 0 && spread % window.stride[axis] == 0 &&
                     spread / window.stride[axis] < length
                 ? spread / window.stride[axis]
                 : -1;
    };
    const double* taps = &taps_[channel * window.size[0] * window.size[1] * inputs];
    pixels += channel / (c.out_channels / c.groups) * inputs;
    double sum = 0;
    for (int64_t tap = 0; tap < window.size[0] * window.size[1]; ++tap, taps += inputs) {
      const int64_t row = source(0, y, tap / window.size[1], c.height);
      const int64_t column = source(1, x, tap % window.size[1], c.width);
      if (row >= 0 && column >= 0)
        sum = std::inner_product(taps, taps + inputs,
                                 pixels + (row * c.width + column) * c.channels, sum);
    }
    return sum;
  }

 private:
  int64_t count_;
  Scratch<double> taps_;
};

template <typename T>
void convolve_tap_by_tap(const Convolution& c, const PlainFilters& filters,
                         const StridedBlock& input, const Ending& ending, float* sums) {
  const Dims sizes{c.batch, c.channels, c.height, c.width};
  const Scratch<double> pixels(element_count(sizes));
  move_weight(
      sizes, input,
      {reinterpret_cast<std::byte*>(pixels.data()), DType::kFloat64, channels_last_strides(sizes)},
      true);
  T* out = reinterpret_cast<T*>(sums);
  const int64_t area = c.out_height * c.out_width;
  for (int64_t pixel = 0; pixel < c.batch * area; ++pixel) {
    Deadline::check();
    const double* const image = &pixels[pixel / area * c.height * c.width * c.channels];
    for (int64_t i = 0; i < c.out_channels; ++i)
      *out++ = ending.finish(static_cast<T>(filters.sum_at(c, image, pixel % area / c.out_width,
                                                           pixel % c.out_width, i)),
                             i, 0);
  }
  if (ending.rest != nullptr) ending.activate(sums, reinterpret_cast<float*>(out) - sums);
}

class TransposedKernel final : public Kernel {
 public:
  TransposedKernel(const Convolution& c, prims::Formula activation, Operands inputs,
                   const Tensor& result, Region& region)
      : geometry_(c),
        input_strides_(image_strides(inputs[op::kInput]->strides())),
        packer_(phase_packer(c, inputs[op::kWeight])),
        input_(reach_of_phases(c), {result.dtype(), input_strides_}, result.dtype(), 1, region),
        result_(Staging::out(result, channels_last_strides(result.sizes()),
                             compute_dtype(result.dtype()), region)),
        epilogue_(activation, inputs, channels_last_strides(result.sizes()), region) {
    if (packer_.kept != nullptr) held_inputs = 1U << op::kWeight;
    const prims::fused::Window::Pair margins = reach_of_phases(c).window.padding;
    const Dims padded{c.batch, c.channels, input_.height(), input_.width()};
    const Tensor pixels =
        prims::Placement{kCpu}.allocate(padded, channels_last_strides(padded), result.dtype());
    const std::span phases = region.array<Phase>(c.window.stride[0] * c.window.stride[1]);
    const DType sums = compute_dtype(result.dtype());
    const int64_t line = c.out_width * c.out_channels;
    size_t count = 0;
    int64_t words = 0;
    for_each_phase(packer_.form, [&](prims::fused::Window::Pair first, const WeightForm& form,
                                     int64_t) {
      const PhaseAxis down(c.window, 0, first[0], c.out_height);
      const PhaseAxis across(c.window, 1, first[1], c.out_width);
      const int64_t weights = std::exchange(words, words + filter_words(form));
      if (down.count == 0 || across.count == 0) return;
      const Convolution part{c.batch,
                             c.channels,
                             input_.height(),
                             input_.width(),
                             c.out_channels,
                             down.count,
                             across.count,
                             c.groups,
                             {{down.taps, across.taps},
                              {1, 1},
                              {down.padding - margins[0], across.padding - margins[1]},
                              c.window.dilation}};
      const Dims sizes{c.batch, down.count, across.count, c.out_channels};
      const Tensor places = prims::Placement{kCpu}.allocate(
          sizes,
          {c.out_height * line, c.window.stride[0] * line, c.window.stride[1] * c.out_channels, 1},
          sums);
      phases[count++] = {&region.make<Convolver>(
                             part, pixels, phases.size() == 1 ? packer_.kept : nullptr, region),
                         Staging::out(places, contiguous_strides(sizes), sums, region), weights,
                         words_of(down.start * line + across.start * c.out_channels, sums)};
    });
    phases_ = phases.first(count);
  }

  void run(Addresses operands) const override {
    const Staged result(result_, operands[op::kLayerInputs]);
    const PackedWeights weights(packer_, operands[op::kWeight]);
    const Epilogue::Bound epilogue(epilogue_, operands);
    const auto are_finite = [&] { return PlainFilters(packer_, weights.data()).are_finite(); };
    if (packer_.kept != nullptr
            ? packer_.kept->answer(KeptWeights::Question::kHasFiniteTaps, are_finite)
            : are_finite()) {
      run_phases(operands[op::kInput], weights.data(), epilogue.ending, result.data());
    } else {
      (epilogue.ending.is_double
           ? convolve_tap_by_tap<double>
           : convolve_tap_by_tap<float>)(geometry_, PlainFilters(packer_, weights.data()),
                                         {operands[op::kInput], packer_.form.dtype, input_strides_},
                                         epilogue.ending, result.data());
    }
    result.deliver();
  }

 private:
  void run_phases(std::byte* pixels, const float* weights, const Ending& ending,
                  float* sums) const {
    const PaddedImages::Bound input(input_, pixels);
    for (const Phase& phase : phases_) {
      const Staged out(phase.out, reinterpret_cast<std::byte*>(sums + phase.first_output));
      phase.convolver->run(input.data(), weights + phase.first_weight, ending, out.data());
      out.deliver();
    }
  }

  struct Phase {
    const Convolver* convolver;
    Staging out;
    /// These count words.
    int64_t first_weight;
    int64_t first_output;
  };

  Convolution geometry_;
  Dims input_strides_;
  Packer packer_;
  PaddedImages input_;
  Staging result_;
  Epilogue epilogue_;
  Span<Phase> phases_;
};

}  // namespace

const Kernel& prepare_transposed(const Convolution& geometry, prims::Formula activation,
                                 Operands inputs, const Tensor& result, Region& region) {
  return region.make<TransposedKernel>(geometry, activation, inputs, result, region);
}

}  // namespace rl::cpu
