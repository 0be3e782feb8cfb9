#include "ops/nn/losses.h"

#include <numbers>

#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/reductions.h"
#include "ops/nn/distances.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/rules.h"
#include "prims/autograd/tape.h"

// Losses that compare a prediction with a target element by element, or row by row.
namespace rl::ops::nn {
namespace {

template <typename Formula, typename... Operands>
Tensor loss(int64_t reduction, const Formula& formula, const Operands&... operands) {
  return reduce_loss(pointwise(Promotion::kFloat, formula, operands...), reduction);
}

/// The gradient of a mean of many is too small for a narrow float, until it has been multiplied.
bool needs_wide_gradient(const Tensor& input, const Tensor& target, int64_t reduction) {
  return reduction == kMeanLoss && is_narrow_float(input.dtype()) &&
         target.dtype() == input.dtype() && prims::needs_history({input, target});
}

template <typename Formula>
Tensor paired_loss(int64_t reduction, const Formula& formula, const Tensor& input,
                   const Tensor& target) {
  if (!needs_wide_gradient(input, target, reduction))
    return loss(reduction, formula, input, target);
  return finished(loss(reduction, formula, widened(input), widened(target)), input.dtype());
}

TensorOrNumber or_one(const Tensor& weight) {
  return weight.defined() ? TensorOrNumber(weight) : 1;
}

/// log(1 + exp(x)), without overflow.
Term soft_plus(Term x) { return maximum(x, 0) + log1p(exp(-abs(x))); }

Tensor mse_loss(const Tensor& input, const Tensor& target, int64_t reduction) {
  return paired_loss(
      reduction, [](Term x, Term y) { return (x - y) * (x - y); }, input, target);
}

Tensor l1_loss(const Tensor& input, const Tensor& target, int64_t reduction) {
  return reduce_loss(abs(sub(input, target)), reduction);
}

Tensor smooth_l1_loss(const Tensor& input, const Tensor& target, int64_t reduction, double beta) {
  RL_CHECK(beta >= 0, "smooth_l1_loss needs beta >= 0, but got {}", beta);
  const auto formula = [&](Term x, Term y) {
    const Term gap = abs(x - y);
    return beta == 0 ? gap : select(gap < beta, gap * gap * 0.5 / beta, gap - 0.5 * beta);
  };
  return paired_loss(reduction, formula, input, target);
}

Tensor huber_loss(const Tensor& input, const Tensor& target, int64_t reduction, double delta) {
  RL_CHECK(delta > 0, "huber_loss needs delta > 0, but got {}", delta);
  const auto formula = [&](Term x, Term y) {
    const Term gap = abs(x - y);
    return select(gap < delta, gap * gap * 0.5, (gap - 0.5 * delta) * delta);
  };
  return paired_loss(reduction, formula, input, target);
}

/// The binary cross entropies keep the sizes and the dtype of the target.
Tensor conclude_binary(const Tensor& losses, const Tensor& target, int64_t reduction) {
  RL_CHECK(losses.numel() == target.numel(),
           "the input and the weights must fit the target size {}", to_string(target.sizes()));
  return reduce_loss(finished(losses, target.dtype(), losses.strides()), reduction);
}

Tensor cross_entropies(const Tensor& input, const Tensor& target, const Tensor& weight) {
  if (prims::needs_history({input}) && !prims::needs_history({target, weight})) {
    // As in PyTorch, the slope is bounded apart, and so does not vanish where the value is.
    const auto rule = [](const Tensor& gradient, size_t, Span<Tensor> saved) {
      const auto slope = [](Term g, Term p, Term y, Term w) {
        constexpr float kLeastVariance = 1e-12F;
        return g * (p - y) / maximum((1 - p) * p, kLeastVariance) * w;
      };
      return prims::TensorForm(saved[0]).gather_from(
          pointwise(Promotion::kFloat, slope, gradient, saved[0], saved[1], or_one(saved[2])));
    };
    return prims::with_derivative(cross_entropies(prims::detached(input), target, weight), {input},
                                  {rule, {input, target, weight}});
  }
  const auto formula = [](Term p, Term y, Term w) {
    constexpr double kLeastLogarithm = -100;
    return ((y - 1) * maximum(log1p(-p), kLeastLogarithm) - y * maximum(log(p), kLeastLogarithm)) *
           w;
  };
  return pointwise(Promotion::kFloat, formula, input, target, or_one(weight));
}

Tensor binary_cross_entropy(const Tensor& input, const Tensor& target, const OptionalTensor& weight,
                            int64_t reduction) {
  check_floating(input, "binary_cross_entropy");
  check_same_dtype(input, target, "the target");
  if (needs_wide_gradient(input, target, reduction)) {
    return finished(binary_cross_entropy(widened(input), widened(target), weight, reduction),
                    input.dtype());
  }
  for (const Tensor* each : {&input, &target}) {
    check_all(prims::map([](Term p) { return (p >= 0) & (p <= 1); }, *each),
              "all elements of the input and the target should be between 0 and 1");
  }
  return conclude_binary(cross_entropies(input, target, weight), target, reduction);
}

Tensor binary_cross_entropy_with_logits(const Tensor& input, const Tensor& target,
                                        const OptionalTensor& weight,
                                        const OptionalTensor& positive_weight, int64_t reduction) {
  check_floating(target, "binary_cross_entropy_with_logits");
  const auto formula = [](Term y, Term x, Term w, Term positive) {
    return ((1 - y) * x + ((positive - 1) * y + 1) * soft_plus(-x)) * w;
  };
  return conclude_binary(
      pointwise(Promotion::kFloat, formula, target, input, or_one(weight), or_one(positive_weight)),
      target, reduction);
}

Tensor kl_div(const Tensor& input, const Tensor& target, int64_t reduction, bool log_target) {
  check_floating(input, "kl_div");
  check_floating(target, "kl_div");
  const auto formula = [&](Term y, Term x) {
    return log_target ? exp(y) * (y - x) : select(equal(y, 0), y, y * log(y)) - y * x;
  };
  return loss(reduction, formula, target, input);
}

Tensor poisson_nll_loss(const Tensor& input, const Tensor& target, bool log_input, bool full,
                        double epsilon, int64_t reduction) {
  const auto formula = [&](Term x, Term y) {
    const Term likelihood = log_input ? exp(x) - y * x : x - y * log(x + epsilon);
    if (!full) return likelihood;
    const Term stirling = y * log(y) - y + log(y * (2 * std::numbers::pi)) * 0.5;
    return select(y <= 1, likelihood, likelihood + stirling);
  };
  return loss(reduction, formula, input, target);
}

Tensor soft_margin_loss(const Tensor& input, const Tensor& target, int64_t reduction) {
  return paired_loss(
      reduction, [](Term x, Term y) { return soft_plus(-x * y); }, input, target);
}

Tensor margin_ranking_loss(const Tensor& first, const Tensor& second, const Tensor& target,
                           double margin, int64_t reduction) {
  RL_CHECK(first.dim() == second.dim() && first.dim() == target.dim(),
           "margin_ranking_loss needs three tensors with the same number of dimensions");
  return reduce_loss(clamp(add(mul(neg(target), sub(first, second)), margin), 0, {}), reduction);
}

Tensor hinge_embedding_loss(const Tensor& input, const Tensor& target, double margin,
                            int64_t reduction) {
  const auto formula = [&](Term x, Term is_similar, Term is_different) {
    const Term zero = x.constant(0);
    return (select(is_similar, zero, maximum(margin - x, 0)) + select(is_different, zero, x))
        .to(x.dtype());
  };
  check_floating(input, "hinge_embedding_loss");
  return reduce_loss(prims::map(formula, input, eq(target, 1), eq(target, -1)), reduction);
}

Tensor cosine_embedding_loss(const Tensor& first, const Tensor& second, const Tensor& target,
                             double margin, int64_t reduction) {
  RL_CHECK(target.dim() <= 1 && first.dim() == target.dim() + 1 && second.dim() == first.dim(),
           "cosine_embedding_loss needs a 0D or 1D target, and inputs with one more dimension");
  const auto dot = [](const Tensor& a, const Tensor& b) { return sum(mul(a, b), {-1}); };
  const Tensor cosine = pointwise(
      Promotion::kFloat,
      [](Term ab, Term aa, Term bb) { return ab / sqrt((aa + 1e-12) * (bb + 1e-12)); },
      dot(first, second), dot(first, first), dot(second, second));
  const auto formula = [&](Term c, Term is_similar, Term is_different) {
    return select(is_similar, 1 - c, select(is_different, maximum(c - margin, 0), c.constant(0)))
        .to(c.dtype());
  };
  return reduce_loss(prims::map(formula, cosine, eq(target, 1), eq(target, -1)), reduction);
}

Tensor triplet_margin_loss(const Tensor& anchor, const Tensor& positive, const Tensor& negative,
                           double margin, double order, double epsilon, bool swap,
                           int64_t reduction) {
  RL_CHECK(anchor.dim() == positive.dim() && anchor.dim() == negative.dim(),
           "the anchor, positive and negative tensors must have the same number of dimensions");
  const auto distance = [&](const Tensor& a, const Tensor& b) {
    return pairwise_distance(a, b, order, epsilon, false);
  };
  Tensor apart = distance(anchor, negative);
  if (swap) apart = minimum(apart, distance(positive, negative));
  return loss(
      reduction, [&](Term near, Term far) { return maximum(margin + near - far, 0); },
      distance(anchor, positive), apart);
}

}  // namespace

Tensor reduce_loss(const Tensor& losses, int64_t reduction) {
  if (reduction == kMeanLoss) return mean(losses);
  return reduction == kSumLoss ? sum(losses) : losses;
}

void declare_losses(Registry& registry) {
  registry.add("aten::mse_loss(Tensor self, Tensor target, int reduction=Mean) -> Tensor", mse_loss,
               kOut);
  registry.add("aten::l1_loss(Tensor self, Tensor target, int reduction=Mean) -> Tensor", l1_loss);
  registry.add(
      "aten::smooth_l1_loss(Tensor self, Tensor target, int reduction=Mean, float beta=1) -> "
      "Tensor",
      smooth_l1_loss, kOut);
  registry.add(
      "aten::huber_loss(Tensor self, Tensor target, int reduction=Mean, float delta=1) -> Tensor",
      huber_loss, kOut);
  registry.add(
      "aten::binary_cross_entropy(Tensor self, Tensor target, Tensor? weight=None, int "
      "reduction=Mean) -> Tensor",
      binary_cross_entropy, kOut);
  registry.add(
      "aten::binary_cross_entropy_with_logits(Tensor self, Tensor target, Tensor? weight=None, "
      "Tensor? pos_weight=None, int reduction=Mean) -> Tensor",
      binary_cross_entropy_with_logits);
  registry.add(
      "aten::kl_div(Tensor self, Tensor target, int reduction=Mean, *, bool log_target=False) -> "
      "Tensor",
      kl_div, kSparesInputs);
  registry.add(
      "aten::poisson_nll_loss(Tensor input, Tensor target, bool log_input, bool full, float eps, "
      "int reduction) -> Tensor",
      poisson_nll_loss, kSparesInputs);
  registry.add("aten::soft_margin_loss(Tensor self, Tensor target, int reduction=Mean) -> Tensor",
               soft_margin_loss, kOut);
  registry.add(
      "aten::margin_ranking_loss(Tensor input1, Tensor input2, Tensor target, float margin=0, int "
      "reduction=Mean) -> Tensor",
      margin_ranking_loss);
  registry.add(
      "aten::hinge_embedding_loss(Tensor self, Tensor target, float margin=1, int reduction=Mean) "
      "-> Tensor",
      hinge_embedding_loss, kSparesInputs);
  registry.add(
      "aten::cosine_embedding_loss(Tensor input1, Tensor input2, Tensor target, float margin=0, "
      "int reduction=Mean) -> Tensor",
      cosine_embedding_loss);
  registry.add(
      "aten::triplet_margin_loss(Tensor anchor, Tensor positive, Tensor negative, float margin=1, "
      "float p=2, float eps=1e-06, bool swap=False, int reduction=Mean) -> Tensor",
      triplet_margin_loss);
}

}  // namespace rl::ops::nn
