#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "machine.h"

// Starting the driver, devices and contexts.
namespace stand_in {
namespace {

constexpr Status kNoDevice = 100;
constexpr Status kInvalidDevice = 101;
constexpr Status kUnsupported = 801;

std::recursive_mutex machine_mutex;
pid_t started_in = 0;
thread_local std::vector<Gpu*> context_stack;

std::vector<Gpu>& gpus() {
  static auto* const all = new std::vector<Gpu>(setting("DEVICES", 2));
  return *all;
}

/// Not the ordinal, which a real driver's handle only happens to be.
constexpr int kFirstHandle = 1000;

}  // namespace

void require(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "CUDA stand-in: %s\n", rule);
  std::abort();
}

long long setting(const char* name, long long otherwise) {
  const char* text = std::getenv(("CUDA_STAND_IN_" + std::string(name)).c_str());
  return text != nullptr ? std::atoll(text) : otherwise;
}

void log_event(const char* event) {
  if (const char* path = std::getenv("CUDA_STAND_IN_LOG")) {
    std::ofstream(path, std::ios::app) << event << '\n';
  }
}

std::unique_lock<std::recursive_mutex> enter() {
  require(started_in == getpid(), "the driver was not started in this process");
  return std::unique_lock(machine_mutex);
}

Gpu& current_gpu() {
  require(!context_stack.empty(), "no context is current on this thread");
  return *context_stack.back();
}

extern "C" {

Status cuInit(unsigned flags) {
  require(flags == 0, "cuInit takes no flags");
  log_event("start");
  started_in = getpid();
  return gpus().empty() ? kNoDevice : 0;
}

Status cuDriverGetVersion(int* version) {
  *version = static_cast<int>(setting("VERSION", 13000));
  return setting("IS_STUB", 0) != 0 ? cu::kStubLibrary : 0;
}

// The real NVRTC asks for the driver's private functions, and does without them.
[[gnu::visibility("default")]] Status cuGetExportTable(const void**, const void*) {
  return kUnsupported;
}

Status cuGetErrorString(Status status, const char** text) {
  *text = status == kNoDevice ? "there is no device" : "the stand-in refuses";
  return 0;
}

Status cuDeviceGetCount(int* count) {
  const auto lock = enter();
  *count = static_cast<int>(gpus().size());
  return 0;
}

Status cuDeviceGet(int* device, int ordinal) {
  const auto lock = enter();
  *device = kFirstHandle + ordinal;
  return static_cast<size_t>(ordinal) < gpus().size() ? 0 : kInvalidDevice;
}

Status cuDeviceGetName(char* name, int room, int device) {
  require(device >= kFirstHandle, "a device must come from cuDeviceGet");
  std::snprintf(name, room, "stand-in %s", STAND_IN_BUILD);
  return 0;
}

Status cuDeviceGetAttribute(int* value, int attribute, int device) {
  require(device >= kFirstHandle, "a device must come from cuDeviceGet");
  require(attribute == cu::kComputeCapabilityMajor || attribute == cu::kComputeCapabilityMinor,
          "this attribute is not modelled");
  const auto capability = static_cast<int>(setting("CAPABILITY", 90));
  *value = attribute == cu::kComputeCapabilityMajor ? capability / 10 : capability % 10;
  return 0;
}

Status cuDevicePrimaryCtxRetain(Handle* context, int device) {
  const auto lock = enter();
  *context = &gpus().at(device - kFirstHandle);
  return 0;
}

Status cuCtxPushCurrent_v2(Handle context) {
  const auto lock = enter();
  context_stack.push_back(static_cast<Gpu*>(context));
  return 0;
}

Status cuCtxPopCurrent_v2(Handle* context) {
  *context = &current_gpu();
  context_stack.pop_back();
  return 0;
}

}  // extern "C"

}  // namespace stand_in
