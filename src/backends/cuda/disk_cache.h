#pragma once

#include <optional>
#include <string>
#include <string_view>

// Compiled kernels, kept between runs in the user's cache folder. An entry holds its whole key and
// a checksum, and appears under its name only when it is complete. The cache is only a help: what
// is damaged is not found, and what cannot be written is not kept.
namespace rl::cuda::disk_cache {

std::optional<std::string> find(std::string_view key);
void keep(std::string_view key, std::string_view value);

}  // namespace rl::cuda::disk_cache
