#include "backends/cuda/stream.h"

#include <cstdlib>
#include <utility>

#include "backends/cuda/context.h"
#include "base/deadline.h"
#include "base/error.h"
#include "base/small_vector.h"

namespace rl::cuda {
namespace {

/// The GPU works on one batch while the host gathers the next.
constexpr int kBatchCommands = 48;
/// An idle GPU should not wait for so many.
constexpr int kFirstBatchCommands = 24;
/// A graph costs many launches to make, so a batch must first show that it recurs.
constexpr int64_t kCapturedRun = 3;
constexpr size_t kMostBatches = 1024;

bool graphs_are_allowed() {
  const char* setting = std::getenv("RUSHLIGHT_CUDA_GRAPHS");
  return setting == nullptr || std::string_view(setting) != "0";
}

}  // namespace

Stream::Stream(Handle context) : context_(context), uses_graphs_(graphs_are_allowed()) {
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
  if (++pending_count_ >= (is_busy_ ? kBatchCommands : kFirstBatchCommands)) submit();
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

Stream::Batch& Stream::remember_pending() {
  auto found = batches_.find(pending_);
  if (found != batches_.end()) {
    found->second.is_recent = true;
    return found->second;
  }
  // Those that have not run since the last sweep make room.
  while (batches_.size() >= kMostBatches) {
    for (found = batches_.begin(); found != batches_.end();) {
      Batch& batch = found->second;
      const bool stays = std::exchange(batch.is_recent, false) && batch.runs > 1;
      if (!stays && batch.graph != nullptr) driver().cuGraphExecDestroy(batch.graph);
      found = stays ? std::next(found) : batches_.erase(found);
    }
  }
  return batches_[pending_];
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

void Stream::submit() {
  if (pending_count_ == 0) return;
  unless_broken([&] {
    // The time limit is checked on the host, which must then not run far ahead.
    if (std::exchange(is_busy_, true) && Deadline::has_time_limit()) synchronize();
    if (pending_count_ == 1 || !uses_graphs_) return issue_pending();
    Batch& batch = remember_pending();
    if (++batch.runs == kCapturedRun) batch.graph = capture_pending();
    if (batch.graph == nullptr) return issue_pending();
    driver().check(driver().cuGraphLaunch(batch.graph, handle_), "launch a graph");
  });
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

void Stream::forget_graphs() {
  const ContextScope scope(context_);
  for (const auto& [commands, batch] : batches_) {
    if (batch.graph != nullptr) driver().cuGraphExecDestroy(batch.graph);
  }
  batches_.clear();
}

}  // namespace rl::cuda
