#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "rushlight/operators.h"
#include "tensor/device.h"

namespace rushlight::detail {

/// The kernels of one of the host's operators. Calls read it without a lock.
class KernelTable {
 public:
  struct Choice {
    /// Null if the device has no kernel.
    const OperatorFunction* function;
    /// Whether the histories of its results are its own affair.
    bool gives_gradients;
  };

  /// It is made at the first use of the name, and lasts as long as the process.
  static KernelTable& of(const std::string& full_name);

  void set(KernelKind kind, OperatorFunction kernel);
  Choice choose(rl::DeviceType device) const;

 private:
  const OperatorFunction* find(KernelKind kind) const;

  std::array<std::atomic<const OperatorFunction*>, static_cast<size_t>(KernelKind::kComposed) + 1>
      kernels_{};
  /// With those that were replaced, which another thread may still be running.
  std::vector<std::unique_ptr<OperatorFunction>> owned_;
};

}  // namespace rushlight::detail
