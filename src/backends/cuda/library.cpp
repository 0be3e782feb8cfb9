#include "backends/cuda/library.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <sstream>
#include <vector>

#include "base/error.h"
#include "base/platform/linux/linux.h"

namespace rl::cuda {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constinit std::mutex added_folders_mutex;

Names& added_folders() {
  static auto* const folders = new Names;
  return *folders;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

Names package_folders() {
  Names folders;
  if (const char* listed = platform::trusted_setting("RUSHLIGHT_SITE_PACKAGES")) {
    std::istringstream list(listed);
    for (std::string folder; std::getline(list, folder, ':');) folders.push_back(folder);
  }
  {
    const std::lock_guard lock(added_folders_mutex);
    folders.insert(folders.end(), added_folders().begin(), added_folders().end());
  }
  // pip puts the command in the `bin` of its environment.
  Names prefixes{fs::path(platform::program_path()).parent_path().parent_path()};
  if (const char* active = platform::trusted_setting("VIRTUAL_ENV")) prefixes.emplace_back(active);
  for (const std::string& prefix : prefixes) {
    for (std::string& folder : platform::files_matching(prefix, "lib*/python3*/*-packages")) {
      folders.push_back(std::move(folder));
    }
  }
  // No code is loaded from wherever the process happens to be.
  std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
  return folders;
}

/// What a damaged one lacks is left for the dynamic linker to report.
Names needed_by(const fs::path& path) {
  try {
    return platform::libraries_needed_by(path);
  } catch (const Error&) {
    return {};
  }
}

/// What it links is first loaded from its own folder, since the dynamic linker would prefer another
/// version on LD_LIBRARY_PATH.
void* load_with_neighbours(const fs::path& path, int depth = 0) {
  constexpr int kDeepest = 4;
  for (const std::string& name : depth < kDeepest ? needed_by(path) : Names()) {
    const fs::path neighbour = path.parent_path() / name;
    if (is_file(neighbour) && platform::loaded_library(name) == nullptr) {
      load_with_neighbours(neighbour, depth + 1);
    }
  }
  return platform::open_library(path);
}

struct Source {
  enum Kind : uint8_t { kProcess, kPip, kSystem };

  bool operator==(const Source&) const = default;

  void* open() const {
    if (kind == kProcess) return platform::loaded_library(file);
    return kind == kPip ? load_with_neighbours(file) : platform::open_library(file);
  }

  Kind kind;
  std::string file;
  int version;
};

/// Best first.
std::vector<Source> sources_of(const LibraryName& name, const Releases& releases) {
  std::vector<Source> sources;
  const auto add = [&](const Source& source) {
    if (std::count(sources.begin(), sources.end(), source) == 0) sources.push_back(source);
  };
  const Names folders = package_folders();
  for (int release = releases.newest; release >= releases.oldest; --release) {
    const int version = name.version.value_or(release - name.lag);
    const std::string file = fmt::format("lib{}.so.{}", name.stem, version);
    add({Source::kProcess, file, version});
    add({Source::kSystem, file, version});
    for (const std::string& folder : folders) {
      for (const std::string& package : {fmt::format("cu{}", release), std::string(name.package)}) {
        const std::string path = fmt::format("{}/nvidia/{}/lib/{}", folder, package, file);
        if (is_file(path)) add({Source::kPip, path, version});
      }
    }
  }
  std::stable_sort(sources.begin(), sources.end(),
                   [](const Source& a, const Source& b) { return a.kind < b.kind; });
  return sources;
}

}  // namespace

Library::Library(const LibraryName& name, const Releases& releases,
                 FunctionRef<void(const Library&)> vet)
    : title_(name.title) {
  const std::vector<Source> sources = sources_of(name, releases);
  std::string reasons;
  for (const Source& source : sources) {
    file_ = source.file;
    handle_ = source.open();
    if (handle_ == nullptr) {
      if (source.kind != Source::kProcess)
        reasons += fmt::format("\n  {}", platform::library_failure());
      continue;
    }
    try {
      vet(*this);
    } catch (const Error& error) {
      reasons += fmt::format("\n  {}", error.what());
      continue;
    }
    if (!name.parts.empty()) load_parts(fmt::format(fmt::runtime(name.parts), source.version));
    return;
  }
  fail(
      "cannot load {} ({}), for CUDA {} or earlier since {}. Install it, as `pip install "
      "'rushlight[cuda{}]'` does, or add its folder to LD_LIBRARY_PATH{}",
      title_, sources[0].file, releases.newest, releases.limit, releases.newest == 12 ? "12" : "",
      reasons);
}

Library::Library(std::string_view title, const std::string& file)
    : title_(title), file_(file), handle_(platform::open_library(file)) {
  RL_CHECK(handle_ != nullptr,
           "cannot load {} ({}). Install it, or add its folder to LD_LIBRARY_PATH\n  {}", title,
           file, platform::library_failure());
}

void* Library::find(const char* symbol) const {
  void* const function = platform::find_symbol(handle_, symbol);
  RL_CHECK(function != nullptr, "{} ({}) is too old: it lacks {}", title_, file_, symbol);
  return function;
}

void Library::load_parts(const std::string& pattern) const {
  const fs::path folder = fs::path(platform::path_of_library(handle_)).parent_path();
  for (const std::string& part : platform::files_matching(folder, pattern)) {
    RL_CHECK(platform::loaded_library(fs::path(part).filename()) != nullptr ||
                 load_with_neighbours(part) != nullptr,
             "cannot load a part of {}: {}", title_, platform::library_failure());
  }
}

void add_package_folder(std::string_view folder) {
  const std::lock_guard lock(added_folders_mutex);
  added_folders().emplace_back(folder);
}

}  // namespace rl::cuda
