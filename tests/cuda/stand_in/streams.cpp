#include <memory>
#include <utility>

#include "machine.h"

// Streams, capture and graphs.
namespace stand_in {
namespace {

constexpr Status kCaptureInvalidated = 901;

using Graph = std::shared_ptr<const std::vector<Work>>;

thread_local bool is_capturing = false;

Stream& stream_of(Handle handle) {
  require(handle != nullptr, "the default stream is the host's");
  Stream& stream = *static_cast<Stream*>(handle);
  require(stream.gpu == &current_gpu(), "the stream belongs to another context");
  require(!stream.capture || is_capturing, "another thread is capturing this stream");
  return stream;
}

}  // namespace

void require_no_capture() { require(!is_capturing, "this call is illegal during a capture"); }

void enqueue(Handle handle, Work work) {
  Stream& stream = stream_of(handle);
  (stream.capture ? *stream.capture : stream.queue).push_back(std::move(work));
}

extern "C" {

Status cuStreamCreate(Handle* stream, unsigned flags) {
  const auto lock = enter();
  require(flags == rl::cuda::cu::kStreamNonBlocking,
          "a blocking stream's capture would break the host's use of the default stream");
  *stream = new Stream{&current_gpu()};
  return 0;
}

Status cuStreamSynchronize(Handle handle) {
  const auto lock = enter();
  require_no_capture();
  log_event("wait");
  Stream& stream = stream_of(handle);
  const Access access(*stream.gpu);
  for (const Work& work : std::exchange(stream.queue, {})) work();
  return 0;
}

// No other code in the process has streams here.
Status cuCtxSynchronize() {
  const auto lock = enter();
  require_no_capture();
  current_gpu();
  return 0;
}

Status cuStreamBeginCapture_v2(Handle handle, int mode) {
  const auto lock = enter();
  require_no_capture();
  require(mode == rl::cuda::cu::kCaptureThreadLocal, "only thread-local capture is modelled");
  stream_of(handle).capture.emplace();
  is_capturing = true;
  return 0;
}

Status cuStreamEndCapture(Handle handle, Handle* graph) {
  const auto lock = enter();
  Stream& stream = stream_of(handle);
  require(stream.capture.has_value(), "the stream is not being captured");
  is_capturing = false;
  std::vector<Work> captured = *std::exchange(stream.capture, std::nullopt);
  if (setting("SPOILS_CAPTURES", 0) != 0) {
    *graph = nullptr;
    return kCaptureInvalidated;
  }
  *graph = new Graph(std::make_shared<std::vector<Work>>(std::move(captured)));
  return 0;
}

Status cuGraphInstantiateWithFlags(Handle* executable, Handle graph, unsigned long long) {
  const auto lock = enter();
  *executable = new Graph(*static_cast<Graph*>(graph));
  return 0;
}

Status cuGraphLaunch(Handle executable, Handle stream) {
  const auto lock = enter();
  log_event("replay");
  enqueue(stream, [graph = *static_cast<Graph*>(executable)] {
    for (const Work& work : *graph) work();
  });
  return 0;
}

Status cuGraphDestroy(Handle graph) {
  delete static_cast<Graph*>(graph);
  return 0;
}

Status cuGraphExecDestroy(Handle executable) { return cuGraphDestroy(executable); }

}  // extern "C"

}  // namespace stand_in
