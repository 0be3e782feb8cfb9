#pragma once

#include "base/pooled.h"
#include "plan/view.h"
#include "prims/backend.h"

// The primitive graph: the operations that a stretch of a call dispatched, in order, with shapes.
namespace rl::plan {

namespace op = prims::op;

/// What asked for an operation. Only the caller knows what it points to.
using Origin = const void*;

inline constexpr uint32_t kNone = UINT32_MAX;

/// The memory of one storage, or of its contents between two complete overwrites.
struct Buffer {
  enum class Role : uint8_t {
    /// Made during the recording, and not written yet.
    kBlank,
    /// The same, but its values were computed at once, from what a replay would find the same.
    kKnown,
    /// The same, and written by a step.
    kComputed,
    /// A copy of known values, for the steps that read them.
    kLiteral,
    /// A weight, or what was folded from weights.
    kConstant,
    /// Any other memory from before the recording.
    kOutside,
  };

  bool is_own() const { return role <= Role::kComputed; }
  /// Whether nothing but the steps will ever see it.
  bool is_temporary() const { return is_own() && !escapes; }

  /// Null once it has been overwritten.
  Ref<Storage> storage;
  uint64_t bytes = 0;
  Device device = kCpu;
  Role role = Role::kBlank;
  /// An own storage that something else holds at the end of the recording.
  bool escapes = false;
  /// The host can write it, so it may overlap another of which that is true. That is forgotten
  /// before planning, if none does.
  bool is_exposed = false;
  bool is_written = false;
  /// Its place among the addresses that each run is given.
  uint32_t port = kNone;
  /// For known values: the buffer of their copy.
  uint32_t literal = kNone;
  /// A view that covers it, if one was written.
  const View* form = nullptr;
  /// For a temporary that lies in planes: the elements from one to the next.
  int64_t pitch = 0;
};

struct Step {
  Span<View> inputs() const { return Span<View>(views).first(input_count); }
  Span<View> results() const { return Span<View>(views).drop_front(input_count); }
  View& result() const { return views[input_count]; }
  template <typename Operation>
  const Operation* as() const {
    return std::get_if<Operation>(&operation);
  }
  bool is_removed() const { return as<op::Nothing>() != nullptr; }
  void remove() {
    operation = op::Nothing{};
    views = {};
    input_count = 0;
  }

  prims::Operation operation;
  prims::Backend* backend;
  /// The inputs, and then the results. Those of a loop have the sizes of its result.
  std::span<View> views;
  uint32_t input_count;
  bool may_fail;
  Origin origin;
  /// If the graph is described: those of the steps that it took in.
  Span<Origin> merged_origins = {};
  /// A copy between rows and planes, which is done once and whole.
  bool changes_layout = false;
};

struct Graph {
  /// Notes, for a description, that `into` now does the work of `step` too.
  void note_merged(Step& into, const Step& step);

  PooledVector<Step> steps;
  PooledVector<Buffer> buffers;
  /// Holds what the steps refer to.
  Region notes;
  bool is_described = false;
};

/// Gathers the formula of a loop and the views that it reads, each once.
class LoopBuilder {
 public:
  prims::Term input(const View& view);
  prims::Expression& expression() { return expression_; }
  Span<View> inputs() const { return inputs_; }
  /// Makes `step` the loop that writes `value` to `result`.
  void finish(prims::Term value, const View& result, Step& step, Region& notes);

 private:
  prims::Expression expression_;
  SmallVector<View, 8> inputs_;
  SmallVector<uint16_t, 8> nodes_;
};

}  // namespace rl::plan
