#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

/// To replace a file, rushlight first waits for the disk, which libtorch does not.
inline std::string unused_path(const std::string& beside) {
  std::string path = beside + ".saved";
  std::remove(path.c_str());
  return path;
}

/// Prints a name and the least time of a call, in nanoseconds. If the variable ONLY is set, times
/// just that row, and for long enough to profile it.
template <typename Work>
void print_time(const char* name, const Work& work) {
  using Clock = std::chrono::steady_clock;
  using Nanoseconds = std::chrono::duration<double, std::nano>;
  const char* only = std::getenv("ONLY");
  if (only != nullptr && std::string_view(only) != name) return;
  for (int i = 0; i < 4; ++i) work();
  const auto end = Clock::now() + std::chrono::milliseconds(only != nullptr ? 1000 : 5);
  double least = 1e12;
  while (Clock::now() < end) {
    const int count = 1 + static_cast<int>(5e4 / least);
    const auto start = Clock::now();
    for (int i = 0; i < count; ++i) work();
    least = std::min(least, Nanoseconds(Clock::now() - start).count() / count);
  }
  std::printf("%s\t%.1f\n", name, least);
}
