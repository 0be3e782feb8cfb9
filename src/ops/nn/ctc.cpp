#include <algorithm>
#include <cmath>

#include "base/checked.h"
#include "base/deadline.h"
#include "base/pooled.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/host.h"
#include "ops/nn/families.h"
#include "ops/nn/losses.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"

// Connectionist temporal classification (Graves et al.). Its recurrence runs on the host.
namespace rl::ops::nn {
namespace {

double log_of_sum(double a, double b) {
  if (a == -HUGE_VAL) return b;
  return (a < b ? b : a) + std::log1p(std::exp(-std::abs(a - b)));
}

/// The alignments of one sequence. Its states are its labels with a blank before and after each.
class Alignments {
 public:
  /// `scores` has a row of log-probabilities every `pitch` elements.
  Alignments(const double* scores, int64_t pitch, int64_t steps, Ints labels, int64_t blank)
      : scores_(scores), pitch_(pitch), steps_(steps), states_(2 * labels.size() + 1, blank) {
    for (size_t i = 0; i < labels.size(); ++i) states_[2 * i + 1] = labels[i];
  }

  double loss() const { return loss_from(sweep(false)); }

  /// As in PyTorch, it takes the scores to come from a log_softmax, and includes that one's term.
  void write_gradient(double* gradient, int64_t classes) const {
    const Table forward = sweep(false);
    const Table backward = sweep(true);
    const double total = loss_from(forward);
    const int64_t count = states_.size();
    for (int64_t t = 0; t < steps_; ++t) {
      const double* scores = scores_ + t * pitch_;
      double* row = gradient + t * pitch_;
      std::fill_n(row, classes, -HUGE_VAL);
      for (int64_t s = 0; s < count; ++s) {
        const double through = forward[t * count + s] + backward[(steps_ - t) * count - 1 - s];
        row[states_[s]] = log_of_sum(row[states_[s]], through);
      }
      for (int64_t c = 0; c < classes; ++c)
        row[c] = std::exp(scores[c]) - std::exp(row[c] + total - scores[c]);
    }
  }

 private:
  using Table = SmallVector<double, 1>;

  /// The log-probability of reaching each state at each step, or both counted from the end.
  Table sweep(bool from_end) const {
    const int64_t count = states_.size();
    const auto label = [&](int64_t s) { return states_[from_end ? count - 1 - s : s]; };
    Table table(addressable(checked_mul(steps_, count)));
    for (int64_t t = 0; t < steps_; ++t) {
      Deadline::check();
      const double* scores = scores_ + (from_end ? steps_ - 1 - t : t) * pitch_;
      const auto before = [&](int64_t s) { return table[(t - 1) * count + s]; };
      for (int64_t s = 0; s < count; ++s) {
        double reach = t > 0 ? before(s) : s < 2 ? 0 : -HUGE_VAL;
        if (t > 0 && s > 0) reach = log_of_sum(reach, before(s - 1));
        if (t > 0 && s > 1 && label(s) != label(s - 2)) reach = log_of_sum(reach, before(s - 2));
        table[t * count + s] = reach + scores[label(s)];
      }
    }
    return table;
  }

  double loss_from(const Table& forward) const {
    if (steps_ == 0) return states_.size() == 1 ? 0 : HUGE_VAL;
    return -(states_.size() == 1 ? forward.back()
                                 : log_of_sum(forward.back(), forward[forward.size() - 2]));
  }

  const double* scores_;
  int64_t pitch_;
  int64_t steps_;
  Dims states_;
};

/// The arguments that say what scores of [steps, batch, classes] are to be aligned with.
struct Transcripts {
  /// Calls `visit(i, alignments)` for each sequence. `scores` are on the host, in float64.
  void for_each(const Tensor& scores, const Tensor& targets,
                FunctionRef<void(int64_t, const Alignments&)> visit) const {
    const PooledVector<int64_t> labels = prims::to_ints(targets);
    const int64_t classes = scores.size(2);
    int64_t start = 0;
    for (int64_t i = 0; i < scores.size(1); ++i) {
      const int64_t room = targets.dim() == 2 ? targets.size(1) : targets.numel() - start;
      RL_CHECK(
          steps[i] >= 0 && steps[i] <= scores.size(0) && lengths[i] >= 0 && lengths[i] <= room,
          "ctc_loss got the input length {} and the target length {}, where at most {} and {} fit",
          steps[i], lengths[i], scores.size(0), room);
      const Ints own(labels.data() + start, lengths[i]);
      for (const int64_t label : own) {
        RL_CHECK(label >= 0 && label < classes, "ctc_loss got the label {} for {} classes", label,
                 classes);
      }
      visit(i, Alignments(scores.data<double>() + i * classes, scores.stride(0), steps[i], own,
                          blank));
      start += targets.dim() == 2 ? room : lengths[i];
    }
  }

  Tensor gradient(const Tensor& log_probabilities, const Tensor& targets) const {
    const HostWork host({log_probabilities});
    const Tensor scores = host.copy_in(log_probabilities, DType::kFloat64);
    const Tensor slopes = host.zeros(scores.sizes(), DType::kFloat64);
    if (host.has_data()) {
      for_each(scores, targets, [&](int64_t i, const Alignments& alignments) {
        if (zero_infinity && alignments.loss() == HUGE_VAL) return;
        alignments.write_gradient(slopes.data<double>() + i * scores.size(2), scores.size(2));
      });
    }
    return prims::with_derivative(host.result(slopes, log_probabilities.dtype()),
                                  {log_probabilities},
                                  prims::Derivative::missing("the gradient of ctc_loss"));
  }

  Tensor losses(const Tensor& log_probabilities, const Tensor& targets) const {
    const HostWork host({log_probabilities});
    const Tensor values = host.zeros({log_probabilities.size(1)}, DType::kFloat64);
    if (host.has_data()) {
      for_each(host.copy_in(log_probabilities, DType::kFloat64), targets,
               [&](int64_t i, const Alignments& alignments) {
                 const double loss = alignments.loss();
                 values.data<double>()[i] = zero_infinity && loss == HUGE_VAL ? 0 : loss;
               });
    }
    const auto rule = [*this](const Tensor& given, size_t, Span<Tensor> saved) {
      return mul(gradient(saved[0], saved[1]), unsqueeze(given, 1));
    };
    return prims::with_derivative(host.result(values, log_probabilities.dtype()),
                                  {log_probabilities}, {rule, {log_probabilities, targets}});
  }

  Dims steps;
  Dims lengths;
  int64_t blank;
  bool zero_infinity;
};

Tensor ctc_loss(const Tensor& given, const Tensor& targets, Ints steps, Ints lengths, int64_t blank,
                int64_t reduction, bool zero_infinity) {
  check_floating(given, "ctc_loss");
  RL_CHECK(given.dim() == 2 || given.dim() == 3,
           "ctc_loss needs scores of 2 or 3 dimensions, but got {}", describe(given));
  const Tensor scores = given.dim() == 3 ? given : unsqueeze(given, 1);
  const auto batch = static_cast<size_t>(scores.size(1));
  RL_CHECK(steps.size() == batch && lengths.size() == batch && is_integer(targets.dtype()) &&
               (targets.dim() == 1 || (targets.dim() == 2 && targets.size(0) == scores.size(1))),
           "ctc_loss needs integer targets and two lengths for each of the {} sequences", batch);
  RL_CHECK(blank >= 0 && blank < scores.size(2), "the blank {} is not one of the {} classes", blank,
           scores.size(2));
  const Tensor losses = Transcripts{steps, lengths, blank, zero_infinity}.losses(scores, targets);
  if (reduction == kMeanLoss) {
    return mean(
        div(losses, maximum(prims::device_put(prims::from_ints(lengths), losses.device()), 1)));
  }
  return reduce_loss(given.dim() == 3 ? losses : squeeze(losses, 0), reduction);
}

Tensor ctc_loss_of_tensors(const Tensor& scores, const Tensor& targets, const Tensor& steps,
                           const Tensor& lengths, int64_t blank, int64_t reduction,
                           bool zero_infinity) {
  RL_CHECK(is_integer(steps.dtype()) && is_integer(lengths.dtype()),
           "the lengths of ctc_loss must be integers");
  return ctc_loss(scores, targets, prims::to_ints(steps), prims::to_ints(lengths), blank, reduction,
                  zero_infinity);
}

}  // namespace

void declare_ctc(Registry& registry) {
  constexpr std::string_view kPattern =
      "aten::ctc_loss.{0}(Tensor log_probs, Tensor targets, {1} input_lengths, {1} target_lengths, "
      "int blank=0, int reduction=Mean, bool zero_infinity=False) -> Tensor";
  registry.add(kPattern, {"IntList", "int[]"}, ctc_loss, kOnHost);
  registry.add(kPattern, {"Tensor", "Tensor"}, ctc_loss_of_tensors, kOnHost);
}

}  // namespace rl::ops::nn
