#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>

#include "backends/cuda/nvidia.h"
#include "base/function_ref.h"
#include "base/span.h"

namespace rl::cuda {

/// The work of one GPU, in order. Commands gather in batches, as bytes that hold every address,
/// size and constant, and a batch can be made a CUDA graph.
class Stream {
 public:
  explicit Stream(Handle context);

  Handle handle() const { return handle_; }

  /// `command.issue(stream, extra)` will be called later, if no graph stands in for it. It may only
  /// put work on the stream, and that work must depend on nothing but those bytes.
  template <typename Command>
  void add(const Command& command, Ints extra = {}) {
    static_assert(std::is_trivially_copyable_v<Command>);
    const Issue issue = [](const char* bytes, Handle stream, Ints words) {
      Command copy;
      std::memcpy(&copy, bytes, sizeof(Command));
      copy.issue(stream, words);
    };
    add({issue, sizeof(Command), extra.size()}, &command, extra);
  }

  /// Hands what has gathered to the GPU.
  void submit();
  /// The same, for a caller that will now put work on the stream itself.
  void open();
  /// Returns when it is all done.
  void wait();

  /// Gathers the commands that `gather` adds, and runs them as a new graph, which it returns. If
  /// they were submitted meanwhile or cannot be captured, they run as usual, and it returns null.
  Handle capture(FunctionRef<void()> gather);
  void launch(Handle graph);
  void destroy(Handle graph) const noexcept;
  /// Says that the commands being gathered need more of the host than their own bytes.
  void spoil_capture() { is_capturing_ = false; }

  /// A graph is good until this changes, as it does when memory goes back to the driver.
  uint64_t epoch() const { return epoch_; }
  void forget_graphs() { ++epoch_; }

 private:
  using Issue = void (*)(const char* command, Handle stream, Ints extra);

  struct Header {
    Issue issue;
    size_t command_bytes;
    size_t extra_words;
  };

  void add(const Header& header, const void* command, Ints extra);
  void issue_pending() const;
  void synchronize() const;
  /// Null if it cannot be done.
  Handle capture_pending() const;
  /// The time limit is checked on the host, which must then not run far ahead.
  void keep_pace();
  /// Once work has been lost, nothing that follows it can be trusted.
  template <typename Step>
  void unless_broken(const Step& step);

  Handle context_;
  Handle handle_ = nullptr;
  std::string pending_;
  int pending_count_ = 0;
  bool is_busy_ = false;
  bool is_capturing_ = false;
  uint64_t epoch_ = 0;
  std::optional<std::string> failure_;
};

}  // namespace rl::cuda
