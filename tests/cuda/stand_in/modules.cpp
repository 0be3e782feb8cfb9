#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "execution.h"
#include "machine.h"

// Loading and launching kernels.
namespace stand_in {
namespace {

constexpr Status kInvalidImage = 200;
constexpr Status kNotFound = 500;
constexpr Status kLaunchFailed = 719;

/// A module has one kernel, and stands for it too.
struct Module {
  Gpu* gpu;
  void* library;
  Entry entry;
  size_t parameter_bytes;
};

}  // namespace

Work kernel_work(const cu::KernelNode& launch) {
  const Module& kernel = *static_cast<Module*>(launch.function);
  const unsigned blocks = launch.grid[0];
  const unsigned threads = launch.block[0];
  require(kernel.gpu == &current_gpu(), "the kernel was loaded in another context");
  require(blocks >= 1 && blocks <= INT32_MAX && threads >= 1 && threads <= 1024,
          "the grid or the block is out of bounds");
  require(launch.grid[1] == 1 && launch.grid[2] == 1 && launch.block[1] == 1 &&
              launch.block[2] == 1 && launch.shared_bytes == 0 && launch.extra == nullptr,
          "only launches in one dimension are modelled");
  require(kernel.parameter_bytes <= 4096, "a kernel's parameters may take 4096 bytes");
  std::vector<Address> words((kernel.parameter_bytes + 7) / 8);
  std::memcpy(words.data(), launch.parameters[0], kernel.parameter_bytes);
  require(std::none_of(words.begin(), words.end(),
                       [&](Address word) { return points_elsewhere(*kernel.gpu, word); }),
          "a kernel was given a pointer to memory that its GPU cannot reach");
  return [=, entry = kernel.entry] { run_grid(entry, words.data(), blocks, threads); };
}

extern "C" {

Status cuModuleLoadData(Handle* module, const void* image) {
  const auto lock = enter();
  require_no_capture();
  ImageHeader header;
  // The real NVRTC made it.
  if (std::strncmp(static_cast<const char*>(image), "\177ELF", 4) == 0) log_event("cubin");
  if (std::strcmp(header.magic, static_cast<const char*>(image)) != 0) return kInvalidImage;
  std::memcpy(&header, image, sizeof(header));
  std::string path = std::filesystem::temp_directory_path() / "stand-in-XXXXXX";
  const int file = mkstemp(path.data());
  const ssize_t written =
      write(file, static_cast<const char*>(image) + sizeof(header), header.bytes);
  close(file);
  void* library = written > 0 ? dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
  unlink(path.c_str());
  if (library == nullptr) require(false, dlerror());
  *module =
      new Module{&current_gpu(), library, reinterpret_cast<Entry>(dlsym(library, "stand_in_run")),
                 *static_cast<const size_t*>(dlsym(library, "stand_in_parameter_bytes"))};
  return 0;
}

Status cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  const auto lock = enter();
  *function = module;
  return dlsym(static_cast<Module*>(module)->library, name) != nullptr ? 0 : kNotFound;
}

Status cuLaunchKernel(Handle function, unsigned blocks, unsigned blocks_y, unsigned blocks_z,
                      unsigned threads, unsigned threads_y, unsigned threads_z,
                      unsigned shared_bytes, Handle stream, void** parameters, void** extra) {
  const auto lock = enter();
  if (setting("FAILS_LAUNCHES", 0) != 0) return kLaunchFailed;
  log_event("launch");
  enqueue(stream, kernel_work({function,
                               {blocks, blocks_y, blocks_z},
                               {threads, threads_y, threads_z},
                               shared_bytes,
                               parameters,
                               extra}));
  return 0;
}

}  // extern "C"

}  // namespace stand_in
