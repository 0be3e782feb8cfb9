#include "backends/cuda/kernel_library.h"

#include <memory>
#include <vector>

#include "backends/cuda/context.h"
#include "backends/cuda/disk_cache.h"
#include "base/error.h"
#include "base/large_stack.h"

namespace rl::cuda {
namespace {

constexpr const char* kOptions[] = {"--std=c++17", "--device-as-default-execution-space",
                                    "--fmad=false", "--modify-stack-limit=false"};

/// Machine code, or PTX for the driver to finish if the GPU is newer than NVRTC.
std::string compile(const Nvrtc& api, const std::string& source, int architecture) {
  const bool is_native = api.target == architecture;
  const std::string target =
      fmt::format("--gpu-architecture={}_{}", is_native ? "sm" : "compute", api.target);
  std::vector<const char*> options(std::begin(kOptions), std::end(kOptions));
  options.push_back(target.c_str());

  Handle program = nullptr;
  api.check(api.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr),
            "read a kernel");
  const std::unique_ptr<Handle, Status (*)(Handle*)> owner(&program, api.nvrtcDestroyProgram);
  const auto fetch = [&](auto get_size, auto get) {
    size_t size = 0;
    api.check(get_size(program, &size), "give its output");
    std::string bytes(size, '\0');
    api.check(get(program, bytes.data()), "give its output");
    return bytes;
  };
  const Status status = api.nvrtcCompileProgram(program, int(options.size()), options.data());
  RL_CHECK(status == 0, "NVRTC cannot compile a kernel: {}\n{}", api.nvrtcGetErrorString(status),
           fetch(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog).c_str());
  return is_native ? fetch(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                   : fetch(api.nvrtcGetPTXSize, api.nvrtcGetPTX);
}

}  // namespace

KernelLibrary::KernelLibrary(Handle context, int device, Allocator& allocator)
    : context_(context), allocator_(allocator) {
  const Driver& api = driver();
  architecture_ = api.architecture_of(device);
  char name[256] = {};
  api.check(api.cuDeviceGetName(name, sizeof(name) - 1, device), "name a GPU");
  target_ = fmt::format("{}, sm_{}, driver {}", name, architecture_, api.version);
  for (const char* option : kOptions) target_ += fmt::format(" {}", option);
}

Handle KernelLibrary::function_for(const KernelSpec& spec) {
  spec.write_key(key_);
  Handle& function = functions_[key_];
  // The compilers recurse deeply, and hosts call from small stacks.
  if (function == nullptr) run_on_large_stack([&] { function = load(spec); });
  return function;
}

Handle KernelLibrary::load(const KernelSpec& spec) {
  const Driver& api = driver();
  const ContextScope scope(context_);
  const std::string source = spec.source();
  const std::string key = fmt::format("{}\n{}", target_, source);
  Handle module = nullptr;
  std::optional<std::string> image = disk_cache::find(key);
  const auto load_image = [&] { return api.cuModuleLoadData(&module, image->c_str()); };
  if (!image || allocator_.with_room(load_image) != 0) {
    if (!compiler_) compiler_ = load_nvrtc(architecture_);
    image = compile(*compiler_, source, architecture_);
    api.check(allocator_.with_room(load_image), "load a kernel");
    disk_cache::keep(key, *image);
  }
  Handle function = nullptr;
  api.check(api.cuModuleGetFunction(&function, module, spec.entry_name().c_str()), "find a kernel");
  return function;
}

}  // namespace rl::cuda
