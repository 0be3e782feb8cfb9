#include "backends/cuda/stream.h"

#include <utility>

#include "backends/cuda/context.h"
#include "base/deadline.h"
#include "base/error.h"
#include "base/override.h"

namespace rl::cuda {
namespace {

/// The GPU works on one batch while the host gathers the next.
constexpr int kBatchCommands = 48;
/// An idle GPU should not wait for so many.
constexpr int kFirstBatchCommands = 24;

}  // namespace

Stream::Stream(Handle context) : context_(context) {
  const ContextScope scope(context_);
  driver().check(driver().cuStreamCreate(&handle_, cu::kStreamNonBlocking), "create a stream");
  driver().check(driver().cuEventCreate(&event_, cu::kEventDisableTiming), "create an event");
}

void Stream::submit_if_full() {
  if (pending_.count() >= (is_busy_ ? kBatchCommands : kFirstBatchCommands) && !is_recording_)
    submit();
}

template <typename Step>
void Stream::unless_broken(const Step& step) {
  if (!failure_) {
    try {
      const ContextScope scope(context_);
      step();
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }
  pending_.clear();
  if (failure_) throw Error(*failure_);
}

void Stream::keep_pace() {
  if (std::exchange(is_busy_, true) && Deadline::has_time_limit()) synchronize();
}

void Stream::submit() {
  spoil_capture();
  if (pending_.count() == 0) return;
  unless_broken([&] {
    keep_pace();
    pending_.issue(handle_);
  });
}

void Stream::order(Handle earlier, Handle later) const {
  const Driver& api = driver();
  const ContextScope scope(context_);
  for (Handle stream : {earlier, later}) {
    if (stream == handle_) continue;
    int is_captured = 0;
    const Status status = api.cuStreamIsCapturing(stream, &is_captured);
    RL_CHECK(
        status != cu::kCaptureImplicit,
        "the default stream cannot be used while the host captures a blocking stream as a CUDA "
        "graph: name another stream for this thread");
    api.check(status, "use the host's stream");
    RL_CHECK(
        is_captured == 0,
        "the host is capturing its stream as a CUDA graph, which cannot hold a call of rushlight");
  }
  // A wait is for the record that the event has now, so one event serves them all.
  api.check(api.cuEventRecord(event_, earlier), "use the host's stream, which must be on this GPU");
  api.check(api.cuStreamWaitEvent(later, event_, 0), "order two streams");
}

void Stream::wait_for_device() {
  submit();
  const ContextScope scope(context_);
  driver().check(driver().cuCtxSynchronize(), "wait for the host's work on a GPU");
}

Replay Stream::record(FunctionRef<void()> gather, bool captures) {
  submit();
  const Override recording(is_recording_, true);
  gather();
  Replay replay;
  if (!is_recording_) return replay;
  unless_broken([&] {
    keep_pace();
    for (Commands& run : captures ? std::vector{pending_} : pending_.runs()) {
      Handle graph = captures          ? run.capture_graph(handle_)
                     : run.count() > 1 ? run.build_graph()
                                       : nullptr;
      replay.parts.push_back({graph, graph != nullptr ? Commands() : std::move(run)});
    }
    issue(replay);
  });
  return replay;
}

void Stream::issue(const Replay& replay) const {
  for (const auto& [graph, commands] : replay.parts) {
    if (graph != nullptr) driver().check(driver().cuGraphLaunch(graph, handle_), "launch a graph");
    commands.issue(handle_);
  }
}

void Stream::launch(const Replay& replay) {
  submit();
  unless_broken([&] {
    keep_pace();
    issue(replay);
  });
}

void Stream::destroy(const Replay& replay) const noexcept {
  const Driver& api = driver();
  Handle left = nullptr;
  if (replay.parts.empty() || api.cuCtxPushCurrent_v2(context_) != 0) return;
  for (const Replay::Part& part : replay.parts) {
    if (part.graph != nullptr) api.cuGraphExecDestroy(part.graph);
  }
  api.cuCtxPopCurrent_v2(&left);
}

void Stream::open() {
  submit();
  is_busy_ = true;
}

void Stream::synchronize() const {
  driver().check(driver().cuStreamSynchronize(handle_), "finish its work");
}

void Stream::wait() {
  submit();
  if (!is_busy_) return;
  unless_broken([&] { synchronize(); });
  is_busy_ = false;
}

}  // namespace rl::cuda
