#include "backends/cuda/nvidia.h"

#include <dlfcn.h>
#include <pthread.h>

#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "base/large_stack.h"

namespace rl::cuda {
namespace {

constexpr int kOldestRelease = 12;

bool forked = false;

/// A shared library that stays loaded.
class Library {
 public:
  /// Takes the first of `files` that the dynamic linker finds.
  Library(std::string_view title, const std::vector<std::string>& files) : title_(title) {
    std::string reasons;
    for (const std::string& file : files) {
      handle_ = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
      file_ = file;
      if (handle_ != nullptr) return;
      reasons += fmt::format("\n  {}", dlerror());
    }
    fail("cannot load {} ({}). Install it, or add its folder to LD_LIBRARY_PATH{}", title, files[0],
         reasons);
  }

  template <typename Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(dlsym(handle_, symbol));
    RL_CHECK(function != nullptr, "{} ({}) is too old: it lacks {}", title_, file_, symbol);
  }

 private:
  std::string_view title_;
  std::string file_;
  void* handle_ = nullptr;
};

#define RL_BIND(symbol, ...) library.bind(table.symbol, #symbol);

/// The toolkit's libraries, newest first. One from a later release than the driver's would not run.
std::vector<std::string> toolkit_files(std::string_view name, int lag = 0) {
  std::vector<std::string> files;
  for (int release = driver().version / 1000; release >= kOldestRelease; --release) {
    files.push_back(fmt::format("lib{}.so.{}", name, release - lag));
  }
  return files;
}

Driver start_driver() {
  const Library library("the NVIDIA driver", {"libcuda.so.1"});
  Driver table;
  library.bind(table.cuDriverGetVersion, "cuDriverGetVersion");
  table.cuDriverGetVersion(&table.version);
  RL_CHECK(table.version >= kOldestRelease * 1000,
           "the NVIDIA driver (libcuda.so.1) is too old: it is for CUDA {}.{}, and {}.0 is needed",
           table.version / 1000, table.version % 1000 / 10, kOldestRelease);
  RL_DRIVER_FUNCTIONS(RL_BIND)
  run_on_large_stack([&] { table.check(table.cuInit(0), "start the driver"); });
  table.check(table.cuDeviceGetCount(&table.device_count), "count the GPUs");
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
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

const Nvrtc& nvrtc() {
  static const Nvrtc loaded = [] {
    const Library library("NVRTC", toolkit_files("nvrtc"));
    Nvrtc table;
    RL_NVRTC_FUNCTIONS(RL_BIND)
    return table;
  }();
  return loaded;
}

const Cublas& cublas() {
  static const Cublas loaded = [] {
    const Library library("cuBLAS", toolkit_files("cublas"));
    Cublas table;
    RL_CUBLAS_FUNCTIONS(RL_BIND)
    return table;
  }();
  return loaded;
}

const Cudnn& cudnn() {
  static const Cudnn loaded = [] {
    const Library library("cuDNN", {"libcudnn.so.9"});
    Cudnn table;
    RL_CUDNN_FUNCTIONS(RL_BIND)
    // It loads its parts itself, and ends the process if it cannot.
    for (const char* part :
         {"graph", "ops", "cnn", "heuristic", "engines_precompiled", "engines_runtime_compiled"}) {
      const Library loaded_part("a part of cuDNN", {fmt::format("libcudnn_{}.so.9", part)});
    }
    const auto release = static_cast<int>(table.cudnnGetCudartVersion() / 1000);
    RL_CHECK(release <= driver().version / 1000,
             "cuDNN (libcudnn.so.9) is built for CUDA {}, for which the driver is too old",
             release);
    const Library blas("the cuBLAS that cuDNN needs", {fmt::format("libcublasLt.so.{}", release)});
    return table;
  }();
  return loaded;
}

#undef RL_BIND

bool load_if_present(std::string_view name, int lag, std::initializer_list<Binding> bindings) {
  try {
    const Library library(name, toolkit_files(name, lag));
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
