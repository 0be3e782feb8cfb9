#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "machine.h"

// Streams, events, capture and graphs.
namespace stand_in {
namespace {

constexpr Status kInvalidHandle = 400;
constexpr Status kCaptureUnsupported = 900;
constexpr Status kCaptureInvalidated = 901;
constexpr int kCaptureGlobal = 0;

using Graph = std::shared_ptr<std::vector<Work>>;

struct Event {
  Gpu* gpu;
  std::optional<Position> recorded;
};

thread_local bool is_capturing = false;
thread_local int mode_of_thread = kCaptureGlobal;
int global_captures = 0;

Stream& new_stream(Gpu& gpu, bool is_blocking) {
  return *gpu.streams.emplace_back(new Stream{&gpu, is_blocking});
}

Stream& default_stream(std::map<Gpu*, Stream*>& streams) {
  Stream*& stream = streams[&current_gpu()];
  if (stream == nullptr) stream = &new_stream(current_gpu(), true);
  return *stream;
}

Stream& legacy_stream() {
  static auto* const streams = new std::map<Gpu*, Stream*>;
  return default_stream(*streams);
}

Stream& find_stream(Handle handle) {
  thread_local std::map<Gpu*, Stream*> own_streams;
  if (handle == nullptr || handle == cu::legacy_stream()) return legacy_stream();
  if (handle == cu::per_thread_stream()) return default_stream(own_streams);
  Stream& stream = *static_cast<Stream*>(handle);
  require(!stream.is_destroyed, "the stream has been destroyed");
  return stream;
}

Stream& stream_of(Handle handle) {
  Stream& stream = find_stream(handle);
  require(stream.gpu == &current_gpu(), "the stream belongs to another context");
  require(!stream.capture || is_capturing, "another thread is capturing this stream");
  return stream;
}

Position end_of(Stream& stream) { return {&stream, stream.done + stream.queue.size()}; }

/// The legacy stream and the blocking ones wait for each other.
Position push(Stream& stream, Work work, std::vector<Position> after = {}) {
  Stream& legacy = legacy_stream();
  if (&stream == &legacy) {
    for (Stream* other : stream.gpu->streams) {
      if (!other->is_blocking) continue;
      require(!other->capture, "the legacy stream was used while a blocking one is captured");
      after.push_back(end_of(*other));
    }
  } else if (stream.is_blocking) {
    after.push_back(end_of(legacy));
  }
  stream.queue.push_back({std::move(work), std::move(after)});
  return end_of(stream);
}

/// Runs only the work that must come before it.
void reach(Position position) {
  Stream& stream = *position.stream;
  if (stream.done >= position.count) return;
  const Access access(*stream.gpu);
  while (stream.done < position.count) {
    for (const Position earlier : stream.queue.front().after) reach(earlier);
    if (stream.queue.front().work) stream.queue.front().work();
    stream.queue.pop_front();
    ++stream.done;
  }
}

}  // namespace

void require_no_capture() {
  require(!is_capturing, "this call is illegal during a capture");
  require(global_captures == 0 || mode_of_thread != kCaptureGlobal,
          "this call spoils another thread's capture");
}

void enqueue(Handle handle, Work work) {
  Stream& stream = stream_of(handle);
  if (stream.capture) return stream.capture->push_back(std::move(work));
  push(stream, std::move(work));
}

extern "C" {

Status cuStreamCreate(Handle* stream, unsigned flags) {
  const auto lock = enter();
  *stream = &new_stream(current_gpu(), flags != cu::kStreamNonBlocking);
  return 0;
}

// Only hosts call it. The work that the stream has is still done.
[[gnu::visibility("default")]] Status cuStreamDestroy_v2(Handle handle) {
  const auto lock = enter();
  stream_of(handle).is_destroyed = true;
  return 0;
}

Status cuStreamSynchronize(Handle handle) {
  const auto lock = enter();
  require_no_capture();
  log_event("wait");
  reach(push(stream_of(handle), nullptr));
  return 0;
}

Status cuStreamQuery(Handle handle) {
  const auto lock = enter();
  return stream_of(handle).queue.empty() ? 0 : cu::kNotReady;
}

// The backend's stream is usually the first, and so overtakes all that it does not wait for.
Status cuCtxSynchronize() {
  const auto lock = enter();
  log_event("device");
  const std::vector<Stream*>& streams = current_gpu().streams;
  const auto captured = std::find_if(streams.begin(), streams.end(),
                                     [](const Stream* each) { return each->capture.has_value(); });
  if (captured != streams.end()) {
    (*captured)->is_capture_spoiled = true;
    return kCaptureUnsupported;
  }
  for (Stream* stream : streams) reach(end_of(*stream));
  return 0;
}

Status cuEventCreate(Handle* event, unsigned) {
  const auto lock = enter();
  *event = new Event{&current_gpu()};
  return 0;
}

Status cuEventRecord(Handle handle, Handle stream) {
  const auto lock = enter();
  Event& event = *static_cast<Event*>(handle);
  if (find_stream(stream).gpu != event.gpu) return kInvalidHandle;
  require(!stream_of(stream).capture, "events in a capture are not modelled");
  event.recorded = push(stream_of(stream), nullptr);
  return 0;
}

Status cuStreamWaitEvent(Handle stream, Handle handle, unsigned) {
  const auto lock = enter();
  const Event& event = *static_cast<Event*>(handle);
  require(!stream_of(stream).capture, "a capture cannot wait for an event outside it");
  if (event.recorded) push(stream_of(stream), nullptr, {*event.recorded});
  return 0;
}

Status cuThreadExchangeStreamCaptureMode(int* mode) {
  std::swap(*mode, mode_of_thread);
  return 0;
}

Status cuStreamIsCapturing(Handle handle, int* status) {
  const auto lock = enter();
  const Stream& stream = find_stream(handle);
  *status = stream.capture ? 1 : 0;
  const auto blocks = [](const Stream* each) { return each->is_blocking && each->capture; };
  const std::vector<Stream*>& all = stream.gpu->streams;
  return &stream == &legacy_stream() && std::any_of(all.begin(), all.end(), blocks)
             ? cu::kCaptureImplicit
             : 0;
}

Status cuStreamBeginCapture_v2(Handle handle, int mode) {
  const auto lock = enter();
  require_no_capture();
  log_event("capture");
  Stream& stream = stream_of(handle);
  stream.capture.emplace();
  stream.is_capture_global = mode == kCaptureGlobal;
  stream.is_capture_spoiled = setting("SPOILS_CAPTURES", 0) != 0;
  global_captures += stream.is_capture_global ? 1 : 0;
  is_capturing = true;
  return 0;
}

Status cuStreamEndCapture(Handle handle, Handle* graph) {
  const auto lock = enter();
  Stream& stream = stream_of(handle);
  require(stream.capture.has_value(), "the stream is not being captured");
  is_capturing = false;
  global_captures -= stream.is_capture_global ? 1 : 0;
  std::vector<Work> captured = *std::exchange(stream.capture, std::nullopt);
  *graph = nullptr;
  if (stream.is_capture_spoiled) return kCaptureInvalidated;
  *graph = new Graph(std::make_shared<std::vector<Work>>(std::move(captured)));
  return 0;
}

Status cuGraphCreate(Handle* graph, unsigned) {
  *graph = new Graph(std::make_shared<std::vector<Work>>());
  return 0;
}

// A node's handle is its number, from 1.
Status cuGraphAddKernelNode_v2(Handle* node, Handle graph, const Handle* dependencies, size_t count,
                               const cu::KernelNode* kernel) {
  const auto lock = enter();
  std::vector<Work>& nodes = **static_cast<Graph*>(graph);
  require(nodes.empty() ? count == 0
                        : count == 1 && std::bit_cast<size_t>(dependencies[0]) == nodes.size(),
          "a node that does not follow the last would race with it");
  nodes.push_back(kernel_work(*kernel));
  *node = std::bit_cast<Handle>(nodes.size());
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
