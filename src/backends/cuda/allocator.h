#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "backends/cuda/stream.h"
#include "base/function_ref.h"

namespace rl::cuda {

/// Keeps the blocks that tensors give up. All work is on one stream, so a block may be handed out
/// again at once. The lowest free address of a size is always taken, so a call that repeats gets
/// the same addresses, and its graphs can be replayed.
class Allocator {
 public:
  Allocator(Handle context, Stream& stream, int device_index)
      : context_(context), stream_(stream), device_index_(device_index) {}

  /// Throws a LimitError if the GPU is full even without the kept blocks.
  Address take(size_t bytes);
  /// Later work waits for the block's readers. Only the whole device can be waited for in place of
  /// one that the host may have destroyed.
  void give_back(Address block, size_t bytes, FunctionRef<bool(Handle)> is_sure_to_exist) noexcept;
  /// Says that a stream of the host's may use a block. Does nothing for any other address.
  void note_reader(Address block, Handle stream);
  /// Gives the kept blocks back to the driver.
  void release_kept();
  /// Makes a call that may need memory of its own, and may recurse deeply. If it fails, the kept
  /// blocks go back to the driver and it is made once more.
  Status with_room(FunctionRef<Status()> call);
  /// The blocks that `work` takes and gives back are those that a graph will use in passing, so
  /// they are kept for graphs alone.
  void with_graph_scratch(FunctionRef<void()> work);

 private:
  struct SizeClass {
    /// Highest first. It has room for every block, so that giving one back cannot fail.
    std::vector<Address> kept;
    size_t blocks = 0;
  };
  using Classes = std::map<size_t, SizeClass>;

  Address take_from_driver(size_t bytes);
  void await_lost_readers();

  Handle context_;
  Stream& stream_;
  int device_index_;
  Classes classes_;
  Classes graph_classes_;
  /// Those of `graph_classes_` that are in use.
  std::vector<Address> graph_blocks_;
  /// Of every block, kept or not.
  std::unordered_map<Address, std::vector<Handle>> readers_;
  bool has_lost_readers_ = false;
  bool serves_graph_ = false;
  size_t used_bytes_ = 0;
  size_t peak_bytes_ = 0;
  size_t kept_bytes_ = 0;
};

}  // namespace rl::cuda
