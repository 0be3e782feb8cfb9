#include "cli/output.h"

#include <algorithm>

namespace rushlight::cli {
namespace {

/// Three significant digits, and never an exponent.
std::string with_unit(double amount, std::string_view unit) {
  return fmt::format("{:.{}f} {}", amount, amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2, unit);
}

}  // namespace

void write(std::FILE* stream, std::string_view text) {
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_layout = byte == '\n' || byte == '\t' || text.substr(i, 2) == "\r\n";
    if ((byte < 0x20 && !is_layout) || byte == 0x7F) {
      shown += fmt::format("\\u{:04x}", byte);
    } else {
      shown += text[i];
    }
  }
  std::fwrite(shown.data(), 1, shown.size(), stream);
}

void print_error(std::string_view message) {
  std::fflush(stdout);
  // A compile error starts with its place, where editors look for it, and has its own label.
  const bool is_labelled =
      message.substr(0, message.find('\n')).find(": error: ") != std::string_view::npos;
  write(stderr, fmt::format("{}{}\n", is_labelled ? "" : "error: ", message));
}

std::string format_bytes(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  auto amount = static_cast<double>(bytes) / 1024;
  for (const std::string_view unit : {"KiB", "MiB", "GiB"}) {
    if (amount < 1024) return with_unit(amount, unit);
    amount /= 1024;
  }
  return with_unit(amount, "TiB");
}

std::string format_seconds(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.0f} ns", seconds * 1e9);
  if (seconds < 1e-3) return with_unit(seconds * 1e6, "us");
  return seconds < 1 ? with_unit(seconds * 1e3, "ms") : with_unit(seconds, "s");
}

std::string format_count(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string indented(std::string_view text, size_t spaces) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    result.append(spaces, ' ').append(line) += '\n';
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return result;
}

}  // namespace rushlight::cli
