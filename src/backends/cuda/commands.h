#pragma once

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "backends/cuda/nvidia.h"
#include "base/function_ref.h"
#include "base/span.h"

namespace rl::cuda {

/// The run of a kernel, whose one parameter is the command's extra words.
struct KernelCommand {
  void issue(Handle stream, Ints arguments) const;

  Handle function;
  unsigned blocks;
  unsigned threads;
};

/// Work for a GPU, in order, as bytes that hold every address, size and constant.
class Commands {
 public:
  /// `command.issue(stream, extra)` may be called later, any number of times. It may only put work
  /// on the stream, and that work must depend on nothing but those bytes.
  template <typename Command>
  void add(const Command& command, Ints extra) {
    static_assert(std::is_trivially_copyable_v<Command>);
    const Issue issue = [](const char* bytes, Handle stream, Ints words) {
      Command copy;
      std::memcpy(&copy, bytes, sizeof(Command));
      copy.issue(stream, words);
    };
    append({issue, sizeof(Command), extra.size(), std::is_same_v<Command, KernelCommand>}, &command,
           extra);
  }

  int count() const { return count_; }
  void clear();
  void issue(Handle stream) const;

  /// Cut wherever kernels and other commands meet.
  std::vector<Commands> runs() const;
  /// An executable graph that is built node by node. Null unless they are all kernels.
  Handle build_graph() const;
  /// One of any commands, or null if it cannot be had. While it is made, no thread of the process
  /// can wait for the device.
  Handle capture_graph(Handle stream) const;

 private:
  using Issue = void (*)(const char* command, Handle stream, Ints extra);

  struct Header {
    Issue issue;
    size_t command_bytes;
    size_t extra_words;
    bool is_kernel;
  };

  void append(const Header& header, const void* command, Ints extra);
  void for_each(FunctionRef<void(const Header&, const char* command, Ints extra)> visit) const;

  std::string bytes_;
  int count_ = 0;
};

}  // namespace rl::cuda
