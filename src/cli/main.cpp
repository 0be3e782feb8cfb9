#include <cerrno>
#include <system_error>

#include "base/checked.h"
#include "base/platform/platform.h"
#include "base/platform/sanitizers.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "media/results.h"
#include "rushlight/operators.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

void execute(const Invocation& invocation) {
  const bool converts_archive =
      invocation.command == Invocation::Command::kConvert && !invocation.model.ends_with(".py");
  if (invocation.output && !converts_archive &&
      rl::platform::is_same_file(*invocation.output, invocation.model)) {
    throw UsageError(fmt::format("-o would overwrite the model, '{}'", invocation.model));
  }
  if (invocation.output && invocation.command != Invocation::Command::kConvert) {
    media::check_result_name(*invocation.output);
  }
  set_thread_count(invocation.threads);
  set_memory_limit(rl::at_most_size_max(invocation.memory_limit));
  for (const std::string& path : invocation.libraries) load_library(path);
  // A benchmark applies it to each call.
  const TimeLimit limit(invocation.command == Invocation::Command::kBench ? 0 : invocation.timeout);
  switch (invocation.command) {
    case Invocation::Command::kRun: return run_command(invocation);
    case Invocation::Command::kBench: return bench_command(invocation);
    case Invocation::Command::kInspect: return inspect_command(invocation);
    case Invocation::Command::kCheck: return check_command(invocation);
    case Invocation::Command::kConvert: return convert_command(invocation);
  }
}

int exit_status(const std::vector<std::string>& arguments) {
  try {
    if (const auto invocation = parse_command_line(arguments)) execute(*invocation);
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
  const int status = rushlight::cli::exit_status(rl::platform::start_command(argc, argv));
  // Leaks are looked for at an ordinary exit.
  if (!rl::platform::kChecksAddresses) rl::platform::end_command(status);
  return status;
}
