#include <algorithm>
#include <chrono>

#include "api/boundary.h"
#include "api/model_state.h"
#include "ir/printer.h"
#include "rushlight/inspection.h"

namespace rushlight {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

class Profiler final : public rl::vm::Tracer {
 public:
  void before(const rl::ir::Node& node) override {
    OperatorTime*& total = by_node_[&node];
    if (total == nullptr) total = &by_name_[rl::ir::label(node)];
    open_.push_back({total, Clock::now()});
  }

  void after(const rl::ir::Node&) override {
    rl::prims::finish_pending_work();
    const double seconds = Seconds(Clock::now() - open_.back().start).count();
    open_.back().total->runs += 1;
    open_.back().total->seconds += seconds;
    open_.pop_back();
    // A fused node that falls back on its block is not charged for the operators in it.
    if (!open_.empty()) open_.back().total->seconds -= seconds;
  }

  /// An operator that failed inside a `fork` was never closed.
  void end_call() { open_.clear(); }

  std::vector<OperatorTime> averages(double calls) const {
    std::vector<OperatorTime> rows;
    for (const auto& [name, total] : by_name_) {
      rows.push_back({name, total.runs / calls, std::max(total.seconds, 0.0) / calls});
    }
    std::stable_sort(rows.begin(), rows.end(), [](const OperatorTime& a, const OperatorTime& b) {
      return a.seconds > b.seconds;
    });
    return rows;
  }

 private:
  struct Open {
    OperatorTime* total;
    Clock::time_point start;
  };

  std::map<std::string, OperatorTime> by_name_;
  std::unordered_map<const rl::ir::Node*, OperatorTime*> by_node_;
  std::vector<Open> open_;
};

}  // namespace

std::vector<OperatorTime> profile(const Method& method, double seconds,
                                  std::span<const Value> arguments,
                                  std::span<const Keyword> keywords) {
  return detail::guarded([&] {
    const detail::MethodState& state = detail::Access::unwrap(method);
    const Clock::time_point start = Clock::now();
    Profiler profiler;
    double calls = 0;
    do {
      state.run(state.bind(arguments, keywords), &profiler);
      profiler.end_call();
      ++calls;
    } while (Seconds(Clock::now() - start).count() < seconds);
    return profiler.averages(calls);
  });
}

}  // namespace rushlight
