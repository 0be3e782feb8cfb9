#include <algorithm>

#include "plan/rewrites.h"
#include "plan/uses.h"

namespace rl::plan {
namespace {

/// A smaller image stays in L2 between its layers anyway, and all of a chain's weights must.
constexpr int64_t kLeastImageFloats = 96 << 10;
constexpr int64_t kMostChainWeights = 64 << 10;

enum class Link : uint8_t {
  kUnfit,
  /// It can only begin a chain. Its products are too shallow for Winograd's.
  kShallow,
  kPointwise,
  kDepthwise,
  /// It can only end a chain.
  kPool,
};

Link link_of(const Step& step, const Graph& graph) {
  constexpr int64_t kWidestVector = 16;
  if (const auto* pool = step.as<op::Pool>())
    return pool->pooling == prims::fused::Pooling::kMax ? Link::kPool : Link::kUnfit;
  const auto* convolution = step.as<op::Convolution>();
  if (convolution == nullptr || convolution->is_transposed) return Link::kUnfit;
  const View& result = step.result();
  if (result.rank != 4 || result.dtype != DType::kFloat32 || result.size_list[1] < kWidestVector ||
      result.size_list[2] < 4 || !graph.buffers[result.buffer].device.is_cpu()) {
    return Link::kUnfit;
  }
  const int64_t inputs = step.views[op::kInput].size_list[1];
  if (convolution->groups > 1)
    return convolution->groups == inputs && inputs == result.size_list[1] ? Link::kDepthwise
                                                                          : Link::kUnfit;
  const prims::fused::Window& window = convolution->window;
  if (window.is_pointwise()) return Link::kPointwise;
  const bool is_shallow = inputs < kWidestVector && (window.size[1] <= 3 || inputs <= 3);
  // In a lower precision, a deep enough one is faster alone.
  return is_shallow && (window.size[1] <= 3 || convolution->precision == prims::Precision::kFloat32)
             ? Link::kShallow
             : Link::kUnfit;
}

int64_t weights_of(const Step& step) {
  return step.input_count > 1 ? step.views[op::kWeight].numel : 0;
}

class Chainer {
 public:
  explicit Chainer(Graph& graph) : graph_(graph), uses_(find_uses(graph)) {}

  void run() {
    for (Step& step : graph_.steps) {
      if (step.is_removed()) continue;
      const Link link = link_of(step, graph_);
      if (!continues(step, link)) close();
      if (link == Link::kUnfit || (link == Link::kPool && open_.empty())) continue;
      open_.push_back(&step);
      last_ = link;
      weights_ += weights_of(step);
    }
    close();
  }

 private:
  bool continues(const Step& step, Link link) const {
    if (open_.empty() || open_.size() == op::ConvolutionChain::kMostLayers ||
        last_ == Link::kPool ||
        !(link >= Link::kDepthwise || (link == Link::kPointwise && last_ == Link::kDepthwise))) {
      return false;
    }
    const View& between = open_.back()->result();
    const Buffer& buffer = graph_.buffers[between.buffer];
    // The last layer writes while the first still reads.
    const auto is_overwritten = [&](const View& input) {
      return input.defined() && (input.buffer == step.result().buffer ||
                                 (graph_.buffers[input.buffer].is_exposed &&
                                  graph_.buffers[step.result().buffer].is_exposed));
    };
    const View& image = link >= Link::kDepthwise ? between : open_.back()->views[op::kInput];
    return buffer.is_temporary() && uses_[between.buffer].reads.size() == 1 &&
           uses_[between.buffer].writes.size() == 1 && is_same(between, step.views[op::kInput]) &&
           image.numel / image.size_list[0] >= kLeastImageFloats &&
           weights_ + weights_of(step) <= kMostChainWeights &&
           std::none_of(open_.begin(), open_.end(), [&](const Step* earlier) {
             return std::any_of(earlier->inputs().begin(), earlier->inputs().end(), is_overwritten);
           });
  }

  void close() {
    if (open_.size() > 1) join();
    open_.clear();
    weights_ = 0;
  }

  /// In the place of the last.
  void join() {
    const std::span layers = graph_.notes.array<op::ConvolutionChain::Layer>(open_.size());
    const std::span views = graph_.notes.array<View>(open_.size() * op::kLayerInputs + 1);
    Step& last = *open_.back();
    views.back() = last.result();
    for (size_t i = 0; i < open_.size(); ++i) {
      Step& step = *open_[i];
      const auto* const pool = step.as<op::Pool>();
      layers[i] = {
          pool != nullptr ? op::Convolution{{}, pool->window, 1} : *step.as<op::Convolution>(),
          step.result().size_list[2], step.result().size_list[3], pool != nullptr};
      for (size_t k = 0; k < op::kLayerInputs; ++k)
        views[i * op::kLayerInputs + k] =
            k < step.input_count && (k > 0 || i == 0) ? step.views[k] : View();
      if (&step == &last) break;
      graph_.note_merged(last, step);
      step.remove();
    }
    last.operation = op::ConvolutionChain{layers};
    last.views = views;
    last.input_count = views.size() - 1;
  }

  Graph& graph_;
  PooledVector<BufferUses> uses_;
  SmallVector<Step*, op::ConvolutionChain::kMostLayers> open_;
  Link last_ = Link::kUnfit;
  int64_t weights_ = 0;
};

}  // namespace

void chain_convolutions(Graph& graph) {
  const auto may_continue = [&](const Step& step) {
    return link_of(step, graph) >= Link::kDepthwise;
  };
  if (std::any_of(graph.steps.begin(), graph.steps.end(), may_continue)) Chainer(graph).run();
}

}  // namespace rl::plan
