// The outputs of a transposed convolution that lie a stride apart all meet the same taps. So each
// such phase is an ordinary convolution, over those taps in reverse, and no zero is multiplied.
#include "backends/cpu/transposed_convolution.h"

#include "backends/cpu/convolver.h"
#include "backends/cpu/epilogue.h"
#include "base/checked.h"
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

class TransposedKernel final : public Kernel {
 public:
  TransposedKernel(const Convolution& c, prims::Formula activation, Operands inputs,
                   const Tensor& result, Region& region)
      : packer_(phase_packer(c, inputs[op::kWeight])),
        input_(reach_of_phases(c), {result.dtype(), image_strides(inputs[op::kInput]->strides())},
               result.dtype(), 1, region),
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
    const PaddedImages::Bound input(input_, operands[op::kInput]);
    const Staged result(result_, operands[op::kLayerInputs]);
    const PackedWeights weights(packer_, operands[op::kWeight]);
    const Epilogue::Bound epilogue(epilogue_, operands);
    for (const Phase& phase : phases_) {
      const Staged out(phase.out, reinterpret_cast<std::byte*>(result.data() + phase.first_output));
      phase.convolver->run(input.data(), weights.data() + phase.first_weight, epilogue.ending,
                           out.data());
      out.deliver();
    }
    result.deliver();
  }

 private:
  struct Phase {
    const Convolver* convolver;
    Staging out;
    /// These count words.
    int64_t first_weight;
    int64_t first_output;
  };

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
