#include "base/error.h"
#include "base/platform/platform.h"

// One thread, so that a page needs no shared memory, and none of the headers that go with it.
namespace rl::platform {

// The linker is told to make the only stack a large one.
void switch_to_large_stack(FunctionRef<void()> work) { work(); }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
bool start_worker(std::function<void()>) { return false; }

int online_cores() { return 1; }

int allowed_cores(bool) { return 1; }

int64_t data_cache_bytes() { return 0; }

bool has_arm_byte_dots() { return false; }

void* load_library(const std::string&) { fail("WebAssembly loads no shared libraries"); }

std::vector<std::string> libraries_needed_by(const std::string&) { return {}; }

bool libraries_bind_here(const char*, const char*) { return true; }

// Emscripten's isatty says so of a pipe too.
bool errors_go_to_terminal() { return false; }

}  // namespace rl::platform
