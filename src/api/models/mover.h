#pragma once

#include <map>

#include "frontend/compilation_unit.h"
#include "values/rebuilder.h"

namespace rl::api {

/// Where a model's tensors, and those of its arguments, are put.
struct Destination {
  Device device;
  /// False if tensors only claim the device.
  bool keeps_data;
};

/// Moves and converts the tensors in values. Views of one storage stay so.
class Mover final : public Rebuilder {
 public:
  struct Changes {
    std::optional<Destination> destination = std::nullopt;
    /// For the floating-point tensors.
    std::optional<DType> float_dtype = std::nullopt;
    /// The same code, compiled again, whose classes the objects are to have.
    frontend::CompilationUnit* unit = nullptr;
    /// Whether gradients flow back to the tensors that were moved.
    bool keeps_history = false;
  };

  explicit Mover(const Changes& changes) : changes_(changes) {}

  /// Of the storages that have been moved.
  uint64_t bytes() const { return bytes_; }
  /// Whether any value that was moved held the Device `cpu`, or a list with CPU tensors of its own.
  bool met_the_cpu() const { return met_the_cpu_; }

 private:
  Tensor rebuild_tensor(const Tensor& tensor) override;
  void pass(const Value& value) override;
  TypePtr type_for(const TypePtr& type) override;
  Ref<Storage> move_storage(Ref<Storage> storage, DType from, DType to);

  Changes changes_;
  /// By the dtype that they were converted from, or the same for all that were not.
  std::map<std::pair<const Storage*, DType>, Ref<Storage>> storages_;
  std::unordered_map<const Type*, TypePtr> types_;
  uint64_t bytes_ = 0;
  bool met_the_cpu_ = false;
};

/// Whether `function`, or one that it calls, has the CPU baked in as a device constant.
bool names_the_cpu(const ir::Function& function);

}  // namespace rl::api
