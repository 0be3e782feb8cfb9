#include "cli/progress.h"

#include "base/platform/platform.h"
#include "cli/output.h"

namespace rushlight::cli {

bool Progress::is_visible() {
  static const bool is_terminal = rl::platform::errors_go_to_terminal();
  return is_terminal;
}

void Progress::show(std::string_view text) {
  if (!is_visible() || (text.empty() && !is_shown_)) return;
  is_shown_ = !text.empty();
  fmt::print(stderr, "\r\033[K{}", text);
}

LongWork::LongWork(std::string name) : name_(std::move(name)) {
  if (!Progress::is_visible()) return;
  ticks_.emplace([this] {
    constexpr double kLong = 0.25;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    if (elapsed.count() >= kLong)
      progress_.show(fmt::format("{}: {:.1f} s", name_, elapsed.count()));
    return false;
  });
}

}  // namespace rushlight::cli
