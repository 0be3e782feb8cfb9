#include <algorithm>
#include <chrono>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "rushlight/inspection.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint64_t kFewestCalls = 3;
constexpr size_t kMostSamples = size_t{1} << 18;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The times of calls. A long run keeps an evenly spaced share of them.
class Samples {
 public:
  void add(double seconds) {
    least_ = std::min(least_, seconds);
    total_ += seconds;
    if (count_++ % stride_ != 0) return;
    if (kept_.size() == kMostSamples) {
      for (size_t i = 0; i < kMostSamples / 2; ++i) kept_[i] = kept_[2 * i];
      kept_.resize(kMostSamples / 2);
      stride_ *= 2;
    }
    kept_.push_back(seconds);
  }

  uint64_t count() const { return count_; }
  double total() const { return total_; }
  double least() const { return least_; }
  double quantile(double share) const {
    std::vector<double> sorted = kept_;
    const auto at = sorted.begin() + static_cast<ptrdiff_t>(share * sorted.size());
    std::nth_element(sorted.begin(), at, sorted.end());
    return *at;
  }

 private:
  std::vector<double> kept_;
  uint64_t count_ = 0;
  uint64_t stride_ = 1;
  double total_ = 0;
  double least_ = INFINITY;
};

struct Timings {
  double load = 0;
  /// With compiling and optimizing.
  double first = 0;
  Samples warm;
  std::vector<OperatorTime> operators;
};

/// The time limit holds for each step on its own.
template <typename Step>
double timed(const Invocation& invocation, const Step& step) {
  const TimeLimit limit(invocation.timeout);
  const Clock::time_point start = Clock::now();
  step();
  return seconds_since(start);
}

Timings measure(const Invocation& invocation) {
  Timings timings;
  const Model* model = nullptr;
  timings.load = timed(invocation, [&] { model = &load_model(invocation); });
  const Inputs inputs = read_inputs(invocation);
  std::optional<Method> method;
  Value result;
  timings.first = timed(invocation, [&] {
    method = model->method(invocation.method);
    result = method->call(inputs.arguments, inputs.keywords);
  });
  while (timings.warm.count() < kFewestCalls || timings.warm.total() < invocation.seconds) {
    timings.warm.add(timed(invocation, [&] {
      result = {};
      result = method->call(inputs.arguments, inputs.keywords);
    }));
  }
  if (invocation.profile) {
    const TimeLimit limit(invocation.timeout > 0 ? invocation.timeout + invocation.seconds : 0);
    timings.operators = profile(*method, invocation.seconds, inputs.arguments, inputs.keywords);
  }
  if (invocation.output) result.save(*invocation.output);
  return timings;
}

double total_of(const std::vector<OperatorTime>& operators) {
  double total = std::numeric_limits<double>::min();
  for (const OperatorTime& row : operators) total += row.seconds;
  return total;
}

void print_as_json(const Timings& timings, bool with_profile) {
  Json report;
  report["load_ms"] = timings.load * 1e3;
  report["first_ms"] = timings.first * 1e3;
  report["median_ms"] = timings.warm.quantile(0.5) * 1e3;
  report["min_ms"] = timings.warm.least() * 1e3;
  report["p99_ms"] = timings.warm.quantile(0.99) * 1e3;
  report["calls"] = timings.warm.count();
  report["threads"] = thread_count();
  report["instruction_set"] = instruction_set();
  if (with_profile) report["profile"] = Json::array();
  const double total = total_of(timings.operators);
  for (const OperatorTime& row : timings.operators) {
    Json& entry = report["profile"].emplace_back();
    entry["operator"] = row.name;
    entry["runs"] = row.runs;
    entry["ms"] = row.seconds * 1e3;
    entry["share"] = row.seconds / total;
  }
  print_json(report);
}

void print_as_text(const Timings& timings) {
  print("load        {:>9}\n", format_seconds(timings.load));
  print("first call  {:>9}   with compiling\n", format_seconds(timings.first));
  print("median      {:>9}   of {} calls; least {}, 99th percentile {}\n",
        format_seconds(timings.warm.quantile(0.5)), format_count(timings.warm.count()),
        format_seconds(timings.warm.least()), format_seconds(timings.warm.quantile(0.99)));
  print("threads     {:>9}   with {} kernels\n", thread_count(), instruction_set());
  if (timings.operators.empty()) return;
  print("\n{:>6}  {:>9}  {:>6}  operator, for each call\n", "share", "time", "runs");
  const double total = total_of(timings.operators);
  for (const OperatorTime& row : timings.operators) {
    print("{:>5.1f}%  {:>9}  {:>6g}  {}\n", 100 * row.seconds / total, format_seconds(row.seconds),
          row.runs, row.name);
  }
}

}  // namespace

void bench_command(const Invocation& invocation) {
  const Timings timings = measure(invocation);
  invocation.json ? print_as_json(timings, invocation.profile) : print_as_text(timings);
}

}  // namespace rushlight::cli
