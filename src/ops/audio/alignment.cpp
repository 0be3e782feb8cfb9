// The likeliest way for a CTC model's frames to spell a given text.
#include <algorithm>
#include <limits>

#include "base/checked.h"
#include "base/pacer.h"
#include "base/pooled.h"
#include "ops/audio/families.h"
#include "ops/host.h"
#include "prims/memory.h"

namespace rl::ops::audio {
namespace {

/// The targets with a blank before, between and after them.
struct Spelling {
  Spelling(Ints targets, int64_t blank)
      : labels(2 * targets.size() + 1, blank), skips(labels.size()) {
    for (size_t i = 0; i < targets.size(); ++i) {
      labels[2 * i + 1] = targets[i];
      skips[2 * i + 1] = i > 0 && targets[i] != targets[i - 1];
    }
    frames_after.resize(labels.size());
    for (int64_t state = std::ssize(labels) - 3; state >= 0; --state)
      frames_after[state] = 1 + frames_after[state + (skips[state + 2] != 0 ? 2 : 1)];
  }

  PooledVector<int64_t> labels;
  /// Whether a state can be reached from two before it.
  PooledVector<uint8_t> skips;
  /// The fewest frames that lead from a state to the end.
  PooledVector<int64_t> frames_after;
};

/// Viterbi's method. As in torchaudio, a state stays unless one way into it beats both others.
template <typename T>
void align(const T* scores, int64_t frames, int64_t classes, const Spelling& spelling,
           int64_t* path) {
  constexpr T kNever = -std::numeric_limits<T>::infinity();
  const int64_t states = std::ssize(spelling.labels);
  PooledVector<uint8_t> steps(addressable(checked_mul(frames, states)));
  // Each has two states before the first, which are never reached.
  PooledVector<T> before(states + 2, kNever);
  PooledVector<T> now(states + 2, kNever);
  before[2] = 0;
  int64_t first = 0;
  Pacer pacer;
  for (int64_t frame = 0; frame < frames; ++frame, scores += classes) {
    pacer.count(states);
    while (spelling.frames_after[first] >= frames - frame) ++first;
    std::fill_n(now.begin(), first + 2, kNever);
    uint8_t* const step = steps.data() + frame * states;
    for (int64_t state = first; state < std::min(states, 2 * frame + 2); ++state) {
      const T ways[] = {before[state + 2], before[state + 1],
                        spelling.skips[state] != 0 ? before[state] : kNever};
      const int best = 2 * int{(ways[2] > ways[1]) & (ways[2] > ways[0])} +
                       int{(ways[1] > ways[0]) & (ways[1] > ways[2])};
      step[state] = static_cast<uint8_t>(best);
      now[state + 2] = ways[best] + scores[spelling.labels[state]];
    }
    std::swap(before, now);
  }
  int64_t state = states == 1 || before[states + 1] > before[states] ? states - 1 : states - 2;
  for (int64_t frame = frames; frame-- > 0; state -= steps[frame * states + state])
    path[frame] = spelling.labels[state];
}

void check_length(const Tensor& lengths, int64_t expected, std::string_view what) {
  RL_CHECK(lengths.dim() == 1 && lengths.numel() > 0, "{} must be a vector, but got {}", what,
           describe(lengths));
  if (!lengths.has_data()) return;
  const PooledVector<int64_t> all = prims::to_ints(lengths);
  RL_CHECK(*std::max_element(all.begin(), all.end()) == expected, "{} must be {}", what, expected);
}

std::tuple<Tensor, Tensor> forced_align(const Tensor& scores, const Tensor& targets,
                                        const Tensor& input_lengths, const Tensor& target_lengths,
                                        int64_t blank) {
  RL_CHECK(scores.dim() == 3 && scores.size(0) == 1 && is_floating(scores.dtype()) &&
               targets.dim() == 2 && targets.size(0) == 1 &&
               (targets.dtype() == DType::kInt32 || targets.dtype() == DType::kInt64),
           "forced_align needs float log_probs[1, frames, classes] and int32 or int64 targets[1, "
           "length], but got {} and {}",
           describe(scores), describe(targets));
  const int64_t frames = scores.size(1);
  const int64_t classes = scores.size(2);
  check_length(input_lengths, frames, "input_lengths");
  check_length(target_lengths, targets.size(1), "target_lengths");
  const HostWork host({scores, targets});
  const Tensor path = host.zeros({1, frames}, DType::kInt64);
  if (!host.has_data()) return {host.result(path, targets.dtype()), scores};
  const Spelling spelling(prims::to_ints(targets), blank);
  for (const int64_t label : spelling.labels)
    RL_CHECK(label >= 0 && label < classes, "the label {} is not among the {} classes", label,
             classes);
  RL_CHECK(spelling.frames_after[0] <= frames, "the targets need {} frames, but there are only {}",
           spelling.frames_after[0], frames);
  const Tensor on_host = host.copy_in(scores, compute_dtype(scores.dtype()));
  const auto run = [&](const auto* all) {
    align(all, frames, classes, spelling, path.data<int64_t>());
  };
  on_host.dtype() == DType::kFloat32 ? run(on_host.data<float>()) : run(on_host.data<double>());
  return {host.result(path, targets.dtype()), scores};
}

}  // namespace

void declare_alignment(Registry& registry) {
  registry.add(
      "torchaudio::forced_align(Tensor(a) log_probs, Tensor targets, Tensor input_lengths, "
      "Tensor target_lengths, int blank) -> (Tensor, Tensor(a))",
      forced_align, kOnHost | kReplaceable);
}

}  // namespace rl::ops::audio
