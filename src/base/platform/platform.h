#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"

// All that is asked of the operating system. cmake/platform.cmake lists the files that answer for
// each. Paths and messages are UTF-8 everywhere.
namespace rl::platform {

// Memory

inline constexpr size_t kHugePage = size_t{2} << 20;

size_t page_size();
uint64_t machine_memory();
/// Null if the system refuses.
void* allocate_aligned(size_t bytes, size_t alignment);
void free_aligned(void* block);

/// Whether the next four do more than the two above.
bool has_huge_pages();
/// Address space that gets huge pages as it is written. Null if the system refuses.
void* map_huge_pages(size_t bytes);
void unmap_huge_pages(void* block, size_t bytes);
/// Lets the system have the whole pages of a range until they are next written.
void discard_pages(void* first, size_t bytes);
/// Page faults are much of a short run. This is the command's choice, and not one for the library
/// to make for its host.
void start_heap_on_huge_pages();

/// Runs `work`, which must not throw, on this thread and on a stack of this size.
void switch_to_large_stack(FunctionRef<void()> work);
inline constexpr size_t kLargeStackBytes = size_t{64} << 20;

// Time, threads and cores

/// From any start. It may tick in milliseconds.
double coarse_seconds();

/// Starts a thread that takes none of the host's signals, and is never joined. False if the system
/// has no more.
bool start_worker(std::function<void()> work);
/// Any of the three may be null.
void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

int online_cores();
/// How many the affinity masks and the quotas allow. Threads that were pinned may since have been
/// let go, which is looked into now and then, or at once if `afresh`.
int allowed_cores(bool afresh);
/// For a worker, which has the mask of whichever thread started it. Cheap if nothing has changed.
void run_on_any_allowed_core();
/// The one that this thread is on, found without a system call. Negative if that is of no use.
int current_core();
/// Moves this thread to another core, if it is on that one. It may come back later.
void move_off_core(int core);
/// Of the first level. Zero if the system does not say.
int64_t data_cache_bytes();
/// Whether an Arm processor has its dot products of bytes.
bool has_arm_byte_dots();

/// A bit for each signal.
using Signals = uint64_t;
/// Holds back, on this thread, the signals such as Ctrl-C that would end the process.
Signals hold_fatal_signals();
bool is_any_pending(Signals held);
void release_signals(Signals held);

// Files

enum class PathKind : uint8_t { kAbsent, kRegular, kFolder, kDevice, kPipe };

PathKind kind_of_file(const std::string& path);
bool is_same_file(const std::string& a, const std::string& b);

/// Its functions throw an Error with the system's words.
class File {
 public:
  enum class Mode : uint8_t {
    kRead,
    /// For a device or a pipe.
    kWriteInPlace,
    /// Writes a draft in the same folder, which takes the path at `commit` and is else removed. As
    /// with a plain write, a link is followed and a read-only file is refused.
    kReplace,
  };

  File(const std::string& path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  PathKind kind() const;
  uint64_t size() const;
  /// These give the count of bytes, which may be fewer, and is zero only at the end.
  size_t read(void* destination, size_t bytes) const;
  size_t read_at(uint64_t offset, void* destination, size_t bytes) const;
  size_t write(std::string_view bytes) const;
  void commit();

 private:
  intptr_t handle_ = -1;
  std::string path_;
  std::string draft_path_;
  bool replaces_ = false;
};

// Shared libraries

/// It stays for good. Throws an Error with the system's words.
void* load_library(const std::string& path);
/// The names of those that it links, where they can be told without loading it.
std::vector<std::string> libraries_needed_by(const std::string& path);
/// Whether a library that links the one called `name` would call this copy of its `function`.
bool libraries_bind_here(const char* name, const char* function);

// For the command, which owns its process

/// Gives the arguments. Failed writes become errors, and the output takes UTF-8.
std::vector<std::string> start_command(int count, char** arguments);
/// Runs no destructor.
[[noreturn]] void end_command(int status);
/// Whether the error stream is a terminal that knows escape sequences.
bool errors_go_to_terminal();
/// Makes the standard output lead nowhere, and gives what the second needs to undo that.
int silence_output();
void restore_output(int kept);

}  // namespace rl::platform
