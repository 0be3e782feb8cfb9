#include <dlfcn.h>
#include <sys/sysctl.h>

#include "base/error.h"
#include "base/platform/platform.h"

namespace rl::platform {
namespace {

/// Zero if there is none. An int fills the low half, as both processors are little-endian.
int64_t system_number(const char* name) {
  int64_t number = 0;
  size_t bytes = sizeof number;
  return sysctlbyname(name, &number, &bytes, nullptr, 0) == 0 ? number : 0;
}

}  // namespace

// The efficiency cores would hold the others back.
int allowed_cores(bool) {
  static const int64_t fast = system_number("hw.perflevel0.logicalcpu");
  static const int all = online_cores();
  return fast > 0 ? static_cast<int>(fast) : all;
}

int64_t data_cache_bytes() { return system_number("hw.l1dcachesize"); }

bool has_arm_byte_dots() { return system_number("hw.optional.arm.FEAT_DotProd") != 0; }

void* load_library(const std::string& path) {
  // Without a slash, the name would be looked for among the system's libraries.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  RL_CHECK(library != nullptr, "{}", dlerror());
  return library;
}

std::vector<std::string> libraries_needed_by(const std::string&) { return {}; }

// Each symbol that a library needs names the library that has it.
bool libraries_bind_here(const char* name, const char*) {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&system_number), &own);
  void* const named = dlopen(fmt::format("@rpath/{}", name).c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return named != nullptr && named == dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

}  // namespace rl::platform
