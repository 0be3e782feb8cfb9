#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace rushlight::cli {

/// Writes text that may come from a model, with control characters made visible, so that it cannot
/// steer the terminal.
void write(std::FILE* stream, std::string_view text);

template <typename... Args>
void print(fmt::format_string<Args...> pattern, Args&&... arguments) {
  write(stdout, fmt::format(pattern, std::forward<Args>(arguments)...));
}

/// "error: ..." on standard error, after whatever has been printed.
void print_error(std::string_view message);

/// "512 B", "44.6 MiB"
std::string format_bytes(uint64_t bytes);
/// "850 ns", "12.3 ms"
std::string format_seconds(double seconds);
/// "11,689,512"
std::string format_count(uint64_t count);
/// Every line behind `spaces` spaces, and ending in a newline.
std::string indented(std::string_view text, size_t spaces);

}  // namespace rushlight::cli
