#include "prims/backend.h"

namespace rl::prims {
namespace {

// One for each type of device that holds data.
Backend* backends[static_cast<size_t>(DeviceType::kMeta)] = {};

}  // namespace

void register_backend(DeviceType type, Backend& backend) {
  backends[static_cast<size_t>(type)] = &backend;
}

bool has_backend(DeviceType type) {
  return type < DeviceType::kMeta && backends[static_cast<size_t>(type)] != nullptr;
}

Backend& backend_for(Device device) {
  RL_CHECK(has_backend(device.type), "device {} is not available: there is no {} backend",
           to_string(device), device.is_cuda() ? "CUDA" : to_string(device.type));
  return *backends[static_cast<size_t>(device.type)];
}

}  // namespace rl::prims
