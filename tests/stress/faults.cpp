#include "faults.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <new>

namespace rushlight::stress {
namespace {

thread_local Fault* current_fault = nullptr;
thread_local int64_t counted_calls = 0;

}  // namespace

int64_t heap_calls_and_locks() { return counted_calls; }

Fault::Fault(Resource resource, int64_t number) : resource_(resource), left_(number) {
  current_fault = this;
}

Fault::~Fault() { current_fault = nullptr; }

bool Fault::strikes(Resource resource) {
  if (current_fault == nullptr || current_fault->resource_ != resource) return false;
  if (current_fault->left_-- != 0) return false;
  errno = resource == Resource::kMemory ? ENOMEM : ENOSPC;
  return true;
}

}  // namespace rushlight::stress

#define RL_FALLIBLE(Result, name, parameters, arguments, resource, failure)          \
  extern "C" Result __real_##name parameters;                                        \
  extern "C" Result __wrap_##name parameters {                                       \
    using namespace rushlight::stress;                                               \
    ++counted_calls;                                                                 \
    return Fault::strikes(Resource::resource) ? (failure) : __real_##name arguments; \
  }

// The first two are `operator new` and `operator new[]`.
RL_FALLIBLE(void*, _Znwm, (size_t bytes), (bytes), kMemory, throw std::bad_alloc())
RL_FALLIBLE(void*, _Znam, (size_t bytes), (bytes), kMemory, throw std::bad_alloc())
RL_FALLIBLE(int, posix_memalign, (void** block, size_t alignment, size_t bytes),
            (block, alignment, bytes), kMemory, ENOMEM)
RL_FALLIBLE(void*, mmap, (void* at, size_t bytes, int access, int flags, int file, off_t offset),
            (at, bytes, access, flags, file, offset), kMemory, MAP_FAILED)
RL_FALLIBLE(ssize_t, write, (int file, const void* data, size_t bytes), (file, data, bytes), kDisk,
            -1)
RL_FALLIBLE(int, fdatasync, (int file), (file), kDisk, -1)
RL_FALLIBLE(int, rename, (const char* from, const char* to), (from, to), kDisk, -1)

#define RL_COUNTED(Result, name, parameters, arguments) \
  extern "C" Result __real_##name parameters;           \
  extern "C" Result __wrap_##name parameters {          \
    ++rushlight::stress::counted_calls;                 \
    return __real_##name arguments;                     \
  }

// The first two are `operator delete`, which also shows what a shared library has allocated.
RL_COUNTED(void, _ZdlPv, (void* block), (block))
RL_COUNTED(void, _ZdlPvm, (void* block, size_t bytes), (block, bytes))
RL_COUNTED(void*, malloc, (size_t bytes), (bytes))
RL_COUNTED(void, free, (void* block), (block))
RL_COUNTED(int, pthread_mutex_lock, (pthread_mutex_t * lock), (lock))
RL_COUNTED(int, pthread_rwlock_rdlock, (pthread_rwlock_t * lock), (lock))
RL_COUNTED(int, pthread_rwlock_wrlock, (pthread_rwlock_t * lock), (lock))
