#include <algorithm>
#include <chrono>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "formats/file.h"
#include "formats/trace_file.h"
#include "ir/printer.h"
#include "prims/cost.h"
#include "rushlight/inspection.h"

namespace rushlight {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// The innermost line of the model's own code that leads to a node, or else the node's own line.
std::string line_of(const rl::ir::Node& node) {
  std::string innermost;
  rl::ir::Location location = node.location;
  for (const rl::ir::CallSite* site = node.inlined_at;; site = site->caller) {
    if (location.source != nullptr) {
      const rl::ir::Excerpt excerpt = location.original_excerpt();
      std::string line = fmt::format("{}:{}", excerpt.file, excerpt.line);
      if (!line.starts_with('<') && line.find("torch/nn/") == std::string::npos) return line;
      if (innermost.empty()) innermost = std::move(line);
    }
    if (site == nullptr) return innermost;
    location = site->location;
  }
}

class Profiler final : public rl::vm::Tracer, public rl::prims::Observer {
 public:
  void before(const rl::ir::Node& node) override {
    OperatorTime*& total = by_node_[&node];
    if (total == nullptr) {
      const OperatorTime row{.name = rl::ir::label(node), .line = line_of(node)};
      total = &by_line_.try_emplace({row.name, row.line}, row).first->second;
    }
    open_.push_back({total, Clock::now()});
  }

  void after(const rl::ir::Node&) override {
    rl::prims::finish_pending_work();
    const auto [total, start] = open_.back();
    const double seconds = Seconds(Clock::now() - start).count();
    open_.pop_back();
    if (calls_ == 0) return;
    total->runs += 1;
    total->seconds += seconds;
    if (events_.size() < kMostEvents) {
      events_.push_back({total->name, total->line, Seconds(start - origin_).count(), seconds});
    }
    if (!open_.empty()) open_.back().total->seconds -= seconds;
  }

  void observe(const rl::prims::Primitive& primitive, rl::Operands inputs,
               rl::Span<rl::Tensor> results) override {
    if (open_.empty()) return;
    const rl::prims::Cost cost = rl::prims::cost_of(primitive, inputs, results);
    open_.back().total->operations += cost.operations;
    open_.back().total->bytes += cost.bytes;
  }

  /// The first call counts the work, and the others take the times.
  void call(const detail::MethodState& method, rl::Span<rl::Value> bound) {
    events_.clear();
    origin_ = Clock::now();
    method.run(bound, this, calls_ == 0 ? this : nullptr);
    // An operator that failed inside a `fork` was never closed.
    open_.clear();
    ++calls_;
  }

  /// Of the last call.
  rl::Span<rl::formats::TraceEvent> events() const { return events_; }

  Profile averages() const {
    Profile profile;
    for (auto [key, row] : by_line_) {
      row.runs /= calls_ - 1;
      row.seconds = std::max(row.seconds, 0.0) / (calls_ - 1);
      profile.lines.push_back(row);
      if (profile.operators.empty() || profile.operators.back().name != row.name) {
        profile.operators.push_back({.name = row.name});
      }
      for (const auto field : {&OperatorTime::runs, &OperatorTime::seconds,
                               &OperatorTime::operations, &OperatorTime::bytes}) {
        profile.operators.back().*field += row.*field;
      }
    }
    for (std::vector<OperatorTime>* rows : {&profile.operators, &profile.lines}) {
      std::ranges::stable_sort(*rows, std::greater(), &OperatorTime::seconds);
    }
    return profile;
  }

 private:
  static constexpr size_t kMostEvents = size_t{1} << 20;

  struct Open {
    OperatorTime* total;
    Clock::time_point start;
  };

  std::map<std::pair<std::string, std::string>, OperatorTime> by_line_;
  std::unordered_map<const rl::ir::Node*, OperatorTime*> by_node_;
  std::vector<Open> open_;
  std::vector<rl::formats::TraceEvent> events_;
  Clock::time_point origin_;
  double calls_ = 0;
};

}  // namespace

Profile profile(const Method& method, const ProfileOptions& options,
                std::span<const Value> arguments, std::span<const Keyword> keywords) {
  return detail::guarded([&] {
    const detail::MethodState& state = detail::Access::unwrap(method);
    Profiler profiler;
    profiler.call(state, state.bind(arguments, keywords));
    const Clock::time_point start = Clock::now();
    do {
      profiler.call(state, state.bind(arguments, keywords));
    } while (Seconds(Clock::now() - start).count() < options.seconds);
    if (options.trace_file) {
      rl::formats::with_file_context("write", *options.trace_file, [&] {
        rl::formats::write_trace(*options.trace_file, profiler.events());
      });
    }
    return profiler.averages();
  });
}

}  // namespace rushlight
