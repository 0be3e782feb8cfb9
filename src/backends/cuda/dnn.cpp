#include "backends/cuda/dnn.h"

#include <algorithm>

#include "backends/cuda/context.h"

namespace rl::cuda {
namespace {

constexpr size_t kLargestWorkspace = size_t{256} << 20;
constexpr size_t kMostMethods = 4096;

int dnn_type(DType dtype) {
  switch (dtype) {
    case DType::kFloat16: return dnn::kFloat16;
    case DType::kBFloat16: return dnn::kBFloat16;
    case DType::kFloat32: return dnn::kFloat32;
    default: return dnn::kFloat64;
  }
}

template <size_t kCount>
std::array<int, kCount> as_ints(Ints values) {
  std::array<int, kCount> ints{};
  std::copy(values.begin(), values.end(), ints.begin());
  return ints;
}

}  // namespace

struct Dnn::Command {
  void issue(Handle, Ints) const {
    static constexpr float kSingleScales[] = {1, 0};
    static constexpr double kDoubleScales[] = {1, 0};
    const auto scale = [&](int i) -> const void* {
      return problem.type == dnn::kFloat64 ? static_cast<const void*>(kDoubleScales + i)
                                           : kSingleScales + i;
    };
    const Cudnn& api = cudnn();
    dnn->describe(problem);
    api.check(api.cudnnConvolutionForward(dnn->handle_, scale(0), dnn->input_, input, dnn->weight_,
                                          weight, dnn->window_, algorithm, workspace,
                                          workspace_bytes, scale(1), dnn->result_, result),
              "convolve");
  }

  const Dnn* dnn;
  Problem problem;
  int algorithm;
  const void* input;
  const void* weight;
  void* result;
  void* workspace;
  size_t workspace_bytes;
};

Dnn::Dnn(Gpu& gpu) {
  const Cudnn& api = cudnn();
  const ContextScope scope(gpu.context);
  if (api.cudnnCreate(&handle_) != 0) {
    gpu.allocator.release_kept();
    api.check(api.cudnnCreate(&handle_), "start");
  }
  for (const Status status :
       {api.cudnnSetStream(handle_, gpu.stream.handle()), api.cudnnCreateTensorDescriptor(&input_),
        api.cudnnCreateTensorDescriptor(&result_), api.cudnnCreateFilterDescriptor(&weight_),
        api.cudnnCreateConvolutionDescriptor(&window_)}) {
    api.check(status, "start");
  }
}

bool Dnn::describe(const Problem& problem) const {
  const Cudnn& api = cudnn();
  const auto& [type, format, groups, x, w, y, window] = problem;
  const bool is_half = type == dnn::kFloat16 || type == dnn::kBFloat16;
  return api.cudnnSetTensor4dDescriptor(input_, format, type, x[0], x[1], x[2], x[3]) == 0 &&
         api.cudnnSetTensor4dDescriptor(result_, format, type, y[0], y[1], y[2], y[3]) == 0 &&
         api.cudnnSetFilter4dDescriptor(weight_, type, format, w[0], w[1], w[2], w[3]) == 0 &&
         api.cudnnSetConvolution2dDescriptor(window_, window[0], window[1], window[2], window[3],
                                             window[4], window[5], dnn::kCrossCorrelation,
                                             is_half ? dnn::kFloat32 : type) == 0 &&
         api.cudnnSetConvolutionGroupCount(window_, groups) == 0 &&
         // Its default would round float32 to TF32.
         api.cudnnSetConvolutionMathType(window_, is_half ? dnn::kTensorCoreMath : dnn::kFmaMath) ==
             0;
}

/// By cuDNN's own ranking, which takes no trial runs.
std::optional<Dnn::Method> Dnn::choose_method(const Problem& problem) const {
  const Cudnn& api = cudnn();
  dnn::Candidate candidates[dnn::kForwardAlgorithms] = {};
  int count = 0;
  if (!describe(problem) || api.cudnnGetConvolutionForwardAlgorithm_v7(
                                handle_, input_, weight_, window_, result_, dnn::kForwardAlgorithms,
                                &count, candidates) != 0) {
    return std::nullopt;
  }
  for (const dnn::Candidate& candidate : Span<dnn::Candidate>(candidates, count)) {
    Method method{candidate.algorithm, 0};
    if (candidate.status == 0 &&
        api.cudnnGetConvolutionForwardWorkspaceSize(handle_, input_, weight_, window_, result_,
                                                    method.algorithm, &method.workspace) == 0 &&
        method.workspace <= kLargestWorkspace) {
      return method;
    }
  }
  return std::nullopt;
}

bool Dnn::convolve(const Tensor& input, const Tensor& weight, const prims::fused::Window& window,
                   int64_t groups, bool channels_last, const Tensor& result) {
  const Dims motion{window.padding[0], window.padding[1],  window.stride[0],
                    window.stride[1],  window.dilation[0], window.dilation[1]};
  if (std::max({input.numel(), weight.numel(), result.numel(),
                *std::max_element(motion.begin(), motion.end())}) > INT32_MAX) {
    return false;
  }
  const GpuLock gpu(result.device());
  if (!gpu->dnn) gpu->dnn = std::make_unique<Dnn>(*gpu);
  Dnn& dnn = *gpu->dnn;
  const Problem problem{
      dnn_type(input.dtype()),    channels_last ? dnn::kChannelsLast : dnn::kChannelsFirst,
      static_cast<int>(groups),   as_ints<4>(input.sizes()),
      as_ints<4>(weight.sizes()), as_ints<4>(result.sizes()),
      as_ints<6>(motion)};
  auto found = dnn.methods_.find(problem);
  if (found == dnn.methods_.end()) {
    if (dnn.methods_.size() == kMostMethods) dnn.methods_.clear();
    const ContextScope scope(gpu->context);
    found = dnn.methods_.emplace(problem, dnn.choose_method(problem)).first;
  }
  if (!found->second) return false;
  const auto [algorithm, bytes] = *found->second;
  const Ref<Storage> workspace = allocate_on(gpu->device, bytes);
  gpu->stream.add(Command{&dnn, problem, algorithm, input.data(), weight.data(), result.data(),
                          workspace->data(), bytes});
  return true;
}

}  // namespace rl::cuda
