// fuzz --TARGET [libFuzzer's flags and folders]

#include <sanitizer/common_interface_defs.h>

#include <cstdlib>
#include <map>
#include <random>

#include "api/boundary.h"
#include "base/large_stack.h"
#include "targets.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*run)(const uint8_t*, size_t));

namespace rushlight::fuzz {
namespace {

// Low, since each input that reaches a limit takes the place of a hundred others.
constexpr double kSecondsPerAttempt = 0.05;
constexpr size_t kMemoryLimit = size_t{2} << 20;

void (*chosen)(std::string_view) = nullptr;
bool grafts = false;

int run_one(const uint8_t* data, size_t size) {
  chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace

void report(std::string_view finding) {
  __sanitizer_report_error_summary(fmt::format("SUMMARY: {}", finding).c_str());
  std::abort();
}

bool attempt(const std::function<void()>& work) {
  try {
    const TimeLimit limit(kSecondsPerAttempt);
    detail::guarded(work);
    return true;
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("internal error")) report(error.what());
    return false;
  }
}

}  // namespace rushlight::fuzz

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

/// Most of libFuzzer's own changes move bytes, which gives each of a program's choices a new
/// meaning, and leaves little JSON valid.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  std::mt19937 random(seed);
  if (rushlight::fuzz::grafts && random() % 8 != 0) {
    const std::string changed =
        rushlight::fuzz::grafted({reinterpret_cast<const char*>(data), size}, random);
    if (!changed.empty() && changed.size() <= room)
      return std::copy(changed.begin(), changed.end(), data) - data;
  }
  if (rushlight::fuzz::chosen != rushlight::fuzz::program || size < 3 || random() % 8 == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }
  if (size + 16 <= room && random() % 8 == 0) {
    std::fill_n(data + size, 16, 0);
    size += 16;
  }
  for (auto changes = 1 + random() % 3; changes > 0; --changes) {
    data[2 + random() % (size - 2)] = random() % 4 == 0 ? 0 : random();
  }
  return size;
}

int main(int argc, char** argv) {
  using namespace rushlight;
  static const std::map<std::string_view, void (*)(std::string_view)> targets = {
      {"--source", fuzz::source},    {"--schema", fuzz::schema},    {"--pickle", fuzz::pickle},
      {"--archive", fuzz::archive},  {"--input", fuzz::input},      {"--program", fuzz::program},
      {"--exported", fuzz::archive}, {"--media", fuzz::media_file}, {"--text", fuzz::media_file},
      {"--notation", fuzz::notation}};
  // libFuzzer passes over a flag with two dashes, and hands it to the processes that it starts.
  if (argc < 2 || !targets.contains(argv[1])) {
    fmt::print(stderr, "usage: fuzz --TARGET [libFuzzer's flags and folders]\n");
    return 2;
  }
  fuzz::chosen = targets.at(argv[1]);
  fuzz::grafts = std::string_view(argv[1]) == "--exported";
  detail::initialize();
  set_thread_count(1);
  set_memory_limit(fuzz::kMemoryLimit);
  int status = 0;
  // Under a sanitizer, a switch of stacks for each input would take most of the time.
  rl::run_on_large_stack([&] { status = LLVMFuzzerRunDriver(&argc, &argv, fuzz::run_one); });
  return status;
}
