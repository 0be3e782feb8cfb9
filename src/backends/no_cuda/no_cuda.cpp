#include "backends/cuda/cuda_backend.h"
#include "backends/cuda/host_streams.h"
#include "backends/cuda/library.h"
#include "base/error.h"

// Takes the place of the CUDA backend on systems other than Linux.
namespace rl::cuda {
namespace {

[[noreturn]] void refuse() { fail("rushlight has CUDA only on Linux"); }

}  // namespace

void install() {}
void add_package_folder(std::string_view) {}

std::optional<void*> named_stream(Device) { return std::nullopt; }
void name_stream(Device, std::optional<void*>) { refuse(); }
void* pooled_stream(Device) { refuse(); }
void wait_for_stream(Device, void*) { refuse(); }
bool is_idle(Device, void*) { refuse(); }
void wait_for_device(Device) { refuse(); }

void follow_writers(Device) { refuse(); }
void finish_reading(Device) noexcept {}
void note_host_use(const Storage&) {}
void share_with_stream(const Storage&, void*) { refuse(); }

void empty_caches() {}
uint64_t blocks_given_up() { return 0; }

}  // namespace rl::cuda
