#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "cli/commands.h"
#include "cli/output.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

bool is_same_file(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void execute(const Invocation& invocation) {
  if (invocation.output && is_same_file(*invocation.output, invocation.model)) {
    throw UsageError(fmt::format("-o would overwrite the model, '{}'", invocation.model));
  }
  set_thread_count(invocation.threads);
  set_memory_limit(invocation.memory_limit);
  switch (invocation.command) {
    case Invocation::Command::kRun: return run_command(invocation);
    case Invocation::Command::kBench: return bench_command(invocation);
    case Invocation::Command::kInspect: return inspect_command(invocation);
    case Invocation::Command::kCheck: return check_command(invocation);
  }
}

int exit_status(int argc, const char* const* argv) {
  try {
    if (const auto invocation = parse_command_line(argc, argv)) execute(*invocation);
  } catch (const UsageError& error) {
    print_error(fmt::format("{}\nSee `rushlight --help`.", error.what()));
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
    return kFailure;
  } catch (const std::exception& error) {
    print_error(error.what());
    return kFailure;
  }
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return 0;
  // A reader such as `head` that has seen enough needs no message.
  if (errno != EPIPE) {
    print_error(fmt::format("cannot write the output: {}", std::generic_category().message(errno)));
  }
  return kFailure;
}

}  // namespace
}  // namespace rushlight::cli

int main(int argc, char** argv) {
  // Failed writes are reported as errors.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const int status = rushlight::cli::exit_status(argc, argv);
#ifdef RL_SANITIZE
  return status;
#else
  std::_Exit(status);
#endif
}
