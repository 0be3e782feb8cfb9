#pragma once

#include <string>

#include "plan/placement.h"
#include "plan/sharing_trial.h"
#include "prims/cost.h"

namespace rl::plan {

/// The memory of a caller's temporaries: for each device, as much as a plan has ever needed.
class Arenas {
 public:
  std::byte* reserve(Device device, size_t bytes);
  /// Lets go of one that is too large to keep between calls.
  void trim();

 private:
  SmallVector<Ref<Storage>, 2> storages_;
};

/// What a person may want to know of one task.
struct Description {
  /// Those of the steps that it stands for.
  SmallVector<Origin, 4> origins;
  std::string_view kernel;
  /// "t3: float32[8, 64] = linear(t1, c2; relu)"
  std::string text;
  prims::Cost cost;
  /// "linear [8, 32], [64, 32] to float32[8, 64]", with the first two inputs.
  std::string shapes = {};
};

/// Times the tasks of plans that were described.
class Stopwatch {
 public:
  virtual void start(const Description& task) = 0;
  /// `share` is the part of the task that was done, which is one block if it is in a band.
  virtual void stop(const Description& task, double share) = 0;

 protected:
  ~Stopwatch() = default;
};

/// Prepared kernels in order, with a place for each operand. Running them decides nothing, and does
/// not reach the heap.
class Plan {
 public:
  /// Rewrites the graph. Each buffer from outside or that escapes must have its port.
  explicit Plan(Graph& graph);

  /// Where a run that failed had got to.
  struct Failure {
    /// The steps before this position of the graph were done.
    uint32_t position = 0;
    Origin origin = nullptr;
  };

  /// `ports` are the addresses of those buffers. Fills in `failure` if it throws.
  void run(Span<std::byte*> ports, Arenas& arenas, Stopwatch* stopwatch, Failure& failure) const;

  /// Whether the constants that it was prepared for still are.
  bool is_current() const;
  size_t size() const { return tasks_.size(); }
  /// For a graph that was described. `label` names what a task stands for.
  std::string text(FunctionRef<std::string(const Description&)> label) const;

 private:
  friend class PlanCompiler;

  /// The first of the bases: nothing for an address that is fixed, the memory of a band's block,
  /// the arenas, and then the ports.
  enum Base : uint32_t { kFixed, kBlock, kFirstArena };
  struct Address {
    uint32_t base;
    uintptr_t offset;
  };
  /// Memory outside the cache that a band walks through, `step` bytes in each block.
  struct Stream {
    Address address;
    int64_t step;
  };
  /// What a task in a band has besides.
  struct Blocked {
    const prims::Kernel* last_kernel;
    /// For each operand, the bytes from one block to the next.
    const int64_t* steps;
    /// A scatter takes the blocks in order, whichever threads have them. So does a kernel of one
    /// phase, whose tensors can point at only one.
    bool is_ordered;
    /// For the first of the band.
    const Band* band;
    size_t block_bytes;
    Span<Stream> streams;
    /// Null unless a scatter is a large part of the band's work.
    SharingTrial* trial;
  };
  /// Tasks that their backend may run as one.
  struct Leg {
    prims::Sequence* sequence;
    uint32_t length;
    /// Those that its operands lie in.
    Span<uint32_t> bases;
  };
  struct Task {
    void locate_operands(Span<uintptr_t> bases, std::byte** addresses) const;

    const prims::Kernel* kernel;
    const Address* operands;
    uint32_t operand_count;
    uint32_t position;
    const Blocked* blocked;
    Origin origin;
    const Description* description;
    /// For the first of a leg.
    const Leg* leg = nullptr;
  };
  struct Constant {
    Ref<Storage> storage;
    /// Nothing for a literal, which is the plan's own.
    std::optional<uint64_t> version;
  };
  class BandRun;

  /// Leaves `task` at the one that fails, or else after the leg.
  void run_leg(const Task*& task, Span<uintptr_t> bases) const;

  Region region_;
  Span<Task> tasks_;
  SmallVector<Placement::Arena, 2> arenas_;
  PooledVector<Constant> constants_;
  uint32_t most_operands_ = 0;
};

}  // namespace rl::plan
