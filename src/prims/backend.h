#pragma once

#include "prims/operation.h"

namespace rl::prims {

/// The first element of each input of an operation, and then of each result. Null for an undefined
/// one.
using Addresses = std::byte* const*;

/// An operation on tensors of one geometry, with all its decisions made. Any thread may run it.
class Kernel {
 public:
  virtual void run(Addresses operands) const = 0;

  /// A bit for each constant input that it holds in a form of its own. Those need no address.
  uint64_t held_inputs = 0;

 protected:
  ~Kernel() = default;
};

/// Kernels of a plan that follow each other on one device, whose work the backend may keep whole.
class Sequence {
 public:
  /// Does what `run_kernels` would, which depends on nothing but these addresses.
  virtual void run(Span<uintptr_t> addresses, FunctionRef<void()> run_kernels) = 0;

 protected:
  ~Sequence() = default;
};

/// The kernels of one type of device.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Zero if the machine lacks what the backend needs.
  virtual int device_count() { return 1; }
  /// Throws, saying why, if the device cannot be used.
  virtual void start(Device) {}
  /// Waits for the work that this thread has begun, and throws an error that it met. Only for a
  /// backend that has named itself in pending_work().
  virtual void finish() {}

  virtual Ref<Storage> allocate(size_t bytes, Device device) = 0;

  /// The shape rule has checked the inputs and allocated the results, of which one has elements.
  virtual void run(const Operation& operation, Operands inputs, Span<Tensor> results) = 0;
  /// The first phase of `run`, or null if the operation has only one. It reads no elements but
  /// those of constants, and the kernel, which `region` holds, is good while they stay constant.
  virtual const Kernel* prepare(const Operation&, Operands /*inputs*/, Span<Tensor> /*results*/,
                                Region& /*region*/) {
    return nullptr;
  }

  /// One that `region` holds, or null if the backend has no use for it.
  virtual Sequence* make_sequence(Device, Region& /*region*/) { return nullptr; }

  /// A transfer to the CPU, whose result need not have its values before `complete_downloads`.
  virtual void start_download(const Tensor& source, const Tensor& result) {
    run(op::Transfer{}, {source}, {result});
  }
  virtual void complete_downloads() {}
  /// Draws from a counter-based generator, one counter each from `first` on. The CPU has the
  /// generator of prims/random.h instead.
  virtual void random_bits(Draw, uint64_t /*seed*/, uint64_t /*first*/, const Tensor& result) {
    fail("{} has no generator of its own", to_string(result.device()));
  }

  /// Whether it takes the operation of this name.
  virtual bool offers(Offer offer, DType dtype) const = 0;
  /// Whether convolutions are faster on images of these sizes if their channels are innermost.
  virtual bool prefers_channels_last(DType, Ints /*sizes*/) const { return true; }
  /// Null unless it takes the 8-bit operations.
  using RangeKernel = int8::Range (*)(const Tensor& input);
  virtual RangeKernel int8_range() const { return nullptr; }
};

void register_backend(DeviceType type, Backend& backend);

/// Asking for CUDA devices loads the driver, if there is one.
int device_count(DeviceType type);

/// Throws if there is none.
Backend& backend_for(Device device);

/// Runs an operation now. `backend` is that of the results.
void run(const Operation& operation, Backend& backend, Operands inputs, Span<Tensor> results);

/// An operation with its tensors.
struct Work {
  const Operation& operation;
  /// Null if the results have no data.
  Backend* backend;
  Operands inputs;
  Span<Tensor> results;
};

}  // namespace rl::prims
