#include "backends/cuda/backend.h"
#include "backends/cuda/dnn.h"
#include "backends/cuda/ending.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

using prims::fused::Window;

/// Up to so many multiply-adds, one launch with the ending beats two, and cuDNN need not be loaded.
constexpr double kSmallConvolution = 1 << 22;

/// A signal as an image of one row.
Tensor as_image(const Tensor& tensor) {
  if (!tensor.defined() || tensor.dim() == 4) return tensor;
  Dims sizes(tensor.sizes());
  Dims strides(tensor.strides());
  sizes.insert_at(2, 1);
  strides.insert_at(2, 0);
  return alias(tensor, sizes, strides);
}

/// Strides that make an offset the coordinate along `dim`.
Dims coordinate(int64_t dim) {
  Dims strides(4, 0);
  strides[dim] = 1;
  return strides;
}

void convolve_directly(const Tensor& input, const Tensor& weight, const Window& window,
                       int64_t groups, const Ending& ending, const Tensor& result) {
  const int64_t team = weight.numel() / weight.size(0) >= 2 * kWarp ? kWarp : 1;
  Launch launch(result.device(), "convolution");
  launch.type("Element", input.dtype())
      .setting("kTeam", team)
      .tensors({result, input, weight, ending.scale(), ending.bias(), ending.residual()})
      .words({weight.size(1), weight.size(0) / groups, input.stride(1), weight.stride(1),
              weight.stride(0), ending.strides_of(ending.bias())[1]});
  for (const int axis : {0, 1}) {
    launch.words({input.size(axis + 2), input.stride(axis + 2), window.size[axis],
                  weight.stride(axis + 2), window.stride[axis], window.padding[axis],
                  window.dilation[axis]});
  }
  launch
      .layout("kDims", MergedDims(result.sizes(),
                                  {Dims(result.strides()), ending.strides_of(ending.residual()),
                                   Dims{input.stride(0), 0, 0, 0}, coordinate(1), coordinate(2),
                                   coordinate(3)}))
      .formula(ending.formula(compute_dtype(input.dtype())))
      .run(checked_mul(result.numel(), team));
}

/// cuDNN's vector loads may assume that a tensor begins where an allocation could.
Tensor aligned_with_strides(const Tensor& tensor, Ints strides) {
  if (has_strides(tensor, strides) && reinterpret_cast<uintptr_t>(tensor.data()) % 16 == 0) {
    return tensor;
  }
  Tensor copy = scratch(tensor.device(), tensor.dtype(), tensor.sizes(), strides);
  copy_on_gpu(copy, tensor);
  return copy;
}

/// The copy of a constant is made once, and kept with its storage.
Tensor arranged_weight(const Tensor& weight, Ints strides) {
  struct Arranged final : Storage::Derived {
    int64_t offset = 0;
    Dims strides;
    Tensor copy;
  };
  Storage& storage = weight.storage();
  for (const auto* entry = storage.first_derived(); entry != nullptr; entry = entry->next) {
    const auto* known = dynamic_cast<const Arranged*>(entry);
    if (known != nullptr && known->offset == weight.offset() &&
        Ints(known->strides) == weight.strides() && known->copy.dtype() == weight.dtype() &&
        known->copy.sizes() == weight.sizes() && known->copy.strides() == strides) {
      return known->copy;
    }
  }
  Tensor copy = aligned_with_strides(weight, strides);
  if (storage.is_constant() && !copy.is(weight)) {
    auto entry = std::make_unique<Arranged>();
    entry->offset = weight.offset();
    entry->strides = Dims(weight.strides());
    entry->copy = copy;
    storage.add_derived(entry.release());
  }
  return copy;
}

bool convolve_with_cudnn(const Tensor& input, const Tensor& weight, const Window& window,
                         int64_t groups, const Tensor& result) {
  const bool channels_last = !result.is_contiguous();
  const auto strides = channels_last ? channels_last_strides : contiguous_strides;
  return Dnn::convolve(aligned_with_strides(input, strides(input.sizes())),
                       arranged_weight(weight, strides(weight.sizes())), window, groups,
                       channels_last, result);
}

}  // namespace

void Backend::convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                          const Window& window, int64_t groups,
                          const prims::fused::Epilogue& epilogue, const Tensor& result) {
  const Tensor image = as_image(input);
  const Tensor filters = as_image(weight);
  const Tensor out = as_image(result);
  const Ending ending(bias, 1, {as_image(epilogue.residual), epilogue.activation, epilogue.scale},
                      out);
  const int64_t taps = weight.numel() / weight.size(0);
  const bool is_depthwise = groups > 1 && weight.size(1) == 1;
  // A single pixel makes it a product with one row, whose time goes to reading the weights.
  const bool is_small = double(result.numel()) * double(taps) <= kSmallConvolution ||
                        result.numel() == weight.size(0);
  if (is_depthwise || is_small || !convolve_with_cudnn(image, filters, window, groups, out)) {
    return convolve_directly(image, filters, window, groups, ending, out);
  }
  ending.apply(out);
}

void Backend::pool(prims::fused::Pooling pooling, const Tensor& input, const Window& window,
                   const Tensor& result) {
  const bool takes_max = pooling == prims::fused::Pooling::kMax;
  const int64_t taps =
      takes_max ? checked_mul(window.size[0], window.size[1]) : input.numel() / result.numel();
  RL_CHECK(!takes_max || taps <= INT32_MAX, "a pooling window of {} elements is too large", taps);
  const int64_t team = taps < kWarp ? 1 : taps < 16 * kBlock ? kWarp : kBlock;
  Launch launch(result.device(), "pool");
  launch.type("Element", input.dtype())
      .setting("kTeam", team)
      .setting("kReduction",
               static_cast<int64_t>(takes_max ? prims::Reduction::kMax : prims::Reduction::kSum))
      .tensors({result, input});
  for (const int axis : {0, 1}) {
    launch.words({input.size(axis + 2), input.stride(axis + 2), result.size(axis + 2),
                  window.size[axis], window.stride[axis], window.padding[axis],
                  window.dilation[axis]});
  }
  launch
      .layout("kDims", MergedDims(result.sizes(), {Dims(result.strides()),
                                                   Dims{input.stride(0), input.stride(1), 0, 0},
                                                   coordinate(2), coordinate(3)}))
      .run(checked_mul(result.numel(), team));
}

}  // namespace rl::cuda
