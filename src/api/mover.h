#pragma once

#include <unordered_map>

#include "ir/graph.h"
#include "values/dict.h"

namespace rl::api {

/// Where a model's tensors, and those of its arguments, are put.
struct Destination {
  Device device;
  /// False if tensors only claim the device.
  bool keeps_data;
};

/// Copies values with their tensors moved. What was shared stays shared, down to the storage under
/// views. The values must stay alive as long as this does.
class Mover {
 public:
  explicit Mover(Destination destination) : destination_(destination) {}

  Value move(const Value& value);
  /// Of the storages that have been moved.
  uint64_t bytes() const { return bytes_; }
  /// Whether any value that was moved held the Device `cpu`.
  bool met_the_cpu() const { return met_the_cpu_; }

 private:
  Value move_nested(const Value& value, int depth);
  Values move_all(Span<Value> items, int depth);
  Tensor move_tensor(const Tensor& tensor);
  Ref<Storage> move_storage(const Ref<Storage>& storage);

  Destination destination_;
  std::unordered_map<const void*, Value> values_;
  std::unordered_map<const Storage*, Ref<Storage>> storages_;
  uint64_t bytes_ = 0;
  bool met_the_cpu_ = false;
};

/// Whether `function`, or one that it calls, has the CPU baked in as a device constant.
bool names_the_cpu(const ir::Function& function);

}  // namespace rl::api
