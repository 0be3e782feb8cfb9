#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/losses.h"
#include "ops/nn/softmax.h"
#include "ops/nn/support.h"
#include "prims/memory.h"

// Losses over scores for classes: [classes], [batch, classes] or [batch, classes, ...].
namespace rl::ops::nn {
namespace {

int64_t class_dim(const Tensor& scores) { return scores.dim() == 1 ? 0 : 1; }

/// The weight of each class, in the compute type.
Tensor class_weights(const Tensor& scores, const Tensor& weight) {
  check_floating(scores, "a classification loss");
  const int64_t classes = scores.size(class_dim(scores));
  if (!weight.defined())
    return prims::full({classes}, 1, compute_dtype(scores.dtype()), scores.device());
  check_same_dtype(scores, weight, "the weight");
  RL_CHECK(weight.sizes() == Ints({classes}),
           "expected a weight for each of the {} classes, but got {}", classes, describe(weight));
  return widened(weight);
}

/// The weighted sum of the log-probabilities of all classes.
Tensor sum_over_classes(const Tensor& log_probabilities, const Tensor& weights) {
  const int64_t dim = class_dim(log_probabilities);
  return sum(mul(log_probabilities, placed_at(weights, dim, log_probabilities.dim())), {dim});
}

Tensor labelled_loss(const Tensor& log_probabilities, const Tensor& given, const Tensor& weights,
                     int64_t reduction, int64_t ignored, double smoothing) {
  RL_CHECK(given.dtype() == DType::kInt64 || given.dtype() == DType::kUInt8,
           "expected class indices of type int64 (Long), but got {}", describe(given));
  const int64_t dim = class_dim(log_probabilities);
  Dims sizes(log_probabilities.sizes());
  sizes.erase_at(dim);
  RL_CHECK(given.sizes() == Ints(sizes) || (dim == 0 && given.sizes() == Ints({1})),
           "expected a target of size {}, but got {}", to_string(sizes), to_string(given.sizes()));
  const Tensor target = prims::convert_element_type(reshape(given, sizes), DType::kInt64);
  const Tensor is_ignored = eq(target, ignored);
  const Tensor labels = masked_fill(target, is_ignored, 0);
  const Tensor shares = masked_fill(take_along(weights, 0, labels), is_ignored, 0);
  Tensor gains =
      mul(widened(squeeze(gather(log_probabilities, dim, unsqueeze(labels, dim)), dim)), shares);
  if (smoothing > 0) {
    const double spread = smoothing / static_cast<double>(weights.numel());
    gains = prims::map([&](Term own, Term all) { return own * (1 - smoothing) + all * spread; },
                       gains, sum_over_classes(log_probabilities, weights));
  }
  const Tensor losses = masked_fill(neg(gains), is_ignored, 0);
  return reduction == kMeanLoss ? div(sum(losses), sum(shares)) : reduce_loss(losses, reduction);
}

Tensor nll_loss(const Tensor& input, const Tensor& target, const OptionalTensor& weight,
                int64_t reduction, int64_t ignored) {
  return finished(labelled_loss(input, target, class_weights(input, weight), reduction, ignored, 0),
                  input.dtype());
}

/// The target holds a class for each sample or, with the sizes of the input, probabilities.
Tensor cross_entropy(const Tensor& input, const Tensor& target, const OptionalTensor& weight,
                     int64_t reduction, int64_t ignored, double smoothing) {
  RL_CHECK(smoothing <= 1, "label_smoothing must be between 0 and 1, but is {}", smoothing);
  const Tensor weights = class_weights(input, weight);
  const Tensor log_probabilities = log_softmax(widened(input), class_dim(input));
  if (target.sizes() != input.sizes()) {
    return finished(
        labelled_loss(log_probabilities, target, weights, reduction, ignored, smoothing),
        input.dtype());
  }
  RL_CHECK(
      is_floating(target.dtype()) && ignored < 0,
      "a target of class probabilities must be floating point, and cannot have an ignore_index");
  const double blend = smoothing > 0 ? smoothing : 0;
  const double spread = blend / static_cast<double>(weights.numel());
  const auto surprise = [&](Term log_p, Term y) { return -log_p * (y * (1 - blend) + spread); };
  const Tensor losses =
      sum_over_classes(pointwise(Promotion::kCommon, surprise, log_probabilities, target), weights);
  return finished(reduce_loss(losses, reduction),
                  promoted_dtype(Promotion::kCommon, {input, target}));
}

}  // namespace

#define RL_CLASS_LOSS \
  "(Tensor self, Tensor target, Tensor? weight=None, int reduction=Mean, int ignore_index=-100"

void declare_class_losses(Registry& registry) {
  registry.add("aten::nll_loss" RL_CLASS_LOSS ") -> Tensor", nll_loss, kOut);
  registry.add("aten::nll_loss2d" RL_CLASS_LOSS ") -> Tensor", nll_loss, kOut);
  registry.add("aten::nll_loss_nd" RL_CLASS_LOSS ") -> Tensor", nll_loss, kOut);
  registry.add("aten::cross_entropy_loss" RL_CLASS_LOSS ", float label_smoothing=0) -> Tensor",
               cross_entropy);
}

}  // namespace rl::ops::nn
