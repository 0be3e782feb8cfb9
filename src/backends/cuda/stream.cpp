#include "backends/cuda/stream.h"

#include <utility>

#include "backends/cuda/context.h"
#include "base/deadline.h"
#include "base/error.h"
#include "base/override.h"
#include "base/small_vector.h"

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
}

void Stream::add(const Header& header, const void* command, Ints extra) {
  // One reservation, so that a failed allocation leaves no half of a command.
  pending_.reserve(pending_.size() + sizeof(header) + header.command_bytes + 8 * extra.size());
  pending_.append(reinterpret_cast<const char*>(&header), sizeof(header));
  pending_.append(static_cast<const char*>(command), header.command_bytes);
  if (!extra.empty())
    pending_.append(reinterpret_cast<const char*>(extra.data()), 8 * extra.size());
  if (++pending_count_ >= (is_busy_ ? kBatchCommands : kFirstBatchCommands) && !is_capturing_)
    submit();
}

void Stream::issue_pending() const {
  SmallVector<int64_t, 128> extra;
  for (const char* next = pending_.data(); next != pending_.data() + pending_.size();) {
    Header header{};
    std::memcpy(&header, next, sizeof(header));
    const char* command = next + sizeof(header);
    extra.resize(header.extra_words);
    std::memcpy(extra.data(), command + header.command_bytes, 8 * extra.size());
    header.issue(command, handle_, extra);
    next = command + header.command_bytes + 8 * extra.size();
  }
}

Handle Stream::capture_pending() const {
  const Driver& api = driver();
  // In this mode the host's other threads may go on using CUDA, short of waiting for the device.
  if (api.cuStreamBeginCapture_v2(handle_, cu::kCaptureThreadLocal) != 0) return nullptr;
  bool is_whole = true;
  try {
    issue_pending();
  } catch (const std::exception&) {
    is_whole = false;
  }
  Handle graph = nullptr;
  is_whole &= api.cuStreamEndCapture(handle_, &graph) == 0;
  Handle executable = nullptr;
  is_whole = is_whole && api.cuGraphInstantiateWithFlags(&executable, graph, 0) == 0;
  if (graph != nullptr) api.cuGraphDestroy(graph);
  return is_whole ? executable : nullptr;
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
  pending_count_ = 0;
  if (failure_) throw Error(*failure_);
}

void Stream::keep_pace() {
  if (std::exchange(is_busy_, true) && Deadline::has_time_limit()) synchronize();
}

void Stream::submit() {
  spoil_capture();
  if (pending_count_ == 0) return;
  unless_broken([&] {
    keep_pace();
    issue_pending();
  });
}

Handle Stream::capture(FunctionRef<void()> gather) {
  submit();
  const Override capturing(is_capturing_, true);
  gather();
  Handle graph = nullptr;
  if (!is_capturing_) return graph;
  unless_broken([&] {
    keep_pace();
    graph = capture_pending();
    if (graph == nullptr) return issue_pending();
    driver().check(driver().cuGraphLaunch(graph, handle_), "launch a graph");
  });
  return graph;
}

void Stream::launch(Handle graph) {
  submit();
  unless_broken([&] {
    keep_pace();
    driver().check(driver().cuGraphLaunch(graph, handle_), "launch a graph");
  });
}

void Stream::destroy(Handle graph) const noexcept {
  const Driver& api = driver();
  Handle left = nullptr;
  if (api.cuCtxPushCurrent_v2(context_) != 0) return;
  api.cuGraphExecDestroy(graph);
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
