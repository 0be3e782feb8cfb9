#include <dlfcn.h>
#include <elf.h>
#include <unwind.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "api/operators/host_code.h"
#include "formats/file.h"
#include "rushlight/operators.h"

// An operator library needs librushlight.so by its soname. The command and the Python module have
// that soname too, and export the API, so the dynamic linker takes them for it.
namespace rushlight {
namespace detail {
namespace {

using rl::formats::InputFile;

constexpr std::string_view kRebuild =
    "Rebuild it against lib/rushlight/libtorch of this rushlight, as docs/libtorch.md says";

/// Where the library that this thread is loading leaves its first error.
constinit thread_local std::string* registration_failure = nullptr;

template <typename Record>
Record record_at(const InputFile& file, uint64_t start, uint64_t number = 0) {
  Record record;
  file.read_into(&record, start + number * sizeof(Record), sizeof(Record));
  return record;
}

/// The sonames in its dynamic section.
std::vector<std::string> libraries_needed_by(const InputFile& file) {
  RL_CHECK(file.size() >= sizeof(Elf64_Ehdr) && file.head(SELFMAG) == ELFMAG,
           "it is not a shared library");
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  RL_CHECK(header.e_ident[EI_CLASS] == ELFCLASS64, "it is not a 64-bit library");
  std::vector<std::string> needed;
  for (uint64_t i = 0; i < header.e_shnum; ++i) {
    const auto section = record_at<Elf64_Shdr>(file, header.e_shoff, i);
    if (section.sh_type != SHT_DYNAMIC) continue;
    const auto strings = record_at<Elf64_Shdr>(file, header.e_shoff, section.sh_link);
    const std::string texts = file.read(strings.sh_offset, strings.sh_size);
    for (uint64_t k = 0; k < section.sh_size / sizeof(Elf64_Dyn); ++k) {
      const auto entry = record_at<Elf64_Dyn>(file, section.sh_offset, k);
      if (entry.d_tag != DT_NEEDED || entry.d_un.d_val >= texts.size()) continue;
      needed.emplace_back(texts.c_str() + entry.d_un.d_val);
    }
  }
  return needed;
}

/// Before it is opened, which would bring all of libtorch in and register the operators there.
void check_built_for_this(const InputFile& file) {
  for (const std::string& name : libraries_needed_by(file)) {
    RL_CHECK(!name.starts_with("libtorch.") && !name.starts_with("libtorch_c") &&
                 !name.starts_with("libc10"),
             "it was built against PyTorch's own libtorch ({}). {}", name, kRebuild);
    RL_CHECK(!name.starts_with("librushlight.") || name == RUSHLIGHT_SONAME,
             "it was built against another release ({}). {}", name, kRebuild);
  }
}

void check_libraries_bind_here() {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&check_libraries_bind_here), &own);
  const auto found_in = [](void* scope) {
    Dl_info found{};
    if (void* function = dlsym(scope, "rushlight_version")) dladdr(function, &found);
    return found.dli_fbase;
  };
  void* const named = dlopen(RUSHLIGHT_SONAME, RTLD_LAZY | RTLD_NOLOAD);
  const void* const by_name = named != nullptr ? found_in(named) : nullptr;
  const void* const global = found_in(RTLD_DEFAULT);
  RL_CHECK(by_name == own.dli_fbase && (global == nullptr || global == by_name),
           "its operators would go to another copy of rushlight: this one is linked statically, or "
           "is not the first in the process");
}

/// The command has an unwinder of its own, and errors pass between it and the library's. Each
/// aborts on the other's frames unless it has walked a stack before.
void wake_unwinders() {
  const auto stop = [](_Unwind_Context*, void*) { return _URC_END_OF_STACK; };
  _Unwind_Backtrace(stop, nullptr);
  void* const shared = dlopen("libgcc_s.so.1", RTLD_NOW);
  if (void* walk = shared != nullptr ? dlsym(shared, "_Unwind_Backtrace") : nullptr) {
    reinterpret_cast<decltype(&_Unwind_Backtrace)>(walk)(stop, nullptr);
  }
}

void open_library(const std::string& path) {
  wake_unwinders();
  std::string failure;
  const rl::Override<std::string*> collecting(registration_failure, &failure);
  // Without a slash, the name would be looked for among the system's libraries.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* const library = in_host(rl::Activity::kBetweenSteps,
                                [&] { return dlopen(file.c_str(), RTLD_NOW | RTLD_NODELETE); });
  if (library == nullptr) {
    const std::string_view cause = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread
    const bool wants_libtorch = std::ranges::any_of(
        std::array{"libtorch", "libc10", "_ZN3c10", "_ZNK3c10", "_ZN2at", "_ZNK2at", "_ZN5torch"},
        [&](const char* mark) { return cause.find(mark, file.size()) != cause.npos; });
    rl::fail("{}{}{}", cause, wants_libtorch ? ". " : "", wants_libtorch ? kRebuild : "");
  }
  // Its static objects are made only once, so a second try must fail from memory.
  static constinit std::mutex mutex;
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
      detail::check_built_for_this(rl::formats::InputFile(path));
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
