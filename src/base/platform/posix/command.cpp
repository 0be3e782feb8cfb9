#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/platform/platform.h"

namespace rl::platform {

std::vector<std::string> start_command(int count, char** arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // No other thread of this process uses CUDA.
  setenv("RUSHLIGHT_CUDA_GRAPHS", "capture", 0);
  start_heap_on_huge_pages();
  return {arguments, arguments + count};
}

void end_command(int status) { std::_Exit(status); }

int silence_output() {
  std::fflush(stdout);
  const int kept = dup(STDOUT_FILENO);
  if (const int nowhere = kept >= 0 ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1; nowhere >= 0) {
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
  }
  return kept;
}

void restore_output(int kept) {
  if (kept < 0) return;
  dup2(kept, STDOUT_FILENO);
  close(kept);
}

}  // namespace rl::platform
