#include <algorithm>
#include <chrono>
#include <cmath>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "formats/file.h"
#include "formats/trace_file.h"
#include "ir/fusion.h"
#include "ir/printer.h"
#include "prims/backend.h"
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

using rl::vm::PlanTracer;

/// "aten::linear", "fused[linear, relu]", or for a kernel of the backward pass "aten::grad:
/// matmul".
std::string label_of(const rl::plan::Description& task) {
  const rl::ir::Node& last = PlanTracer::node_of(task.origins.back());
  if (last.calls("aten::grad") || last.calls("aten::backward"))
    return fmt::format("{}: {}", rl::ir::label(last), task.kernel);
  std::vector<rl::plan::Origin> origins;
  for (const rl::plan::Origin origin : task.origins) {
    if (std::ranges::count(origins, origin) == 0) origins.push_back(origin);
  }
  if (origins.size() == 1) return rl::ir::label(last);
  std::ranges::sort(origins);
  std::string names;
  for (const rl::plan::Origin origin : origins) {
    const rl::ir::Node& node = PlanTracer::node_of(origin);
    const std::string& name = node.fusion ? node.fusion->name : node.op->schema.name;
    names += (names.empty() ? "" : ", ") + name.substr(node.fusion ? 0 : name.find("::") + 2);
  }
  return "fused[" + names + "]";
}

/// Writes down each plan that a call makes.
class PlanPrinter final : public PlanTracer {
 public:
  void before(const rl::ir::Node&) override {}
  void after(const rl::ir::Node&, bool) override {}
  void start(const rl::plan::Description&) override {}
  void stop(const rl::plan::Description&, double) override {}
  void planned(const rl::plan::Plan& plan) override { text += plan.text(&label_of); }

  std::string text;
};

class Profiler final : public PlanTracer, public rl::prims::Observer {
 public:
  void before(const rl::ir::Node& node) override {
    OperatorTime*& total = rows_by_node_[&node];
    if (total == nullptr) total = &row_for(rl::ir::label(node), node);
    open_.push_back({total, nullptr, Clock::now()});
  }

  void after(const rl::ir::Node&, bool was_recorded) override { close(was_recorded ? 0 : 1); }

  void planned(const rl::plan::Plan&) override { rows_by_task_.clear(); }

  void start(const rl::plan::Description& task) override {
    auto& [total, kernel] = rows_by_task_[&task];
    if (total == nullptr) {
      total = &row_for(label_of(task), PlanTracer::node_of(task.origins.front()));
      kernel =
          &by_shapes_.try_emplace(task.shapes, OperatorTime{.name = task.shapes}).first->second;
    }
    open_.push_back({total, kernel, Clock::now()});
  }

  void stop(const rl::plan::Description& task, double share) override {
    count(task.cost, share);
    close(share);
  }

  void observe(const rl::prims::Work& work) override { count(cost_of(work), 1); }

  /// The first calls make the plans, and are not counted.
  void call(const detail::MethodState& method, rl::Span<rl::Value> bound) {
    events_.clear();
    origin_ = Clock::now();
    method.run(bound, this, this);
    // An operator that failed inside a `fork` was never closed.
    open_.clear();
    ++calls_;
  }

  /// Of the last call.
  rl::Span<rl::formats::TraceEvent> events() const { return events_; }

  Profile averages() const {
    Profile profile;
    for (const auto& [key, total] : by_shapes_) {
      if (total.seconds > 0) profile.kernels.push_back(average(total));
    }
    for (const auto& [key, total] : by_line_) {
      if (total.seconds == 0) continue;
      const OperatorTime row = average(total);
      profile.lines.push_back(row);
      if (profile.operators.empty() || profile.operators.back().name != row.name) {
        profile.operators.push_back({.name = row.name});
      }
      for (const auto field : kTotals) {
        profile.operators.back().*field += row.*field;
      }
    }
    for (std::vector<OperatorTime>* rows : {&profile.operators, &profile.lines, &profile.kernels}) {
      std::ranges::stable_sort(*rows, std::greater(), &OperatorTime::seconds);
    }
    return profile;
  }

  static constexpr int kWarmUpCalls = 2;

 private:
  static constexpr double OperatorTime::*kTotals[] = {
      &OperatorTime::runs, &OperatorTime::seconds, &OperatorTime::operations, &OperatorTime::bytes};
  static constexpr size_t kMostEvents = size_t{1} << 20;

  struct Open {
    OperatorTime* total;
    /// Null outside a plan.
    OperatorTime* kernel;
    Clock::time_point start;
  };

  OperatorTime average(OperatorTime row) const {
    for (const auto field : kTotals)
      row.*field = std::max(row.*field, 0.0) / (calls_ - kWarmUpCalls);
    row.runs = std::round(row.runs * 1000) / 1000;
    return row;
  }

  OperatorTime& row_for(std::string name, const rl::ir::Node& node) {
    const OperatorTime row{.name = std::move(name), .line = line_of(node)};
    return by_line_.try_emplace({row.name, row.line}, row).first->second;
  }

  void count(const rl::prims::Cost& cost, double share) {
    if (open_.empty() || calls_ < kWarmUpCalls) return;
    for (OperatorTime* row : {open_.back().total, open_.back().kernel}) {
      if (row == nullptr) continue;
      row->operations += cost.operations * share;
      row->bytes += cost.bytes * share;
    }
  }

  void close(double runs) {
    rl::prims::finish_pending_work();
    const auto [total, kernel, start] = open_.back();
    const double seconds = Seconds(Clock::now() - start).count();
    open_.pop_back();
    if (calls_ < kWarmUpCalls) return;
    for (OperatorTime* row : {total, kernel}) {
      if (row == nullptr) continue;
      row->runs += runs;
      row->seconds += seconds;
    }
    if (events_.size() < kMostEvents) {
      events_.push_back({total->name, total->line, Seconds(start - origin_).count(), seconds});
    }
    if (!open_.empty()) open_.back().total->seconds -= seconds;
  }

  std::map<std::pair<std::string, std::string>, OperatorTime> by_line_;
  std::map<std::string, OperatorTime> by_shapes_;
  std::unordered_map<const rl::ir::Node*, OperatorTime*> rows_by_node_;
  std::unordered_map<const rl::plan::Description*, std::pair<OperatorTime*, OperatorTime*>>
      rows_by_task_;
  std::vector<Open> open_;
  std::vector<rl::formats::TraceEvent> events_;
  Clock::time_point origin_;
  double calls_ = 0;
};

}  // namespace

std::string plan_text(const Method& method, Span<Value> arguments, Span<Keyword> keywords) {
  return detail::guarded([&] {
    const detail::MethodState& state = detail::Access::unwrap(method);
    PlanPrinter printer;
    state.run(state.bind(arguments, keywords), &printer);
    return printer.text;
  });
}

Profile profile(const Method& method, const ProfileOptions& options, Span<Value> arguments,
                Span<Keyword> keywords) {
  return detail::guarded([&] {
    const detail::MethodState& state = detail::Access::unwrap(method);
    Profiler profiler;
    for (int i = 0; i < Profiler::kWarmUpCalls; ++i)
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
