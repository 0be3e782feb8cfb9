#include "base/checked.h"
#include "plan/lane_choice.h"
#include "plan/planes.h"
#include "plan/rewrites.h"

namespace rl::plan {
namespace {

/// Gives a buffer a twin in planes, and copies between the two where a step needs the one that is
/// out of date.
class PlaneWriter {
 public:
  PlaneWriter(Graph& graph, const LaneChoice& choice)
      : graph_(graph), choice_(choice), states_(graph.buffers.size()) {
    for (size_t i = 0; i < states_.size(); ++i) states_[i].planes_lag = !graph.buffers[i].is_own();
    for (const Step& step : graph.steps) {
      for (const View& result : step.results()) ++states_[result.buffer].writes_left;
    }
  }

  void run() {
    steps_.reserve(graph_.steps.size() + choice_.members.size());
    auto member = choice_.members.begin();
    for (uint32_t position = 0; position < graph_.steps.size(); ++position) {
      const bool is_member = member != choice_.members.end() && member->position == position;
      add(graph_.steps[position], is_member ? (member++)->views : 0);
    }
    graph_.steps = std::move(steps_);
  }

 private:
  struct State {
    uint32_t twin = kNone;
    int32_t writes_left = 0;
    bool rows_lag = false;
    bool planes_lag = false;
  };

  void add(Step& step, uint64_t in_planes_at) {
    const auto is_in_planes = [&](size_t i) { return i < 64 && (in_planes_at >> i & 1) != 0; };
    for (size_t i = 0; i < step.views.size(); ++i) {
      const View& view = step.views[i];
      if (!view.defined()) continue;
      const bool replaces = i >= step.input_count && step.as<op::Scatter>() == nullptr &&
                            covers(view, graph_.buffers[view.buffer].bytes);
      if (!replaces) bring_up_to_date(view.buffer, is_in_planes(i), step);
    }
    steps_.push_back(step);
    for (size_t i = 0; i < step.views.size(); ++i) {
      View& view = step.views[i];
      const uint32_t buffer = view.buffer;
      if (is_in_planes(i)) view = twin_of(view);
      if (i < step.input_count) continue;
      State& state = states_[buffer];
      state.rows_lag = is_in_planes(i);
      state.planes_lag = !is_in_planes(i);
      if (--state.writes_left == 0 && !graph_.buffers[buffer].is_temporary())
        bring_up_to_date(buffer, false, step);
    }
  }

  View twin_of(const View& view) {
    const LaneChoice::Planes& planes = choice_.planes[view.buffer];
    uint32_t& twin = states_[view.buffer].twin;
    if (twin == kNone) {
      twin = graph_.buffers.size();
      graph_.buffers.push_back({.bytes = planes.width * planes.rows * item_size(planes.dtype),
                                .role = Buffer::Role::kComputed,
                                .is_written = true,
                                .pitch = planes.rows});
    }
    View result = in_planes(view, planes.width, planes.rows, graph_.notes);
    result.buffer = twin;
    return result;
  }

  void bring_up_to_date(uint32_t buffer, bool of_planes, const Step& user) {
    State& state = states_[buffer];
    if (!std::exchange(of_planes ? state.planes_lag : state.rows_lag, false)) return;
    const LaneChoice::Planes& planes = choice_.planes[buffer];
    const int64_t* const numbers =
        graph_.notes.copy<int64_t>({planes.rows, planes.width, planes.width, 1}).data();
    const View rows{buffer, planes.dtype, 2, planes.rows * planes.width, 0, numbers, numbers + 2};
    const View twin = twin_of(rows);
    Step copy{op::Nothing{}, &prims::backend_for(kCpu), {}, 0, false, user.origin};
    copy.changes_layout = true;
    LoopBuilder loop;
    loop.finish(loop.input(of_planes ? rows : twin), of_planes ? twin : rows, copy, graph_.notes);
    steps_.push_back(copy);
  }

  Graph& graph_;
  const LaneChoice& choice_;
  PooledVector<State> states_;
  PooledVector<Step> steps_;
};

/// Each then starts a vector, and an odd count of vectors between them uses all the cache's sets.
void set_planes_apart(Graph& graph) {
  constexpr int64_t kVectorLanes = 16;
  const auto wider = [](int64_t pitch) {
    return (ceil_div(pitch, kVectorLanes) | 1) * kVectorLanes;
  };
  const auto for_each_view_of_planes = [&](const auto& visit) {
    for (Step& step : graph.steps) {
      for (View& view : step.views) {
        if (view.defined() && graph.buffers[view.buffer].pitch != 0)
          visit(view, graph.buffers[view.buffer]);
      }
    }
  };
  // A fused loop may read straight through several planes.
  for_each_view_of_planes([](const View& view, Buffer& buffer) {
    if (!keeps_to_rows(view, buffer.pitch)) buffer.pitch = 0;
  });
  for_each_view_of_planes([&](View& view, const Buffer& buffer) {
    view = with_pitch(view, buffer.pitch, wider(buffer.pitch), graph.notes);
  });
  for (Buffer& buffer : graph.buffers) {
    if (buffer.pitch == 0) continue;
    buffer.bytes = buffer.bytes / buffer.pitch * wider(buffer.pitch);
    buffer.pitch = wider(buffer.pitch);
  }
}

}  // namespace

void put_rows_in_lanes(Graph& graph) {
  // Each is for one count of rows, such as that of a graph's edges and that of its nodes.
  constexpr int kMostRounds = 3;
  int rounds = 0;
  for (; rounds < kMostRounds; ++rounds) {
    const LaneChoice choice = choose_lanes(graph);
    if (choice.members.empty()) break;
    PlaneWriter(graph, choice).run();
  }
  if (rounds == 0) return;
  // Copies that only reordered each row can now be left to the steps beside them.
  fuse_steps(graph);
  set_planes_apart(graph);
}

}  // namespace rl::plan
