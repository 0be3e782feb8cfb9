#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backends/cuda/math_libraries.h"

// A machine with two GPUs, behind the functions that NVIDIA's libraries export. It is stricter than
// a real one, so that a mistake fails every time: see docs/cuda.md.
namespace stand_in {

namespace cu = rl::cuda::cu;
namespace blas = rl::cuda::blas;
namespace dnn = rl::cuda::dnn;
using rl::cuda::Address;
using rl::cuda::Handle;
using rl::cuda::Status;

#define RL_EXPORT(symbol, Result, ...) \
  extern "C" [[gnu::visibility("default")]] Result symbol(__VA_ARGS__);
RL_DRIVER_FUNCTIONS(RL_EXPORT)
RL_NVRTC_FUNCTIONS(RL_EXPORT)
RL_CUBLAS_FUNCTIONS(RL_EXPORT)
RL_CUDNN_FUNCTIONS(RL_EXPORT)
RL_CUFFT_FUNCTIONS(RL_EXPORT)
RL_CUSOLVER_FUNCTIONS(RL_EXPORT)
RL_TRIANGULAR_FUNCTIONS(RL_EXPORT)
#undef RL_EXPORT

using Work = std::function<void()>;

struct Stream;

/// A device and its primary context.
struct Gpu {
  /// The sizes of its allocations, by address.
  std::map<Address, size_t> blocks;
  size_t used_bytes = 0;
  std::vector<Stream*> streams;
  /// How many Access objects it has.
  int accesses = 0;
};

/// The point at which a stream has done so many tasks.
struct Position {
  Stream* stream;
  size_t count;
};

struct Stream {
  struct Task {
    Work work;
    std::vector<Position> after;
  };

  Gpu* gpu;
  /// Whether it and the legacy default stream wait for each other.
  bool is_blocking;
  /// A task runs only when the host waits for it, or for one that is ordered after it.
  std::deque<Task> queue = {};
  size_t done = 0;
  bool is_destroyed = false;
  std::optional<std::vector<Work>> capture = {};
  bool is_capture_global = false;
  bool is_capture_spoiled = false;
};

/// Ends the process, as a use that NVIDIA forbids may do anything on a real GPU.
void require(bool condition, const char* rule);
/// A number from the environment variable CUDA_STAND_IN_`name`.
long long setting(const char* name, long long otherwise);
/// Adds a line to the file that CUDA_STAND_IN_LOG names.
void log_event(const char* event);

/// Held by each call. Requires a started driver, in the process that started it.
std::unique_lock<std::recursive_mutex> enter();
/// Of the context that is current on this thread, which there must be.
Gpu& current_gpu();
/// For the calls that a thread may not make while it captures.
void require_no_capture();
/// `stream` must belong to the current context.
void enqueue(Handle stream, Work work);
/// Checks a launch, and copies its parameters.
Work kernel_work(const cu::KernelNode& launch);

/// Whether these bytes lie within one of the GPU's allocations.
bool holds(const Gpu& gpu, const void* first, size_t bytes);
bool is_pinned(const void* first, size_t bytes);
/// Whether a kernel on `gpu` would go astray if this word were a pointer.
bool points_elsewhere(const Gpu& gpu, Address word);

/// Makes a GPU's memory readable while the object lives. At all other times a touch is a crash.
class Access {
 public:
  explicit Access(Gpu& gpu);
  Access(const Access&) = delete;
  Access& operator=(const Access&) = delete;
  ~Access();

 private:
  Gpu& gpu_;
};

/// What the stand-in for NVRTC puts before a shared object, since the driver is given no size.
struct ImageHeader {
  char magic[16] = "stand-in kernel";
  size_t bytes = 0;
};

}  // namespace stand_in
