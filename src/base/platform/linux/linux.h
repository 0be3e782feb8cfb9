#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/platform/platform.h"

// More that Linux is asked, by the CUDA backend, which is built nowhere else.
namespace rl::platform {

/// The tightest CPU quota of this process's cgroups and those above them, in cores. Zero if there
/// is none. `root` goes before every path.
int64_t cgroup_cores(const std::string& root = "");

/// Null if it is not set, or if this process has more rights than whoever set it.
const char* trusted_setting(const char* name);
std::string program_path();
/// `pattern` is a shell's, and `folder` is taken as it stands.
std::vector<std::string> files_matching(const std::string& folder, const std::string& pattern);
/// A file that only this user can read or write appears whole under its name, or not at all.
void try_to_write_private_file(const std::string& path, std::string_view contents);

/// These two give null if they fail. A name without a slash is looked for by the dynamic linker.
void* open_library(const std::string& name);
void* loaded_library(const std::string& name);
/// Why the last of those failed on this thread.
std::string library_failure();
/// Null if there is none.
void* find_symbol(void* library, const char* name);
std::string path_of_library(void* library);

}  // namespace rl::platform
