#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "rushlight/settings.h"

namespace rushlight::cli {

/// One line on standard error that is rewritten, and erased at the end. Unless that is a terminal,
/// nothing is written.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { show(""); }

  static bool is_visible();
  void show(std::string_view text);

 private:
  bool is_shown_ = false;
};

/// Shows how long this thread has been at some work of the library, once that is long.
class LongWork {
 public:
  explicit LongWork(std::string name);

 private:
  std::string name_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Progress progress_;
  std::optional<Interruptible> ticks_;
};

}  // namespace rushlight::cli
