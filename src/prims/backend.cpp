#include "prims/backend.h"

namespace rl::prims {
namespace {

// One for each type of device that holds data.
Backend* backends[static_cast<size_t>(DeviceType::kMeta)] = {};

bool has_backend(DeviceType type) {
  return type < DeviceType::kMeta && backends[static_cast<size_t>(type)] != nullptr;
}

}  // namespace

void register_backend(DeviceType type, Backend& backend) {
  backends[static_cast<size_t>(type)] = &backend;
}

int device_count(DeviceType type) {
  return has_backend(type) ? backends[static_cast<size_t>(type)]->device_count() : 0;
}

Backend& backend_for(Device device) {
  RL_CHECK(has_backend(device.type), "device {} is not available: there is no {} backend",
           to_string(device), to_string(device.type));
  return *backends[static_cast<size_t>(device.type)];
}

void run(const Operation& operation, Backend& backend, Operands inputs, Span<Tensor> results) {
  if (const auto* bits = std::get_if<op::RandomBits>(&operation)) [[unlikely]] {
    return draw_into(results[0], bits->draw, backend);
  }
  // The CPU backend knows no other device, so a transfer is the work of the other side.
  const bool downloads =
      std::holds_alternative<op::Transfer>(operation) && results[0].device().is_cpu();
  (downloads ? backend_for(inputs[0]->device()) : backend).run(operation, inputs, results);
}

}  // namespace rl::prims
