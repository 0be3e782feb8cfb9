#pragma once

#include <cstdint>
#include <string_view>

// A file is what its name says, or it is not written.
namespace rl::formats {

enum class ValueFormat : uint8_t { kNpy, kSafetensors, kTorchSave };

/// False if the name is that of a format that is not written.
bool names_value_file(std::string_view path);
/// Throws for such a name.
ValueFormat value_format_of(std::string_view path);
/// Throws if the name is that of something other than the archive, which may be an exported
/// program.
void check_archive_name(std::string_view path, bool is_exported);

}  // namespace rl::formats
