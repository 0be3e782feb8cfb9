#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

namespace rl::platform {
namespace {

/// It is never unloaded from then on.
HMODULE pin_module_at(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     static_cast<const wchar_t*>(address), &module);
  return module;
}

/// Workers never end, and each thread's caches are emptied by this code when it does. So a plug-in
/// that holds rushlight must outlast its host's FreeLibrary.
const HMODULE own_module = pin_module_at(&own_module);

}  // namespace

void* load_library(const std::string& path) {
  const std::wstring file = native_path(path);
  // What it links is looked for beside it.
  const HMODULE library = LoadLibraryExW(file.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  if (library == nullptr) fail_with_code();
  return pin_module_at(library);
}

std::vector<std::string> libraries_needed_by(const std::string&) { return {}; }

bool libraries_bind_here(const char* name, const char*) {
  return GetModuleHandleA(name) == own_module;
}

}  // namespace rl::platform
