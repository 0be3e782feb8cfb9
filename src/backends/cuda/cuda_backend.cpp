#include "backends/cuda/cuda_backend.h"

#include "backends/cuda/backend.h"
#include "backends/cuda/faults.h"
#include "backends/cuda/math_libraries.h"
#include "backends/cuda/operands.h"
#include "base/memory_charge.h"

namespace rl::cuda {

void install() {
  static Backend backend;
  prims::register_backend(DeviceType::kCuda, backend);
}

int Backend::device_count() {
  try {
    return is_forked() ? 0 : driver().device_count;
  } catch (const Error&) {
    return 0;
  }
}

void Backend::start(Device device) { const GpuLock gpu(device); }

void Backend::finish() {
  wait_for_used_gpus();
  take_faults();
}

Ref<Storage> Backend::allocate(size_t bytes, Device device) {
  check_block_limit(bytes);
  return allocate_on(device, bytes);
}

void Backend::run(const prims::Operation& operation, Operands in, Span<Tensor> results) {
  namespace op = prims::op;
  const Tensor& out = results[0];
  std::optional<prims::Expression> activation;
  const auto epilogue = [&](prims::Formula formula) {
    if (!formula.empty()) activation.emplace(formula);
    return prims::fused::Epilogue{in[op::kResidual], activation ? &*activation : nullptr,
                                  in[op::kScale]};
  };
  const prims::Visitor launch{
      [&](const op::Map& map) { evaluate_on_gpu(prims::Expression(map.formula), in, out); },
      [&](const op::Iota&) { iota(out); },
      [&](const op::Concatenate& join) { concatenate(in, join.dim, out); },
      [&](const op::Transfer&) { transfer(in[0], out); },
      [&](const op::Reduce& step) { reduce(step.reduction, in[0], out); },
      [&](const op::ArgReduce& step) { arg_reduce(step.reduction, in[0], step.dim, out); },
      [&](const op::Scan& step) { scan(step.reduction, in[0], step.dim, out); },
      [&](const op::Argsort& sort) { argsort(in[0], sort.dim, sort.descending, out); },
      [&](const op::Search& step) { search(in[0], in[1], step.right, out); },
      [&](const op::Suppress& step) { suppress(in[0], step.threshold, out); },
      [&](const op::AlignRegions& step) { align_regions(step, in[0], in[1], out); },
      [&](const op::Fourier& step) { fourier(step, in[0], out); },
      [&](const op::Decompose& step) { decompose(step, in, results); },
      [&](const op::Gather& step) { gather(in[0], step.selectors(in), step.negatives, out); },
      [&](const op::Scatter& step) {
        scatter(out, step.selectors(in), step.negatives, in[0], step.combine);
      },
      [&](const op::Nonzero&) { nonzero(in[0], out); },
      [&](const op::Matmul&) { matmul(in[0], in[1], out); },
      [&](const op::Linear& layer) {
        linear(in[0], in[1], in[2], epilogue(layer.activation), out);
      },
      [&](const op::Convolution& layer) {
        convolution(in[0], in[1], in[2], layer.window, layer.groups, epilogue(layer.activation),
                    out);
      },
      [&](const op::Pool& step) { pool(step.pooling, in[0], step.window, out); },
      [&](const op::Softmax& step) { softmax(in[0], step.logarithm, out); },
      [&](const op::LayerNorm& norm) {
        layer_norm(in[0], norm.width, in[1], in[2], norm.epsilon, out);
      },
      [&](const op::Attention& step) {
        attention(in[0], in[1], in[2], in[3], step.scale, step.masking, out);
      },
      [&](const op::Lstm& step) {
        lstm(in[0], step.batch_sizes, in[1], in[2], {in[3], in[4], in[5], in[6]}, step.reverse,
             results.data());
      },
      [&](const auto&) {
        fail("the CUDA backend has no kernel for {}", prims::name_of(operation));
      }};
  std::visit(launch, operation);
}

bool Backend::offers(prims::Offer kernel, DType dtype) const {
  using enum prims::Offer;
  switch (kernel) {
    case kSearch: return !is_complex(dtype) && !is_quantized(dtype);
    case kFourier: return cufft() != nullptr;
    case kDecomposition: return true;
    case kLargeDecomposition: return cusolver() != nullptr;
    case kRegions: return is_floating(dtype);
    default: return kernel <= kLstm && is_floating(dtype);
  }
}

// Tensor cores want the channels innermost. cuDNN's kernels for exact float32 do not.
bool Backend::prefers_channels_last(DType dtype, Ints) const { return item_size(dtype) == 2; }

}  // namespace rl::cuda
