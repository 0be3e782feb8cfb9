#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "cli/commands.h"
#include "cli/output.h"
#include "media/results.h"
#include "rushlight/operators.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

/// Page faults are much of a short run, so the heap starts with huge pages where the system has
/// them. This is the command's choice, and not one for the library to make for its host.
void start_heap_on_huge_pages() {
#if defined(__GLIBC__) && !defined(RL_SANITIZE)
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kBytes = 8 * kHugePage;
  // The block below must come from the heap, and must stay there when it is freed.
  mallopt(M_MMAP_THRESHOLD, 2 * kBytes);
  mallopt(M_TRIM_THRESHOLD, 4 * kBytes);
  auto* block = static_cast<char*>(std::malloc(kBytes));
  if (block == nullptr) return;
  const size_t unaligned = kHugePage - reinterpret_cast<uintptr_t>(block) % kHugePage;
  madvise(block + unaligned, kBytes - kHugePage, MADV_HUGEPAGE);
  // The part before the first huge page is kept, so that nothing else is put there.
  [[maybe_unused]] static void* volatile kept = std::realloc(block, unaligned);
#endif
}

bool is_same_file(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void execute(const Invocation& invocation) {
  const bool converts_archive =
      invocation.command == Invocation::Command::kConvert && !invocation.model.ends_with(".py");
  if (invocation.output && !converts_archive &&
      is_same_file(*invocation.output, invocation.model)) {
    throw UsageError(fmt::format("-o would overwrite the model, '{}'", invocation.model));
  }
  if (invocation.output && invocation.command != Invocation::Command::kConvert) {
    media::check_result_name(*invocation.output);
  }
  set_thread_count(invocation.threads);
  set_memory_limit(invocation.memory_limit);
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
  // No other thread of this process uses CUDA.
  setenv("RUSHLIGHT_CUDA_GRAPHS", "capture", 0);
  rushlight::cli::start_heap_on_huge_pages();
  const int status = rushlight::cli::exit_status(argc, argv);
#ifdef RL_SANITIZE
  return status;
#else
  std::_Exit(status);
#endif
}
