#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <unordered_map>

#include "backends/cuda/nvidia.h"
#include "base/span.h"

namespace rl::cuda {

/// The work of one GPU, in order. Commands gather in batches, and a batch that is the same as
/// earlier ones, byte for byte, is replayed as a CUDA graph. The bytes hold every address, size and
/// constant, so a replay does what the commands would, whatever control flow led to them.
class Stream {
 public:
  explicit Stream(Handle context);

  Handle handle() const { return handle_; }

  /// `command.issue(stream, extra)` will be called later, if no graph stands in for it. It may only
  /// put work on the stream, and that work must depend on nothing but those bytes.
  template <typename Command>
  void add(const Command& command, Ints extra = {}) {
    static_assert(std::has_unique_object_representations_v<Command>, "padding would differ");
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
  /// To be called before memory goes back to the driver, since graphs refer to it.
  void forget_graphs();

 private:
  using Issue = void (*)(const char* command, Handle stream, Ints extra);

  struct Header {
    Issue issue;
    size_t command_bytes;
    size_t extra_words;
  };

  struct Batch {
    Handle graph = nullptr;
    int64_t runs = 0;
    bool is_recent = true;
  };

  void add(const Header& header, const void* command, Ints extra);
  void issue_pending() const;
  void synchronize() const;
  /// Null if it cannot be done.
  Handle capture_pending() const;
  Batch& remember_pending();
  /// Once work has been lost, nothing that follows it can be trusted.
  template <typename Step>
  void unless_broken(const Step& step);

  Handle context_;
  Handle handle_ = nullptr;
  std::string pending_;
  int pending_count_ = 0;
  bool is_busy_ = false;
  bool uses_graphs_;
  std::unordered_map<std::string, Batch> batches_;
  std::optional<std::string> failure_;
};

}  // namespace rl::cuda
