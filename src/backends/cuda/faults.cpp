#include "backends/cuda/faults.h"

#include "backends/cuda/context.h"
#include "prims/call_state.h"

namespace rl::cuda {
namespace {

/// As in kernels/scalars.cuh.
struct Fault {
  enum Kind : uint64_t { kNone, kIndex, kDivision };

  Kind kind;
  int64_t index;
  int64_t dim;
  int64_t size;
};

/// Pinned memory is dear to get and to free, so records pass from threads that end to new ones.
class Record {
 public:
  ~Record() {
    if (fault_ == nullptr || is_forked()) return;
    const std::lock_guard lock(mutex);
    spare().push_back(fault_);
  }

  /// A forked child has no pinned memory of its own.
  Fault* get() const { return is_forked() ? nullptr : fault_; }

  Fault* acquire(Gpu& gpu) {
    if (fault_ != nullptr) return fault_;
    const std::lock_guard lock(mutex);
    if (spare().empty()) pin_more(gpu);
    fault_ = spare().back();
    spare().pop_back();
    *fault_ = {};
    return fault_;
  }

 private:
  static std::vector<Fault*>& spare() {
    static auto* const records = new std::vector<Fault*>;
    return *records;
  }

  static void pin_more(Gpu& gpu) {
    constexpr size_t kCount = 128;
    const ContextScope scope(gpu.context);
    void* memory = nullptr;
    // With unified addressing, which every 64-bit process has, the host's address serves the GPUs.
    driver().check(driver().cuMemHostAlloc(&memory, kCount * sizeof(Fault),
                                           cu::kHostAllocPortable | cu::kHostAllocDeviceMap),
                   "pin host memory");
    for (size_t i = 0; i < kCount; ++i) spare().push_back(static_cast<Fault*>(memory) + i);
  }

  static inline constinit std::mutex mutex;
  Fault* fault_ = nullptr;
};

thread_local Record record;

void throw_if_raised(const Fault& fault) {
  if (fault.kind == Fault::kNone) return;
  Error error(fault.kind == Fault::kDivision
                  ? "ZeroDivisionError: integer division or remainder by zero"
                  : fmt::format("index out of range: index {} is out of bounds for dimension {} "
                                "with size {}",
                                fault.index, fault.dim, fault.size));
  if (!prims::call_state().checks_at_once) {
    error.add_details("  A GPU reports this late. With the optimizer off, it shows its own line.");
  }
  throw Error(error);
}

}  // namespace

void* fault_record(Gpu& gpu) { return record.acquire(gpu); }

void check_faults() {
  if (const Fault* fault = record.get()) throw_if_raised(*fault);
}

void take_faults() {
  if (Fault* fault = record.get()) throw_if_raised(std::exchange(*fault, {}));
}

}  // namespace rl::cuda
