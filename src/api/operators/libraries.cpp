
#include <algorithm>
#include <map>
#include <mutex>

#include "api/operators/host_code.h"
#include "base/platform/platform.h"
#include "formats/file.h"
#include "rushlight/operators.h"

namespace rushlight {
namespace detail {
namespace {

constexpr std::string_view kRebuild =
    "Rebuild it against lib/rushlight/libtorch of this rushlight, as docs/libtorch.md says";

/// Where the library that this thread is loading leaves its first error.
constinit thread_local std::string* registration_failure = nullptr;

/// Before it is opened, which would bring all of libtorch in and register the operators there.
void check_built_for_this(const std::string& path) {
  // For its errors.
  const rl::formats::InputFile file(path);
  for (const std::string& name : rl::platform::libraries_needed_by(path)) {
    RL_CHECK(!name.starts_with("libtorch.") && !name.starts_with("libtorch_c") &&
                 !name.starts_with("libc10"),
             "it was built against PyTorch's own libtorch ({}). {}", name, kRebuild);
    RL_CHECK(!name.starts_with("librushlight.") || name == RUSHLIGHT_SONAME,
             "it was built against another release ({}). {}", name, kRebuild);
  }
}

void check_libraries_bind_here() {
  RL_CHECK(rl::platform::libraries_bind_here(RUSHLIGHT_SONAME, "rushlight_version"),
           "its operators would go to another copy of rushlight: this one is linked statically, or "
           "is not the first in the process");
}

void open_library(const std::string& path) {
  std::string failure;
  const rl::Override<std::string*> collecting(registration_failure, &failure);
  void* library = nullptr;
  try {
    library =
        in_host(rl::Activity::kBetweenSteps, [&] { return rl::platform::load_library(path); });
  } catch (const rl::Error& error) {
    const std::string_view cause = error.what();
    const bool wants_libtorch = std::ranges::any_of(
        std::array{"libtorch", "libc10", "_ZN3c10", "_ZNK3c10", "_ZN2at", "_ZNK2at", "_ZN5torch"},
        [&](const char* mark) { return cause.find(mark, path.size()) != cause.npos; });
    rl::fail("{}{}{}", cause, wants_libtorch ? ". " : "", wants_libtorch ? kRebuild : "");
  }
  // Its static objects are made only once, so a second try must fail from memory.
  static std::mutex mutex;
  static auto* const failures = new std::map<void*, std::string>;
  const std::lock_guard lock(mutex);
  if (!failure.empty()) failures->emplace(library, failure);
  RL_CHECK(!failures->contains(library), "{}", failures->at(library));
}

}  // namespace
}  // namespace detail

void load_library(const std::string& path) {
  detail::guarded([&] {
    rl::formats::with_file_context("load", path, [&] {
      detail::check_built_for_this(path);
      detail::check_libraries_bind_here();
      detail::open_library(path);
    });
  });
}

void register_on_load(const std::function<void()>& registers) {
  try {
    registers();
  } catch (const std::exception& error) {
    if (detail::registration_failure == nullptr) throw;
    if (detail::registration_failure->empty()) *detail::registration_failure = error.what();
  }
}

}  // namespace rushlight
