// A plan's kernels as CUDA graphs, so that a warm call works out no launch.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "backends/cuda/backend.h"
#include "backends/cuda/faults.h"
#include "prims/call_state.h"

namespace rl::cuda {
namespace {

/// A graph costs many launches to make, so its addresses must first show that they recur.
constexpr int64_t kCapturedRun = 3;
/// A result that is fed back, or that the host keeps for a call, alternates among a few addresses.
constexpr size_t kMostVariants = 8;

bool graph_setting_is(std::string_view value) {
  static const char* const setting = std::getenv("RUSHLIGHT_CUDA_GRAPHS");
  return setting != nullptr && setting == value;
}

class GraphSequence final : public prims::Sequence {
 public:
  explicit GraphSequence(Gpu& gpu) : gpu_(gpu) {}
  GraphSequence(const GraphSequence&) = delete;
  GraphSequence& operator=(const GraphSequence&) = delete;
  ~GraphSequence() {
    if (is_forked()) return;
    const std::lock_guard lock(gpu_.mutex);
    while (!variants_.empty()) drop_oldest();
  }

  void run(Span<uintptr_t> addresses, FunctionRef<void()> run_kernels) override {
    if (prims::call_state().checks_at_once) return run_kernels();
    const GpuLock gpu(gpu_.device);
    Variant& variant = variant_for(addresses);
    if (!variant.replay.parts.empty()) return gpu->stream.launch(variant.replay);
    if (++variant.runs != kCapturedRun) return run_kernels();
    variant.replay = gpu->stream.record([&] { gpu->allocator.with_graph_scratch(run_kernels); },
                                        graph_setting_is("capture"));
  }

 private:
  /// A graph holds its addresses, and the record in which this thread looks for faults.
  struct Variant {
    SmallVector<uintptr_t, 8> addresses;
    void* faults;
    int64_t runs = 0;
    Replay replay = {};
  };

  Variant& variant_for(Span<uintptr_t> addresses) {
    if (std::exchange(epoch_, gpu_.stream.epoch()) != gpu_.stream.epoch()) {
      while (!variants_.empty()) drop_oldest();
    }
    void* const faults = fault_record(gpu_);
    const auto found = std::find_if(variants_.begin(), variants_.end(), [&](const Variant& each) {
      return each.faults == faults && Span<uintptr_t>(each.addresses) == addresses;
    });
    if (found != variants_.end()) {
      std::rotate(found, found + 1, variants_.end());
    } else {
      if (variants_.size() == kMostVariants) drop_oldest();
      variants_.push_back({addresses, faults});
    }
    return variants_.back();
  }

  void drop_oldest() {
    gpu_.stream.destroy(variants_.front().replay);
    variants_.erase(variants_.begin());
  }

  Gpu& gpu_;
  uint64_t epoch_ = 0;
  /// The one that ran last is last.
  std::vector<Variant> variants_;
};

}  // namespace

prims::Sequence* Backend::make_sequence(Device device, Region& region) {
  return graph_setting_is("0") ? nullptr : &region.make<GraphSequence>(*GpuLock(device));
}

}  // namespace rl::cuda
