#include "base/platform/windows/win32.h"

#include <iterator>

#include "base/error.h"

namespace rl::platform {

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), 0);
  const auto room = static_cast<int>(text.size());
  wide.resize(
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(), room, wide.data(), room));
  RL_CHECK(wide.empty() == text.empty(), "its name is not UTF-8");
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), 0);
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                    narrow.data(), static_cast<int>(narrow.size()), nullptr,
                                    nullptr));
  return narrow;
}

std::wstring native_path(const std::string& path) {
  const std::wstring given = to_utf16(path);
  std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), 0);
  full.resize(
      GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.size() < MAX_PATH || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

void fail_with_code(DWORD code) {
  wchar_t words[512];
  std::wstring_view message(
      words, FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                            code, 0, words, std::size(words), nullptr));
  message = message.substr(0, message.find_last_not_of(L".\r\n ") + 1);
  fail("{} (Windows error {})", to_utf8(message), code);
}

}  // namespace rl::platform
