#include "plan/lane_choice.h"

#include <algorithm>
#include <numeric>

#include "base/checked.h"
#include "plan/estimates.h"
#include "plan/planes.h"
#include "tensor/geometry.h"

namespace rl::plan {
namespace {

constexpr int64_t kLanesInVector = 16;
constexpr int64_t kFewestLaneRows = 2 * kLanesInVector;
/// In nanoseconds. Less would not repay the choosing.
constexpr double kLeastGain = 1000;

using Strides = SmallVector<Dims, 6>;

Strides strides_of(const Step& step) {
  Strides all;
  for (const View& view : step.views) all.push_back(Dims(view.strides()));
  return all;
}

bool reduces(const Step& step) {
  return step.as<op::Reduce>() != nullptr ||
         (step.as<op::Moments>() != nullptr && step.results().size() == 1);
}

const View& walked_by(const Step& step) { return reduces(step) ? step.views[0] : step.result(); }

/// Whether it has a kernel for any layout.
bool can_take_lanes(const Step& step, const Graph& graph) {
  // A longer sum must be taken in blocks, to keep its rounding error low.
  constexpr int64_t kLongestSum = 512;
  if (step.as<op::Matmul>() != nullptr) {
    const View& left = step.views[0];
    if (!is_floating(left.dtype) || item_size(left.dtype) < 4 || left.sizes().back() > kLongestSum)
      return false;
  } else if (step.as<op::Map>() == nullptr && !reduces(step)) {
    return false;
  }
  return step.views.size() <= 32 && walked_by(step).numel >= kFewestLaneRows &&
         std::all_of(step.views.begin(), step.views.end(), [&](const View& view) {
           const Buffer& buffer = graph.buffers[view.buffer];
           return buffer.device.is_cpu() && buffer.pitch == 0 && view.numel > 0 &&
                  view.encoding == nullptr && !is_complex(view.dtype);
         });
}

bool has_short_rows(const Step& step) {
  const auto is_short = [](Ints sizes) {
    while (!sizes.empty() && sizes.back() == 1) sizes = sizes.drop_back(1);
    return sizes.size() > 1 && sizes.back() < kLanesInVector;
  };
  if (step.as<op::Matmul>() == nullptr) return is_short(walked_by(step).sizes());
  return is_short(step.views[0].sizes()) || is_short(step.views[1].sizes());
}

/// Chooses for steps whose leading dimensions count so many rows.
class LaneChooser {
 public:
  struct Option {
    uint32_t position;
    double time;
  };

  LaneChooser(const Graph& graph, Span<Option> options, int64_t rows)
      : graph_(graph), facts_(graph.buffers.size()) {
    choice_.planes.resize(graph.buffers.size());
    for (const Step& step : graph.steps) {
      for (const View& view : step.views) {
        if (view.defined()) note_use(view);
      }
      for (const View& result : step.results()) {
        ++facts_[result.buffer].writes;
        writes_exposed_ |= graph.buffers[result.buffer].is_exposed;
      }
    }
    for (const Option& option : options) consider(option, rows);
  }

  LaneChoice run() {
    for (Candidate& candidate : candidates_) flip(candidate);
    for (size_t i = candidates_.size(); i-- > 0;) flip_if_better(candidates_[i]);
    for (Candidate& candidate : candidates_) flip_if_better(candidate);
    keep_groups_that_gain();
    return std::move(choice_);
  }

 private:
  struct Facts {
    int32_t uses = 0;
    int32_t writes = 0;
    int32_t uses_in_planes = 0;
    bool is_first_byte_used = false;
    bool is_last_byte_used = false;
  };
  struct Candidate {
    LaneChoice::Member member;
    double gain;
    bool is_chosen = false;
  };

  void note_use(const View& view) {
    Facts& facts = facts_[view.buffer];
    ++facts.uses;
    if (view.numel == 0) return;
    facts.is_first_byte_used |= view.offset == 0;
    facts.is_last_byte_used |=
        (view.offset + storage_extent(view.sizes(), view.strides())) * item_size(view.dtype) ==
        graph_.buffers[view.buffer].bytes;
  }

  bool can_be_copied_whole(uint32_t number) const {
    const Buffer& buffer = graph_.buffers[number];
    const Facts& facts = facts_[number];
    // A replay may be given the same slice of a smaller storage, or at another offset.
    return buffer.is_own() || (facts.is_first_byte_used && facts.is_last_byte_used &&
                               facts.writes == 0 && !(buffer.is_exposed && writes_exposed_));
  }

  /// Whether the view can be of planes that make the innermost of its first `dims` dimensions
  /// dense.
  bool finds_planes(const View& view, uint32_t dims) {
    while (dims > 0 && (view.size_list[dims - 1] == 1 || view.stride_list[dims - 1] == 0)) --dims;
    const int64_t width = dims > 0 ? view.stride_list[dims - 1] : 0;
    if (width <= 1 || !keeps_to_rows(view, width)) return false;
    LaneChoice::Planes& planes = choice_.planes[view.buffer];
    if (planes.width != 0) return planes.width == width && planes.dtype == view.dtype;
    const Buffer& buffer = graph_.buffers[view.buffer];
    const size_t row_bytes = width * item_size(view.dtype);
    if (!can_be_copied_whole(view.buffer) || buffer.bytes % row_bytes != 0) return false;
    const auto rows = static_cast<int64_t>(buffer.bytes / row_bytes);
    planes = {width, rows, view.dtype};
    return true;
  }

  /// The kernel of such a product wants each operand dense or broadcast along the lanes.
  static bool suits_product(const View& result, Span<Dims> strides, uint32_t dims) {
    if (dims >= result.rank) return false;
    const int64_t left = strides[0][dims - 1];
    const int64_t right = dims + 1 == result.rank ? 0 : strides[1][dims - 1];
    return std::max(left, right) == 1 && strides[2][dims - 1] == 1;
  }

  void consider(const Option& option, int64_t rows) {
    const Step& step = graph_.steps[option.position];
    const Ints sizes = walked_by(step).sizes();
    uint32_t dims = 0;
    int64_t count = 1;
    while (dims < sizes.size() && count < rows) count *= sizes[dims++];
    if (count != rows) return;
    const bool multiplies = step.as<op::Matmul>() != nullptr;
    Strides strides = strides_of(step);
    uint32_t views = 0;
    for (size_t i = 0; i < step.views.size(); ++i) {
      const View& view = step.views[i];
      // The rows of a right matrix are not those of the product.
      if (!finds_planes(view, multiplies && i == 1 ? std::min(dims, view.rank - 2U) : dims))
        continue;
      const LaneChoice::Planes& planes = choice_.planes[view.buffer];
      strides[i] = strides_in_planes(view, planes.width, planes.rows);
      views |= 1U << i;
    }
    if (views == 0 || (multiplies && !suits_product(step.result(), strides, dims))) return;
    candidates_.push_back({{option.position, views}, option.time - estimate(step, strides)});
  }

  template <typename Visit>
  void for_each_buffer(const Candidate& candidate, const Visit& visit) const {
    const Step& step = graph_.steps[candidate.member.position];
    for (uint32_t bits = candidate.member.views; bits != 0; bits &= bits - 1)
      visit(step.views[std::countr_zero(bits)].buffer);
  }

  /// What is written in one layout and used in the other is copied.
  double time_of_copies(uint32_t buffer) const {
    const Facts& facts = facts_[buffer];
    const int32_t others =
        facts.uses - facts.uses_in_planes + (graph_.buffers[buffer].is_temporary() ? 0 : 1);
    const LaneChoice::Planes& planes = choice_.planes[buffer];
    return std::min({facts.uses_in_planes, others, std::max(facts.writes, 1)}) *
           estimate_transposition(planes.rows, planes.width, planes.dtype);
  }

  /// Returns the time that this saves.
  double flip(Candidate& candidate) {
    const int32_t sign = (candidate.is_chosen = !candidate.is_chosen) ? 1 : -1;
    double saved = sign * candidate.gain;
    for_each_buffer(candidate, [&](uint32_t buffer) {
      saved += time_of_copies(buffer);
      facts_[buffer].uses_in_planes += sign;
      saved -= time_of_copies(buffer);
    });
    return saved;
  }

  void flip_if_better(Candidate& candidate) {
    const double saved = flip(candidate);
    if (saved < 0 || (saved == 0 && candidate.is_chosen)) flip(candidate);
  }

  /// A group is joined by its buffers, so that no step of it could leave alone.
  void keep_groups_that_gain() {
    PooledVector<uint32_t> leaders(facts_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](uint32_t buffer) {
      while (leaders[buffer] != buffer) buffer = leaders[buffer] = leaders[leaders[buffer]];
      return buffer;
    };
    const auto group_of = [&](const Candidate& candidate) {
      const LaneChoice::Member& member = candidate.member;
      return leader_of(graph_.steps[member.position].views[std::countr_zero(member.views)].buffer);
    };
    std::erase_if(candidates_, [](const Candidate& each) { return !each.is_chosen; });
    for (const Candidate& each : candidates_)
      for_each_buffer(each, [&](uint32_t buffer) { leaders[leader_of(buffer)] = group_of(each); });
    PooledVector<double> gains(facts_.size());
    for (const Candidate& each : candidates_) gains[group_of(each)] += each.gain;
    for (uint32_t buffer = 0; buffer < facts_.size(); ++buffer) {
      if (facts_[buffer].uses_in_planes > 0) gains[leader_of(buffer)] -= time_of_copies(buffer);
    }
    for (const Candidate& each : candidates_) {
      if (gains[group_of(each)] > 0) choice_.members.push_back(each.member);
    }
    for (const double gain : gains) choice_.gain += std::max(gain, 0.0);
  }

  const Graph& graph_;
  PooledVector<Facts> facts_;
  bool writes_exposed_ = false;
  PooledVector<Candidate> candidates_;
  LaneChoice choice_;
};

struct RowCount {
  int64_t rows;
  /// Of the steps with short rows that can be cut so.
  double time;
};

void note_row_counts(Ints sizes, double time, SmallVector<RowCount, 16>& counts) {
  constexpr size_t kMostCounts = 64;
  int64_t rows = 1;
  for (const int64_t size : sizes.drop_back(1)) {
    if (size == 1 || (rows *= size) < kFewestLaneRows) continue;
    auto* const known = std::find_if(counts.begin(), counts.end(),
                                     [&](const RowCount& each) { return each.rows == rows; });
    if (known != counts.end()) {
      known->time += time;
    } else if (counts.size() < kMostCounts) {
      counts.push_back({rows, time});
    }
  }
}

}  // namespace

LaneChoice choose_lanes(const Graph& graph) {
  constexpr size_t kMostTried = 4;
  SmallVector<RowCount, 16> counts;
  for (const Step& step : graph.steps) {
    if (can_take_lanes(step, graph) && has_short_rows(step))
      note_row_counts(walked_by(step).sizes(), estimate(step, strides_of(step)), counts);
  }
  std::sort(counts.begin(), counts.end(), [](const RowCount& a, const RowCount& b) {
    return a.time != b.time ? a.time > b.time : a.rows < b.rows;
  });
  LaneChoice best{.gain = kLeastGain};
  PooledVector<LaneChooser::Option> options;
  for (size_t i = 0; i < std::min(counts.size(), kMostTried) && counts[i].time > best.gain; ++i) {
    for (uint32_t position = 0; i == 0 && position < graph.steps.size(); ++position) {
      if (const Step& step = graph.steps[position]; can_take_lanes(step, graph))
        options.push_back({position, estimate(step, strides_of(step))});
    }
    LaneChoice choice = LaneChooser(graph, options, counts[i].rows).run();
    if (choice.gain > best.gain) best = std::move(choice);
  }
  return best;
}

}  // namespace rl::plan
