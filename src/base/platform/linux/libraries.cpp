#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/platform/linux/linux.h"

namespace rl::platform {
namespace {

/// The command has an unwinder of its own, and errors pass between it and a library's. Each aborts
/// on the other's frames unless it has walked a stack before.
void wake_unwinders() {
  const auto stop = [](_Unwind_Context*, void*) { return _URC_END_OF_STACK; };
  _Unwind_Backtrace(stop, nullptr);
  void* const shared = open_library("libgcc_s.so.1");
  if (void* walk = shared != nullptr ? find_symbol(shared, "_Unwind_Backtrace") : nullptr) {
    reinterpret_cast<decltype(&_Unwind_Backtrace)>(walk)(stop, nullptr);
  }
}

}  // namespace

void* open_library(const std::string& name) { return dlopen(name.c_str(), RTLD_LAZY); }

void* loaded_library(const std::string& name) {
  return dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

std::string library_failure() { return dlerror(); }

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

std::string path_of_library(void* library) {
  const link_map* map = nullptr;
  RL_CHECK(dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0, "{}", dlerror());
  return map->l_name;
}

void* load_library(const std::string& path) {
  wake_unwinders();
  // Without a slash, the name would be looked for among the system's libraries.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_NODELETE);
  RL_CHECK(library != nullptr, "{}", dlerror());
  return library;
}

std::vector<std::string> libraries_needed_by(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const auto read = [&](auto& record, size_t start, size_t index) {
    file.seekg(static_cast<std::streamoff>(start + index * sizeof(record)));
    return file.read(reinterpret_cast<char*>(&record), sizeof(record)).good();
  };
  ElfW(Ehdr) header{};
  RL_CHECK(read(header, 0, 0) && std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0,
           "it is not a shared library");
  RL_CHECK(header.e_ident[EI_CLASS] == ELFCLASS64, "it is not a 64-bit library");
  ElfW(Shdr) dynamic{};
  for (size_t i = 0; i < header.e_shnum && dynamic.sh_type != SHT_DYNAMIC; ++i) {
    // The dynamic linker would map what is missing, and die of a signal.
    RL_CHECK(read(dynamic, header.e_shoff, i), "the file is truncated or damaged");
  }
  std::vector<std::string> names;
  ElfW(Shdr) strings{};
  if (dynamic.sh_type != SHT_DYNAMIC || !read(strings, header.e_shoff, dynamic.sh_link)) {
    return names;
  }
  ElfW(Dyn) entry{};
  for (size_t i = 0; read(entry, dynamic.sh_offset, i) && entry.d_tag != DT_NULL; ++i) {
    if (entry.d_tag != DT_NEEDED) continue;
    file.seekg(static_cast<std::streamoff>(strings.sh_offset + entry.d_un.d_val));
    std::getline(file, names.emplace_back(), '\0');
  }
  return names;
}

// The command and the Python module have the library's soname too, and export its functions, so the
// dynamic linker takes them for it.
bool libraries_bind_here(const char* name, const char* function) {
  const auto object_of = [](const void* address) {
    Dl_info found{};
    if (address != nullptr) dladdr(address, &found);
    return found.dli_fbase;
  };
  void* const named = loaded_library(name);
  const void* const by_name = named != nullptr ? object_of(dlsym(named, function)) : nullptr;
  const void* const global = object_of(dlsym(RTLD_DEFAULT, function));
  return by_name == object_of(reinterpret_cast<void*>(&wake_unwinders)) &&
         (global == nullptr || global == by_name);
}

}  // namespace rl::platform
