#include "backends/cpu/convolution/convolution.h"

#include <algorithm>

#include "backends/cpu/convolution/convolver.h"
#include "backends/cpu/convolution/depthwise.h"
#include "backends/cpu/convolution/narrow_convolution.h"
#include "backends/cpu/convolution/planar_convolution.h"
#include "backends/cpu/convolution/transposed_convolution.h"
#include "backends/cpu/products/epilogue.h"
#include "backends/cpu/products/narrow_weights.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "prims/primitive.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Drops the taps that meet only padding, as most do on a very small image. Returns the offset of
/// the first that is left.
int64_t drop_idle_taps(Convolution& c, const Tensor& weight) {
  prims::fused::Window& window = c.window;
  int64_t offset = 0;
  // In float64 PyTorch multiplies them too, which shows if one is not finite.
  if (weight.dtype() == DType::kFloat64) return offset;
  for (int64_t dim = 2; dim < weight.dim(); ++dim) {
    const int64_t axis = dim + 2 - weight.dim();
    const int64_t size = axis == 0 ? c.height : c.width;
    const int64_t padding = window.padding[axis];
    const int64_t dilation = window.dilation[axis];
    const int64_t travel = ((axis == 0 ? c.out_height : c.out_width) - 1) * window.stride[axis];
    if (padding <= travel) continue;
    const int64_t first = ceil_div(padding - travel, dilation);
    const int64_t last = std::min(window.size[axis] - 1, (size - 1 + padding) / dilation);
    const int64_t before = padding - first * dilation;
    // What is left must still fit between equal margins.
    if (first > last || before < 0 || travel + (last - first) * dilation >= size + 2 * before)
      continue;
    window.padding[axis] = before;
    window.size[axis] = last - first + 1;
    offset += first * weight.strides()[dim];
  }
  return offset;
}

class ConvolutionKernel final : public Kernel {
 public:
  ConvolutionKernel(Convolution geometry, prims::Formula activation, Operands inputs,
                    const Tensor& result, Region& region)
      : first_tap_(drop_idle_taps(geometry, inputs[op::kWeight])),
        packer_(filter_packer(geometry, inputs[op::kWeight], first_tap_)),
        convolver_(geometry, inputs[op::kInput], packer_.kept, region),
        result_(geometry.out_gap != 0 ? Staging()
                                      : Staging::out(result, channels_last_strides(result.sizes()),
                                                     compute_dtype(result.dtype()), region)),
        epilogue_(activation, inputs, channels_last_strides(result.sizes()), region) {
    if (packer_.kept != nullptr) held_inputs = 1U << op::kWeight;
  }

  void run(Addresses operands) const override {
    const Staged result(result_, operands[op::kLayerInputs]);
    const PackedWeights weights(
        packer_, packer_.kept != nullptr
                     ? nullptr
                     : operands[op::kWeight] + first_tap_ * item_size(packer_.form.dtype));
    convolver_.run(operands[op::kInput], weights.data(),
                   RescaledEnding(packer_.kept, Epilogue::Bound(epilogue_, operands).ending).ending,
                   result.data());
    result.deliver();
  }

 private:
  int64_t first_tap_;
  Packer packer_;
  Convolver convolver_;
  Staging result_;
  Epilogue epilogue_;
};

/// The channels that a depthwise convolution takes at a time, or zero for all. Where both images
/// must be transposed, those of a few channels then stay in the cache.
int64_t slab_channels(const Convolution& c, Operands inputs, const Tensor& result) {
  constexpr int64_t kSlabFloats = 96 << 10;
  const int64_t lanes = kernels().lanes;
  if (c.groups != c.channels || c.out_channels != c.channels || c.channels % lanes != 0 ||
      is_channels_last(inputs[op::kInput]) || is_channels_last(result) ||
      inputs[op::kResidual]->defined()) {
    return 0;
  }
  const int64_t floats = (inputs[op::kInput]->numel() + result.numel()) / c.channels;
  int64_t channels = std::max<int64_t>(kSlabFloats / floats / lanes, 1) * lanes;
  while (c.channels % channels != 0) channels -= lanes;
  return channels < c.channels ? channels : 0;
}

const Kernel& prepare_by_slabs(Convolution c, int64_t channels, prims::Formula activation,
                               Operands inputs, const Tensor& result, Region& region) {
  constexpr size_t kResult = op::kLayerInputs;
  std::array<Tensor, kResult + 1> slabs;
  std::array<int64_t, kResult + 1> steps{};
  for (size_t i = 0; i <= kResult; ++i) {
    const Tensor& whole = i < kResult ? *inputs[i] : result;
    if (!whole.defined()) continue;
    const size_t dim = i == op::kInput || i == kResult ? 1 : 0;
    Dims sizes(whole.sizes());
    sizes[dim] = channels;
    slabs[i] = prims::Placement{kCpu}.allocate(sizes, whole.strides(), whole.dtype());
    steps[i] = channels * whole.strides()[dim] * static_cast<int64_t>(item_size(whole.dtype()));
  }
  const int64_t count = c.channels / channels;
  c.channels = c.out_channels = c.groups = channels;
  const Kernel* const kernel = &region.make<ConvolutionKernel>(
      c, activation, Operands{slabs[0], slabs[1], slabs[2], slabs[3], slabs[4]}, slabs[kResult],
      region);
  return make_kernel(
      region, [=, work = c.batch * c.out_height * depthwise_row_work(c)](Addresses operands) {
        // A few are each shared among the threads instead.
        parallel_for(count, count >= thread_count() ? work : 0, [&](int64_t begin, int64_t end) {
          for (int64_t slab = begin; slab < end; ++slab) {
            std::byte* moved[kResult + 1];
            for (size_t i = 0; i <= kResult; ++i) moved[i] = operands[i] + slab * steps[i];
            kernel->run(moved);
          }
        });
      });
}

}  // namespace

Convolution geometry_of(const prims::fused::Window& window, int64_t groups, const Tensor& input,
                        const Tensor& result) {
  const bool is_line = input.dim() == 3;
  return {.batch = input.sizes()[0],
          .channels = input.sizes()[1],
          .height = is_line ? 1 : input.sizes()[2],
          .width = input.sizes().back(),
          .out_channels = result.sizes()[1],
          .out_height = is_line ? 1 : result.sizes()[2],
          .out_width = result.sizes().back(),
          .groups = groups,
          .window = window};
}

Dims image_strides(Ints strides) {
  Dims all(strides);
  if (all.size() == 3) all.insert_at(2, 0);
  return all;
}

const Kernel& prepare(const op::Convolution& convolution, Operands inputs, const Tensor& result,
                      Region& region) {
  Convolution geometry =
      geometry_of(convolution.window, convolution.groups, inputs[op::kInput], result);
  geometry.precision = convolution.precision;
  if (convolution.is_transposed)
    return prepare_transposed(geometry, convolution.activation, inputs, result, region);
  if (suits_planes(geometry, result.dtype()))
    return prepare_planar(geometry, convolution.activation, inputs, result, region);
  if (const Kernel* paired =
          prepare_paired_winograd(geometry, convolution.activation, inputs, result, region))
    return *paired;
  if (const int64_t channels = slab_channels(geometry, inputs, result))
    return prepare_by_slabs(geometry, channels, convolution.activation, inputs, result, region);
  if (result.dtype() == DType::kFloat32 && !inputs[op::kResidual]->defined() &&
      !suits_depthwise(geometry))
    geometry.out_gap = gap_between_pixels(result.sizes(), result.strides());
  return region.make<ConvolutionKernel>(geometry, convolution.activation, inputs, result, region);
}

}  // namespace rl::cpu
