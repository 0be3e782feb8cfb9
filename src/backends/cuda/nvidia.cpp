#include "backends/cuda/nvidia.h"

#include <algorithm>
#include <string>
#include <variant>
#include <vector>

#include "backends/cuda/library.h"
#include "base/error.h"
#include "base/large_stack.h"
#include "base/platform/platform.h"

namespace rl::cuda {
namespace {

constexpr int kOldestRelease = 12;
/// Later releases have no code for GPUs before this one.
constexpr int kTuring = 75;

constexpr LibraryName kNvrtc{.title = "NVRTC",
                             .stem = "nvrtc",
                             .package = "cuda_nvrtc",
                             .parts = "libnvrtc-builtins.so.{}.*"};
constexpr LibraryName kCublas{.title = "cuBLAS", .stem = "cublas", .package = "cublas"};
constexpr LibraryName kCublasLt{
    .title = "the cuBLAS that cuDNN needs", .stem = "cublasLt", .package = "cublas"};
constexpr LibraryName kCudnn{.title = "cuDNN",
                             .stem = "cudnn",
                             .package = "cudnn",
                             .version = 9,
                             .parts = "libcudnn_*.so.{}"};

bool forked = false;

#define RL_BIND(symbol, ...) library.bind(table.symbol, #symbol);

Driver start_driver() {
  const Library library("the NVIDIA driver", "libcuda.so.1");
  Driver table;
  library.bind(table.cuDriverGetVersion, "cuDriverGetVersion");
  RL_CHECK(table.cuDriverGetVersion(&table.version) != cu::kStubLibrary,
           "libcuda.so.1 is the toolkit's stub, which is only for linking, and not the NVIDIA "
           "driver. Take its folder off LD_LIBRARY_PATH, or install the driver");
  RL_CHECK(table.version >= kOldestRelease * 1000,
           "the NVIDIA driver (libcuda.so.1) is too old: it is for CUDA {}.{}, and {}.0 is needed",
           table.version / 1000, table.version % 1000 / 10, kOldestRelease);
  RL_DRIVER_FUNCTIONS(RL_BIND)
  run_on_large_stack([&] { table.check(table.cuInit(0), "start the driver"); });
  table.check(table.cuDeviceGetCount(&table.device_count), "count the GPUs");
  platform::on_fork(nullptr, nullptr, [] { forked = true; });
  return table;
}

}  // namespace

bool is_forked() { return forked; }

const Driver& driver() {
  // A failure is kept too, since programs ask again and again whether there is a GPU.
  static const auto* const outcome = []() -> std::variant<Driver, Error>* {
    try {
      return new std::variant<Driver, Error>(start_driver());
    } catch (const Error& error) {
      return new std::variant<Driver, Error>(error);
    }
  }();
  if (const Error* error = std::get_if<Error>(outcome)) throw *error;
  return std::get<Driver>(*outcome);
}

Releases usable_releases() {
  const Driver& api = driver();
  for (int index = 0; index < api.device_count; ++index) {
    int device = 0;
    api.check(api.cuDeviceGet(&device, index), "find a GPU");
    if (const int architecture = api.architecture_of(device); architecture < kTuring) {
      return {kOldestRelease, kOldestRelease,
              fmt::format("cuda:{} has compute capability {}.{}", index, architecture / 10,
                          architecture % 10)};
    }
  }
  return {api.version / 1000, kOldestRelease, "the driver runs no later one"};
}

Nvrtc load_nvrtc(int architecture) {
  Nvrtc table;
  const Library chosen(kNvrtc, usable_releases(), [&](const Library& library) {
    RL_NVRTC_FUNCTIONS(RL_BIND)
    int count = 0;
    table.check(table.nvrtcGetNumSupportedArchs(&count), "list its targets");
    std::vector<int> known(count);
    table.check(table.nvrtcGetSupportedArchs(known.data()), "list its targets");
    std::erase_if(known, [&](int each) { return each > architecture; });
    RL_CHECK(!known.empty(), "{} does not compile for compute capability {}.{}", library.file(),
             architecture / 10, architecture % 10);
    table.target = *std::max_element(known.begin(), known.end());
  });
  return table;
}

const Cublas& cublas() {
  static const Cublas loaded = [] {
    const Library library(kCublas, usable_releases());
    Cublas table;
    RL_CUBLAS_FUNCTIONS(RL_BIND)
    return table;
  }();
  return loaded;
}

const Cudnn& cudnn() {
  static const Cudnn loaded = [] {
    const Releases releases = usable_releases();
    const Library library(kCudnn, releases);
    Cudnn table;
    RL_CUDNN_FUNCTIONS(RL_BIND)
    const auto release = static_cast<int>(table.cudnnGetCudartVersion() / 1000);
    RL_CHECK(release <= releases.newest,
             "cuDNN ({}) is built for CUDA {}, and must be for {} since {}", library.file(),
             release, releases.newest, releases.limit);
    // It would open this by its bare name, and end the process if it could not.
    const Library blas(kCublasLt, {release, release, "cuDNN is built for that"});
    return table;
  }();
  return loaded;
}

#undef RL_BIND

bool load_if_present(std::string_view name, int lag, std::initializer_list<Binding> bindings) {
  try {
    const Library library({.title = name, .stem = name, .package = name, .lag = lag},
                          usable_releases());
    for (const Binding& binding : bindings) library.bind(*binding.function, binding.symbol);
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Driver::check(Status status, std::string_view action) const {
  if (status == 0) return;
  const char* text = nullptr;
  cuGetErrorString(status, &text);
  fail("CUDA cannot {}: {} (error {})", action, text != nullptr ? text : "no reason given", status);
}

int Driver::architecture_of(int device) const {
  const auto attribute = [&](int which) {
    int value = 0;
    check(cuDeviceGetAttribute(&value, which, device), "describe a GPU");
    return value;
  };
  return 10 * attribute(cu::kComputeCapabilityMajor) + attribute(cu::kComputeCapabilityMinor);
}

void Nvrtc::check(Status status, std::string_view action) const {
  RL_CHECK(status == 0, "NVRTC cannot {}: {}", action, nvrtcGetErrorString(status));
}

void Cublas::check(Status status, std::string_view action) const {
  RL_CHECK(status == 0, "cuBLAS cannot {}: {}", action, cublasGetStatusString(status));
}

void Cudnn::check(Status status, std::string_view action) const {
  RL_CHECK(status == 0, "cuDNN cannot {}: {}", action, cudnnGetErrorString(status));
}

}  // namespace rl::cuda
