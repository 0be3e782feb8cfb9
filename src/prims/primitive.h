#pragma once

#include <span>
#include <string_view>

#include "tensor/tensor.h"

namespace rl::prims {

class Backend;
struct Derivative;
struct Operation;

/// Where the results of a primitive live.
struct Placement {
  /// The placement of a new tensor for which a program asks `device`, after retargeting. Throws if
  /// the machine has no such device.
  static Placement on(Device device);
  /// The placement that these tensors share. Undefined ones are skipped, and CPU tensors with no
  /// dimensions go with any device.
  static Placement of(Operands tensors);

  Tensor allocate(Ints sizes, Ints strides, DType dtype) const;
  Tensor allocate(Ints sizes, DType dtype) const;

  Device device;
  /// Null where results have no data.
  Backend* backend = nullptr;
};

/// Thrown where tensors on two devices meet.
class DeviceMismatch : public Error {
 public:
  DeviceMismatch(Device expected, Device found);

  Device expected;
  Device found;
};

/// Thrown where the values of a tensor without data are needed.
class MissingData : public Error {
 public:
  MissingData(std::string_view purpose, Device device);
};

/// The rules of one step that a backend can take. An object lives on the stack.
class Primitive {
 public:
  /// Its inputs are those of the primitive, less one that is written.
  virtual Operation operation() const = 0;
  /// The shape rule: checks the inputs and allocates the results.
  virtual void infer(Operands inputs, const Placement& placement, Tensor* results) const = 0;
  /// Called after `infer` and before the kernel, only if a gradient could be asked for. By default
  /// it is one that fails when a gradient reaches it.
  virtual Derivative derivative(Operands inputs, const Tensor& result) const;
  virtual Placement place(Operands inputs) const { return Placement::of(inputs); }
  /// Whether the first input is written, and is the result.
  virtual bool writes_first_input() const { return false; }
  /// False for a view.
  virtual bool reads_elements() const { return true; }

 protected:
  ~Primitive() = default;
};

/// The one road to a kernel: places the results, applies the shape rule, runs or records the kernel
/// if there is data, counts the write, and extends the tape.
void dispatch(const Primitive& primitive, Operands inputs, std::span<Tensor> results);

inline Tensor dispatch(const Primitive& primitive, Operands inputs) {
  Tensor result;
  dispatch(primitive, inputs, {&result, 1});
  return result;
}

/// Whether a gradient could be asked for through a result of these tensors.
bool needs_history(Operands tensors);

}  // namespace rl::prims
