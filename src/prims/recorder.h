#pragma once

#include "prims/call_state.h"

namespace rl::prims {

class Backend;
struct Work;

/// Takes the operations that a call dispatches, to run them later and together.
class Recorder {
 public:
  /// For a new tensor. Null if it is to get its memory at once.
  virtual Ref<Storage> promise(size_t bytes, Device device) = 0;
  /// False if the caller is to run it at once.
  virtual bool take(const Work& work) = 0;
  /// Gives the tensor its values, which the host is about to read.
  virtual void settle(const Tensor& tensor) = 0;
  /// Runs all that was taken, and takes no more for the rest of the operator.
  virtual void interrupt() = 0;
  /// Whether work that it took has failed, with an error that must not be absorbed.
  virtual bool has_failed() const = 0;
  /// An operator depends on where a tensor lies in its storage, or reaches outside the tensor.
  virtual void note_storage_use() = 0;

 protected:
  ~Recorder() = default;
};

inline void settle(const Tensor& tensor) {
  if (Recorder* recorder = call_state().recorder) recorder->settle(tensor);
}

inline void interrupt_recording() {
  if (Recorder* recorder = call_state().recorder) recorder->interrupt();
}

inline void note_storage_use() {
  if (Recorder* recorder = call_state().recorder) recorder->note_storage_use();
}

}  // namespace rl::prims
