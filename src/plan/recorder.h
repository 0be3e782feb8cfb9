#pragma once

#include <memory>
#include <optional>

#include "base/address_map.h"
#include "plan/plan.h"
#include "prims/recorder.h"

namespace rl::plan {

struct KeptPlan : Pooled, Plan {
  using Plan::Plan;
};

/// Gathers what a stretch of a call dispatches into a primitive graph, and then plans and runs it.
/// Until then its results are promised storages, which have no memory.
class Recorder final : public prims::Recorder, Storage::Promise {
 public:
  enum class Mode : uint8_t {
    kClosed,
    /// Small work runs at once if nothing is before it, since planning it would take longer.
    kOnce,
    /// All that depends on the inputs is recorded, so that the plan can be run on others.
    kForReplay,
  };

  /// Sees each plan before it runs, and times its tasks.
  class Listener : public Stopwatch {
   public:
    virtual void planned(const Plan& plan) = 0;

   protected:
    ~Listener() = default;
  };

  explicit Recorder(Listener* listener);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { abandon(0); }

  void open(Mode mode);
  Mode mode() const { return mode_; }
  /// From here on the plan will not be kept.
  void give_up_replay() { mode_ = std::min(mode_, Mode::kOnce); }
  /// Whether that happened since the graph grew too long.
  bool has_overflowed() const { return has_overflowed_; }
  bool uses_whole_storages() const { return uses_whole_storages_; }
  /// Says that what has been recorded must be done whether or not a later step fails. The graph is
  /// then flushed before any step that could.
  void commit() { is_committed_ = true; }
  /// Whether that has happened.
  bool has_kept_commitment() const { return has_kept_commitment_; }
  /// Counts the graphs that have run to their end.
  uint64_t graphs_done() const { return graphs_done_; }
  size_t step_count() const { return graph_.steps.size(); }

  /// Gives a port to a storage that each run will have its own of. For an input, before any step
  /// reads it. A result has kNone if its storage is neither an input nor made in the recording.
  uint32_t port_of_input(Storage& storage);
  uint32_t port_of_result(Storage& storage);
  bool is_written(const Storage& input) const;
  /// Whether the exposed storages share no memory, which the plan then relies on. Nothing if that
  /// does not matter to it.
  std::optional<bool> exposed_lie_apart() const;

  /// Runs what has been recorded, and stays open.
  void flush();
  /// The same, and closes. Returns the plan if it can be replayed on the ports that were given.
  std::unique_ptr<KeptPlan> finish();
  /// Null unless a plan has failed, which closes it for good.
  const Plan::Failure* failure() const { return has_failed_ ? &failure_ : nullptr; }

  Arenas& arenas() { return arenas_; }
  Listener* listener() const { return listener_; }

  /// What the next operations come from.
  Origin origin = nullptr;

 private:
  using Role = Buffer::Role;

  Ref<Storage> promise(size_t bytes, Device device) override;
  bool take(const prims::Work& work) override;
  void settle(const Tensor& tensor) override;
  void interrupt() override;
  bool has_failed() const override { return has_failed_; }
  void note_storage_use() override { uses_whole_storages_ = true; }
  void keep(Storage& storage) override;

  bool is_own(const Storage& storage) const {
    return storage.promise() == static_cast<const Promise*>(this);
  }
  /// A program that holds more than it may have fails at its own line, as it would unplanned.
  void check_promises(uint64_t next_bytes);
  uint32_t buffer_of(Storage& storage);
  /// Whether it has the values that it should have now, and always will at this point.
  bool is_ready(Storage& storage);
  bool can_run_now(const prims::Work& work);
  View view_of(const Tensor& tensor, uint32_t buffer);
  View read(const Tensor& tensor);
  View write(const Tensor& tensor, bool overwrites);
  uint32_t literal_of(uint32_t known);
  void compute_at_each_run(uint32_t known, DType dtype);
  Step& add_step(const prims::Operation& operation, prims::Backend& backend);
  void add_copy(const View& source, const View& result, prims::Backend& backend);
  void record_loop(prims::Formula formula, const prims::Work& work);
  void record_concatenation(int64_t dim, const prims::Work& work);
  void record_other(const prims::Work& work);
  std::unique_ptr<KeptPlan> run_graph();
  /// Ends the promises. What steps from `position` on would have written is left without data.
  void abandon(uint32_t position) noexcept;

  Listener* listener_;
  Mode mode_ = Mode::kClosed;
  Graph graph_;
  /// The buffers of storages from before the recording.
  AddressMap outside_;
  Arenas arenas_;
  uint32_t port_count_ = 0;
  uint64_t graphs_done_ = 0;
  uint64_t known_bytes_ = 0;
  uint64_t unchecked_bytes_ = 0;
  bool has_overflowed_ = false;
  bool uses_whole_storages_ = false;
  bool is_committed_ = false;
  bool has_kept_commitment_ = false;
  Plan::Failure failure_;
  bool has_failed_ = false;
};

}  // namespace rl::plan
