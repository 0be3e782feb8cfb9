#pragma once

#include <windows.h>

#include <string>
#include <string_view>

namespace rl::platform {

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// Absolute, and in the form that may be longer than MAX_PATH.
std::wstring native_path(const std::string& path);

[[noreturn]] void fail_with_code(DWORD code = GetLastError());

}  // namespace rl::platform
