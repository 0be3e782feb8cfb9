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

bool is_half(int type) { return type == dnn::kFloat16 || type == dnn::kBFloat16; }

template <size_t kCount>
std::array<int, kCount> as_ints(Ints values) {
  std::array<int, kCount> ints{};
  std::copy(values.begin(), values.end(), ints.begin());
  return ints;
}

}  // namespace

struct Dnn::Command {
  void issue(Handle stream, Ints) const { cudnn().check(call(stream), "convolve"); }

  Status call(Handle stream) const {
    if (const Status status = cudnn().cudnnSetStream(dnn->handle_, stream)) return status;
    static constexpr float kSingleScales[] = {1, 0};
    static constexpr double kDoubleScales[] = {1, 0};
    const auto scale = [&](int i) -> const void* {
      return problem.type == dnn::kFloat64 ? static_cast<const void*>(kDoubleScales + i)
                                           : kSingleScales + i;
    };
    dnn->describe(problem, math);
    return cudnn().cudnnConvolutionForward(dnn->handle_, scale(0), dnn->input_, input, dnn->weight_,
                                           weight, dnn->window_, algorithm, workspace,
                                           workspace_bytes, scale(1), dnn->result_, result);
  }

  const Dnn* dnn;
  Problem problem;
  int math;
  int64_t algorithm;
  const void* input;
  const void* weight;
  void* result;
  void* workspace;
  size_t workspace_bytes;
};

Dnn::Dnn(Gpu& gpu) {
  const Cudnn& api = cudnn();
  const ContextScope scope(gpu.context);
  api.check(gpu.allocator.with_room([&] { return api.cudnnCreate(&handle_); }), "start");
  for (const Status status :
       {api.cudnnCreateTensorDescriptor(&input_), api.cudnnCreateTensorDescriptor(&result_),
        api.cudnnCreateFilterDescriptor(&weight_),
        api.cudnnCreateConvolutionDescriptor(&window_)}) {
    api.check(status, "start");
  }
}

bool Dnn::describe(const Problem& problem, int math) const {
  const Cudnn& api = cudnn();
  const auto& [type, format, groups, x, w, y, window] = problem;
  return api.cudnnSetTensor4dDescriptor(input_, format, type, x[0], x[1], x[2], x[3]) == 0 &&
         api.cudnnSetTensor4dDescriptor(result_, format, type, y[0], y[1], y[2], y[3]) == 0 &&
         api.cudnnSetFilter4dDescriptor(weight_, type, format, w[0], w[1], w[2], w[3]) == 0 &&
         api.cudnnSetConvolution2dDescriptor(window_, window[0], window[1], window[2], window[3],
                                             window[4], window[5], dnn::kCrossCorrelation,
                                             is_half(type) ? dnn::kFloat32 : type) == 0 &&
         api.cudnnSetConvolutionGroupCount(window_, groups) == 0 &&
         api.cudnnSetConvolutionMathType(window_, math) == 0;
}

std::vector<Dnn::Method> Dnn::methods_for(const Problem& problem) const {
  const Cudnn& api = cudnn();
  // Its default would round float32 to TF32.
  const int wanted = is_half(problem.type) ? dnn::kTensorCoreMath : dnn::kFmaMath;
  // An algorithm may be listed with each kind of math.
  dnn::Candidate candidates[2 * dnn::kForwardAlgorithms] = {};
  int count = 0;
  if (!describe(problem, wanted) ||
      api.cudnnGetConvolutionForwardAlgorithm_v7(handle_, input_, weight_, window_, result_,
                                                 std::size(candidates), &count, candidates) != 0) {
    return {};
  }
  if (wanted == dnn::kFmaMath) {
    std::stable_partition(candidates, candidates + count, [](const dnn::Candidate& each) {
      return each.math != dnn::kTensorCoreMath && each.math != dnn::kConvertingMath;
    });
  }
  std::vector<Method> methods;
  for (const dnn::Candidate& candidate : Span<dnn::Candidate>(candidates, count)) {
    // The Fourier and Winograd transforms spread their rounding, and spoil exact zeros and counts.
    const bool is_accurate = candidate.algorithm < dnn::kFirstFourier;
    Method method{candidate.algorithm, wanted == dnn::kFmaMath ? wanted : candidate.math, 0};
    if (candidate.status == 0 && is_accurate && describe(problem, method.math) &&
        api.cudnnGetConvolutionForwardWorkspaceSize(handle_, input_, weight_, window_, result_,
                                                    method.algorithm, &method.workspace) == 0 &&
        method.workspace <= kLargestWorkspace) {
      methods.push_back(method);
    }
  }
  return methods;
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
  const auto command_for = [&](const Method& method, const Storage& workspace) {
    return Command{&dnn,          problem,       method.math,      method.algorithm, input.data(),
                   weight.data(), result.data(), workspace.data(), method.workspace};
  };
  if (const auto found = dnn.methods_.find(problem); found != dnn.methods_.end()) {
    const std::optional<Method>& method = found->second;
    if (method) gpu->stream.add(command_for(*method, *allocate_on(gpu->device, method->workspace)));
    return method.has_value();
  }
  // The first of a kind is not left to a batch, since cuDNN may refuse what it has recommended.
  std::vector<Method> methods;
  gpu->allocator.with_room([&] { return methods = dnn.methods_for(problem), 0; });
  const auto works = std::find_if(methods.begin(), methods.end(), [&](const Method& method) {
    const Ref<Storage> workspace = allocate_on(gpu->device, method.workspace);
    const Command command = command_for(method, *workspace);
    return gpu->allocator.with_room(
               [&] { return gpu->stream.open(), command.call(gpu->stream.handle()); }) == 0;
  });
  if (dnn.methods_.size() == kMostMethods) dnn.methods_.clear();
  dnn.methods_[problem] = works != methods.end() ? std::optional(*works) : std::nullopt;
  return works != methods.end();
}

}  // namespace rl::cuda
