#pragma once

#include <array>
#include <map>

#include "backends/cuda/gpu.h"
#include "prims/fused.h"

namespace rl::cuda {

/// cuDNN, on one GPU's stream.
class Dnn {
 public:
  /// All that cuDNN is told about a convolution.
  struct Problem {
    // NOLINTNEXTLINE(modernize-use-nullptr): the zero is in the compiler's own comparison.
    auto operator<=>(const Problem&) const = default;

    int type;
    int format;
    int groups;
    std::array<int, 4> input;
    std::array<int, 4> weight;
    std::array<int, 4> result;
    /// The padding, the stride and the dilation, each down and across.
    std::array<int, 6> window;
  };

  explicit Dnn(Gpu& gpu);

  /// The tensors have four dimensions, and are all contiguous or all channels-last. False if cuDNN
  /// has no way to do it.
  static bool convolve(const Tensor& input, const Tensor& weight,
                       const prims::fused::Window& window, int64_t groups, bool channels_last,
                       const Tensor& result);

 private:
  struct Method {
    int algorithm;
    int math;
    size_t workspace;
  };
  struct Command;

  /// Sets the descriptors, which every convolution shares. False if cuDNN refuses one.
  bool describe(const Problem& problem, int math) const;
  /// Best first, by cuDNN's own ranking, which takes no trial runs.
  std::vector<Method> methods_for(const Problem& problem) const;

  Handle handle_ = nullptr;
  Handle input_ = nullptr;
  Handle weight_ = nullptr;
  Handle result_ = nullptr;
  Handle window_ = nullptr;
  std::map<Problem, std::optional<Method>> methods_;
};

}  // namespace rl::cuda
