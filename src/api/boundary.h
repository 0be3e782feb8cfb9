#pragma once

#include <new>

#include "base/activity.h"
#include "base/override.h"
#include "prims/call_state.h"
#include "prims/pending_work.h"
#include "rushlight/error.h"
#include "rushlight/model.h"
#include "values/cycles.h"
#include "values/value.h"

// Where the public types meet the internal ones.
namespace rushlight::detail {

struct Access {
  static_assert(sizeof(rl::Value) == sizeof(Value) && alignof(rl::Value) <= alignof(Value));

  static const rl::Value& unwrap(const Value& value) {
    return *std::launder(reinterpret_cast<const rl::Value*>(value.storage_));
  }
  static rl::Value& unwrap(Value& value) {
    return *std::launder(reinterpret_cast<rl::Value*>(value.storage_));
  }
  static Value wrap(rl::Value inner) {
    Value value;
    unwrap(value) = std::move(inner);
    return value;
  }

  static const rl::Tensor& unwrap(const Tensor& tensor) {
    const rl::Value& value = unwrap(tensor.value_);
    if (!value.is_tensor()) throw Error("the tensor has been moved from");
    return value.as_tensor();
  }
  static Tensor wrap_tensor(rl::Tensor tensor) { return Tensor(wrap(std::move(tensor))); }

  static rl::DType unwrap(DType dtype) { return rl::dtype_from_code(static_cast<int>(dtype)); }
  static rl::Device unwrap(Device device) { return std::bit_cast<rl::Device>(device.code_); }
  static Device wrap(rl::Device device) { return std::bit_cast<Device>(device); }
  static rl::prims::Precision unwrap(Precision precision) {
    return static_cast<rl::prims::Precision>(precision.code_);
  }

  static ModelState& unwrap(const Model& model) {
    if (!model.state_) throw Error("the model has been moved from");
    return *model.state_;
  }
  static const MethodState& unwrap(const Method& method) {
    if (!method.state_) throw Error("the method has been moved from");
    return *method.state_;
  }
  static Method wrap(std::shared_ptr<const MethodState> state) { return Method(std::move(state)); }
};

/// Registers the backends, once.
void initialize();

/// Throws the exception in flight again, as an Error of the API.
[[noreturn]] void rethrow_as_public();

/// The time that a thread spends in one function of the API.
class Visit {
 public:
  ~Visit() {
    if (running_.is_outermost()) rl::collect_cycles_if_due();
  }

 private:
  const rl::ActivityScope running_{rl::Activity::kRunning};
  /// The host may have been called back from a call that is being recorded.
  const rl::Override<rl::prims::Recorder*> unrecorded_{rl::prims::call_state().recorder, nullptr};
};

/// The host gets only the API's errors, and never a result that a GPU is still working on.
template <typename Work>
decltype(auto) guarded(const Work& work) {
  const Visit visit;
  try {
    return rl::prims::finished(work);
  } catch (const std::exception&) {
    rethrow_as_public();
  }
}

}  // namespace rushlight::detail
